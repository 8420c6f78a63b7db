"""One package for each scene; `replay`, which plays a drive's recording; and `menu`, which starts the scenes.

Every scene has `start.py` (sets it up), `game.py` (the rules), `view.py` (the picture) and `instruments.py`
(the figures and words over it). No scene imports another. The drive's rules are a package of their own,
`anywheel_renderer.drive`, because programs use them without a window.
"""

SCENES = ("drive", "crane", "rover", "ball", "blocks")
"""Ours, in the menu's order. Each is also a command, an entry point and a section of the phrases."""
MENU = "menu"
