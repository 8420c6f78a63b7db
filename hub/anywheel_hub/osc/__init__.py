"""Open Sound Control, out of the hub and into it."""
