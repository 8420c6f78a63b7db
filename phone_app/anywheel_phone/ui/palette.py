"""The app's colours."""

from kivy.utils import get_color_from_hex as rgba

BACKGROUND = rgba("#090d17")
PANEL = rgba("#101624")
RAISED = rgba("#1e283e")
GROOVE = rgba("#2c3954")
TEXT = rgba("#eef2fa")
FAINT = rgba("#93a0ba")
AMBER = rgba("#ffbe3c")
GREEN = rgba("#5cdc82")
RED = rgba("#ff6054")
_PAINTS = ("#e8482a", "#2f7de1", "#ffc93c", "#35b56a", "#a971ff", "#ff7ac8", "#2fd5d5", "#eef2fa")
CARS = [rgba(colour) for colour in _PAINTS]  # by seat
