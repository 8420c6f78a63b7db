"""One package for each scene."""

SCENES = ("drive",)
"""In the menu's order. Each is also a command, and a section of the phrases."""
