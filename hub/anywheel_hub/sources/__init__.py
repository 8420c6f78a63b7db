"""One file for each kind of device. A source turns samples into controls, and does no I/O."""
