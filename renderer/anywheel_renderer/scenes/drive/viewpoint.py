"""How the first seat's driver saw a frame."""

import math
from typing import NamedTuple

from anywheel_renderer.geometry.camera import Camera


class Viewpoint(NamedTuple):
    """In a headset, the angles and the size are those of one eye."""

    camera: str
    across_deg: float
    up_deg: float
    picture_px: tuple[int, int]

    @classmethod
    def of(cls, name: str, camera: Camera, picture_px: tuple[int, int]) -> "Viewpoint":
        left, right, bottom, top = (math.degrees(math.atan(tangent)) for tangent in camera.tangents)
        return cls(name, right - left, top - bottom, picture_px)
