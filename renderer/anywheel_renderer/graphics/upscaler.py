"""Draws a 3D view with fewer pixels and stretches it into its place, where the HUD then has them all."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.target import Target

_MOST_SAMPLES = 4


class Upscaler:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._stretch = gpu.square_array(gpu.program("upscale"))
        self._screen: Target | None = None
        self._small: Target | None = None
        self.scale = 1.0
        self.views = 0
        """How many have been drawn on the screen since `begin_frame`, at any scale."""

    def begin_frame(self, screen: Target, scale: float) -> None:
        self._screen, self.scale, self.views = screen, scale, 0

    @contextmanager
    def view(self) -> Iterator[None]:
        """For `Gpu.view_pass`. Mirrors and a headset's eyes have targets of their own, and are left alone."""
        gpu, screen = self._gpu, self._screen
        on_screen = screen is not None and gpu.context.fbo is screen.framebuffer
        self.views += on_screen
        if screen is None or not on_screen or self.scale == 1:
            yield
            return
        viewport = screen.framebuffer.viewport
        size = max(round(viewport[2] * self.scale), 1), max(round(viewport[3] * self.scale), 1)
        if self._small is None or self._small.size != size:  # a frame's panes are all of one size
            self._small = Target(gpu, size, most_samples=_MOST_SAMPLES)
            gpu.context.gc()
        self._small.begin()
        yield
        self._small.resolve()
        screen.select(viewport)
        gpu.context.enable_only(moderngl.NOTHING)
        self._small.texture.use(0)
        gpu.draw(self._stretch, 6)
