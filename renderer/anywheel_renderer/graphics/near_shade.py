"""The baked shade just ahead of a view, laid out so that llvmpipe reads it in half the time.

Most of the ground's pixels are near, and need no smaller levels. Each texel here holds the four that a
filter would blend, so that one look-up does for four.
"""

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import TEXTURE_UNITS, Gpu
from anywheel_renderer.graphics.outlook import Boxes

_SIDE_PX = 256  # as in light.glsl
_STEP_PX, _AHEAD_PX = 32, 56
_NEAR_M = 25.0  # further off, the shade would shimmer


class NearShade:
    def __init__(self, gpu: Gpu, shade: Array, side_m: float) -> None:
        """As a `World` has them."""
        self._gpu, self._shade, self._texel_m = gpu, shade, side_m / len(shade)
        self.texture = gpu.context.texture((_SIDE_PX, _SIDE_PX), 4)
        self.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self._corner: list[int] = []
        self._eye = self._middle = np.zeros((2, 1))

    def follow(self, camera: Camera) -> None:
        texels = len(self._shade)
        middle = camera.position[:2] / self._texel_m + texels / 2 + camera.forward[:2] * _AHEAD_PX
        corner = (np.round(middle / _STEP_PX) * _STEP_PX - _SIDE_PX / 2).clip(0, texels - _SIDE_PX - 1)
        self._eye = camera.position[:2, None]
        self._middle = (corner[:, None] + (_SIDE_PX - texels) / 2) * self._texel_m
        if (wanted := corner.astype(int).tolist()) != self._corner:
            west, south = self._corner = wanted
            part = self._shade[south : south + _SIDE_PX + 1, west : west + _SIDE_PX + 1].astype("<u4")
            pairs = part[:, :-1] | part[:, 1:] << 8
            fours = np.roll(pairs[:-1] | pairs[1:] << 16, (south, west), (0, 1))  # the texture repeats
            with self._gpu.in_gl:
                self._gpu.fences.end_pass()
                self.texture.write(fours.data)

    def covers(self, boxes: Boxes) -> Array:
        """Which may be drawn with the switch NEAR."""
        centres, halves = boxes.centres[:2], boxes.halves[:2]
        inside = np.abs(centres - self._middle) + halves < (_SIDE_PX / 2 - 2) * self._texel_m
        return np.asarray((inside & (np.abs(centres - self._eye) - halves < _NEAR_M)).all(axis=0))

    def use(self) -> None:
        self.texture.use(TEXTURE_UNITS["near_shade"])
