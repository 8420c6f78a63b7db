"""One package for each scene."""

SCENES = ("drive", "crane", "rover", "ball", "blocks")
"""In the menu's order. Each is also a command, and a section of the phrases."""
