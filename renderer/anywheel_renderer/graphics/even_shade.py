"""Where the baked shade is the same all over a triangle, so that a shader can read it at a corner.

Reading it at each pixel takes software GL twice as long as all the rest of drawing that pixel.
"""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh

_BLOCK_PX = 4  # so that a row of a block is one 32-bit number


class EvenShade:
    def __init__(self, shade: Array, side_m: float) -> None:
        """As a `World` has them. The shade is blurred, so none of its edges can hide between two blocks."""
        self._blocks = len(shade) // _BLOCK_PX
        self._side_m, self._texel_m = side_m, side_m / len(shade)
        rows = np.ascontiguousarray(shade).view(np.uint32).reshape(self._blocks, _BLOCK_PX, self._blocks)
        as_its_first_texel = (rows[:, :1] & 0xFF) * 0x01010101
        uneven = (rows != as_its_first_texel).any(axis=1)
        self._sums = np.pad(uneven, (1, 0)).cumsum(axis=1, dtype=np.int32)
        """Of the uneven blocks to the south-west of each corner."""
        for south, north in zip(self._sums, self._sums[1:], strict=False):  # far faster than `cumsum`
            north += south

    def over(self, west: Array, south: Array, east: Array, north: Array) -> Array:
        """Which of some rectangles have one shade."""
        left, bottom = (self._block(edge - self._texel_m / 2) for edge in (west, south))
        right, top = (self._block(edge + self._texel_m / 2) + 1 for edge in (east, north))
        sums = self._sums
        even: Array = sums[top, right] - sums[top, left] == sums[bottom, right] - sums[bottom, left]
        return even

    def over_triangles(self, mesh: Mesh) -> Array:
        x, y = np.ascontiguousarray(mesh.positions.T[:2])
        return self.over(x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0))

    def _block(self, metres: Array) -> Array:
        blocks: Array = np.clip((metres / self._side_m + 0.5) * self._blocks, 0, self._blocks - 1).astype(int)
        return blocks
