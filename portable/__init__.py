"""Builds the portable zip for Windows, on Linux or macOS: `python -m portable`."""
