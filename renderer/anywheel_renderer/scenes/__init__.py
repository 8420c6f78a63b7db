"""One package for each scene, and `replay`, which plays a drive's recording.

Every scene has `start.py` (sets it up), `game.py` (the rules), `view.py` (the picture) and `instruments.py`
(the figures and words over it). No scene imports another.
"""

SCENES = ("drive", "crane", "rover", "ball", "blocks")
"""In the menu's order. Each is also a command, and a section of the phrases."""
