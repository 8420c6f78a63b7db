"""Studies that compare input devices: their files, running them, and their measures and reports."""
