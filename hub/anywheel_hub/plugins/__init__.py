"""Sources and outputs that come through entry points, each run in a process of its own."""
