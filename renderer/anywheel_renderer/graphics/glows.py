"""The halos round lamps, and their streaks on a wet road."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.graphics.gpu import Gpu

GLOW = np.dtype(
    [
        ("place", "f4", 3),
        ("colour", "f4", 3),
        ("strength", "f4"),
        ("radius_m", "f4"),
        ("ground_z", "f4"),
        ("facing", "f4", 2),  # zero for a lamp that shines all round
    ]
)


class Glows:
    def __init__(self, gpu: Gpu, *switches: str) -> None:
        self._gpu = gpu
        self._rows = gpu.context.buffer(reserve=64, dynamic=True)
        rows = (self._rows, "3f 4f 4f/i", "place", "colour", "radius_ground_facing")
        self._array = gpu.square_array(gpu.program("glow", *switches), rows)

    def draw(self, rows: Array) -> None:
        """Rows of `GLOW`."""
        if len(rows):
            self._gpu.refill(self._rows, rows.tobytes())
            self._gpu.draw(self._array, 6, len(rows))
