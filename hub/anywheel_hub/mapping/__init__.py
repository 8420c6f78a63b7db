"""Maps a device's named channels to steering, pedals and buttons, and learns such mappings."""
