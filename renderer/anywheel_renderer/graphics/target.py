"""Framebuffers to draw into."""

import moderngl

from anywheel_renderer.graphics.gpu import Gpu


class Target:
    """A texture with a depth buffer, anti-aliased as the quality asks."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], *, most_samples: int = 16) -> None:
        context = gpu.context
        self._gpu, self.size = gpu, size
        self.texture = context.texture(size, 4)
        self.texture.repeat_x = self.texture.repeat_y = False
        samples = min(gpu.quality.samples, context.max_samples, most_samples)
        if samples:
            self.resolved = context.framebuffer(self.texture)
            self.framebuffer = context.framebuffer(
                context.renderbuffer(size, samples=samples), context.depth_renderbuffer(size, samples=samples)
            )
        else:
            self.framebuffer = self.resolved = context.framebuffer(
                self.texture, context.depth_renderbuffer(size)
            )

    def begin(self) -> None:
        clear(self._gpu, self.framebuffer, self.size)

    def resolve(self) -> None:
        """Make `texture` and `resolved` hold what was drawn."""
        if self.framebuffer is not self.resolved:
            with self._gpu.in_gl:
                self._gpu.context.copy_framebuffer(self.resolved, self.framebuffer)


def clear(gpu: Gpu, framebuffer: moderngl.Framebuffer, size: tuple[int, int]) -> None:
    """Start drawing on the whole of a framebuffer."""
    with gpu.in_gl:
        framebuffer.viewport = framebuffer.scissor = (0, 0, *size)
        framebuffer.use()
        framebuffer.clear(0.06, 0.09, 0.14, 1.0)
