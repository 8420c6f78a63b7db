"""Darkens an eye's picture, for comfort."""

import moderngl

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu, set_uniform


class Vignette:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._array = gpu.square_array(gpu.program("vignette"))

    def draw(self, eye: Camera, fade: float, vignette: float) -> None:
        """Darkens the picture. Both amounts run from 0, which is clear, to 1."""
        if max(fade, vignette) > 0.01:
            self._gpu.context.enable_only(moderngl.BLEND)
            set_uniform(self._array.program, "tangents", eye.tangents)
            set_uniform(self._array.program, "fade_vignette", (fade, vignette))
            self._gpu.draw(self._array, 6)
