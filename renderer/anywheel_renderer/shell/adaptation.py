"""Gives the picture the scale and the detail that the governor chooses."""

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.graphics.upscaler import Upscaler
from anywheel_renderer.shell.governor import STEPS, Governor

_FEWEST_LINES = 420
_LEAST_REACH = 0.7  # of the lowest quality's


class Adaptation:
    def __init__(self, gpu: Gpu, refresh_hz: float) -> None:
        self._gpu, self._upscaler = gpu, Upscaler(gpu)
        self.governor = Governor(1 / refresh_hz)
        self.scale = self.lowest_scale = 1.0
        gpu.view_pass = self._upscaler.view

    def begin_frame(self, target: Target, interval_s: float, *, in_headset: bool) -> None:
        """A headset has a governor of its own, and a flat scene has nothing to give up."""
        if self._upscaler.views and not in_headset:
            self.governor.frame(interval_s)
        scale, detail = STEPS[0 if in_headset else self.governor.step]
        self.scale = min(max(scale, _FEWEST_LINES / min(target.size)), 1.0)
        self.lowest_scale = min(self.lowest_scale, self.scale)
        self._gpu.detail = max(detail, _LEAST_REACH / self._gpu.quality.reach)
        self._upscaler.begin_frame(target, self.scale)
