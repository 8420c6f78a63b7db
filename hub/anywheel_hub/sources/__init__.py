"""A source turns samples into controls, and does no I/O.

Each kind is one file and one class, named after it, whose `read` takes a sample and the time. `source`,
`forwarded` and `stick` hold their base classes, and `serial_lines` makes samples of a micro:bit's bytes.
"""
