"""The colours of the traffic: as on real roads, many are grey, white or black."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.world.vehicle_kinds import KINDS

_WHITE, _SILVER, _GREY, _BLACK = "#e0e3e7", "#b4bac2", "#697079", "#2a2d34"
_RED, _WINE, _BLUE, _NAVY, _GREEN = "#c0262c", "#7a2232", "#2f6fc4", "#24406e", "#2f6b50"
_YELLOW, _SAND, _SKY, _MINT = "#f0bf2e", "#c2ac88", "#8db9dc", "#8cc7ae"

_CHOICES = {
    "small_car": (_WHITE, _WHITE, _SILVER, _GREY, _BLACK, _RED, _RED, _BLUE, _YELLOW, _SKY, _MINT),
    "saloon": (_WHITE, _SILVER, _SILVER, _GREY, _BLACK, _BLACK, _WINE, _NAVY, _BLUE, _GREEN, _SAND),
    "van": (_WHITE, _WHITE, _WHITE, _SILVER, _YELLOW, _RED, _NAVY),
    "bus": (_RED, _YELLOW, _BLUE, "#2f9a62"),
    "lorry": (_RED, _BLUE, _GREEN, _YELLOW, _NAVY),
}

PAINTS: Array = (
    np.array([np.resize([rgba(it)[:3] for it in _CHOICES[kind.name]], (256, 3)) for kind in KINDS]) / 255
)
"""Red, green and blue from 0 to 1, by a vehicle's kind and its byte of colour."""
