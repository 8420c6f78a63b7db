"""A drive's recording: its format, and the recorder that writes it. `scenes/replay` plays it."""
