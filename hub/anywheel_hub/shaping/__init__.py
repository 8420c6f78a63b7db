"""Raw values to controls. Nothing here reads a clock or a device: the time is an argument."""
