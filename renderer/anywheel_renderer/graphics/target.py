"""Framebuffers to draw into."""

import ctypes

import moderngl

from anywheel_renderer.graphics.fences import gl_function, is_llvmpipe
from anywheel_renderer.graphics.gpu import Gpu

Viewport = tuple[int, int, int, int]
"""x and y from the bottom left, width and height, in pixels."""

_RENDERBUFFER, _DEPTH_COMPONENT32F = 0x8D41, 0x8CAC


def _depth_buffer(context: moderngl.Context, size: tuple[int, int]) -> moderngl.Renderbuffer:
    """llvmpipe tests a depth in two thirds of the time if it is a float, which moderngl does not offer."""
    buffer = context.depth_renderbuffer(size)  # and leaves it bound
    if is_llvmpipe(context):
        store = gl_function(context, "glRenderbufferStorage", None, *[ctypes.c_uint] * 4)
        store(_RENDERBUFFER, _DEPTH_COMPONENT32F, *size)
    return buffer


class Target:
    """A texture with a depth buffer, anti-aliased as the quality asks."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], *, most_samples: int = 16) -> None:
        context = gpu.context
        self._gpu, self.size = gpu, size
        self._on_llvmpipe, self._may_keep_colours = is_llvmpipe(context), False
        self.texture = context.texture(size, 4)
        self.texture.repeat_x = self.texture.repeat_y = False
        samples = min(gpu.quality.samples, context.max_samples, most_samples)
        if samples:
            self.resolved = context.framebuffer(self.texture)
            self.framebuffer = context.framebuffer(
                context.renderbuffer(size, samples=samples), context.depth_renderbuffer(size, samples=samples)
            )
        else:
            self.framebuffer = self.resolved = context.framebuffer(self.texture, _depth_buffer(context, size))

    def begin(self, *, covered: bool = False) -> None:
        """Clear it, and draw on the whole of it.

        If every pixel will be `covered`, llvmpipe clears only the depths, which takes a quarter of the time.
        """
        self.select((0, 0, *self.size))
        with self._gpu.in_gl:
            if covered and self._may_keep_colours:
                self.framebuffer.color_mask = (False,) * 4
                self.framebuffer.clear()
                self.framebuffer.color_mask = (True,) * 4
            else:
                self.framebuffer.clear(0.06, 0.09, 0.14, 1.0)
                self._may_keep_colours = self._on_llvmpipe

    def select(self, viewport: Viewport) -> None:
        with self._gpu.in_gl:
            self.framebuffer.viewport = self.framebuffer.scissor = viewport
            self._gpu.use(self.framebuffer)

    def resolve(self) -> None:
        """Make `texture` and `resolved` hold what was drawn."""
        if self.framebuffer is not self.resolved:
            with self._gpu.in_gl:
                self._gpu.fences.end_pass()
                self._gpu.context.copy_framebuffer(self.resolved, self.framebuffer)
