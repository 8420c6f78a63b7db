"""Draws lit LEDs."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import moderngl

from anywheel_renderer.graphics.gpu import Gpu, set_uniform
from anywheel_renderer.graphics.hud import Hud

_SPOT = struct.Struct("8f")
_HALO = 2.7  # times the lens's radius


class Led(NamedTuple):
    x: float
    y: float
    radius: float
    colour: tuple[float, float, float]
    level: float


class Glow:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._buffer = gpu.context.buffer(reserve=64, dynamic=True)
        self._array = gpu.context.vertex_array(
            gpu.program("led"), [(self._buffer, "4f 4f/i", "spot", "colour")]
        )

    def draw(self, hud: Hud, leds: Sequence[Led]) -> None:
        """Over what the HUD has so far. Halos go first, so that none tints its neighbour's lens."""
        hud.flush()
        spots = [
            _SPOT.pack(led.x, led.y, led.radius * scale, is_lens, *led.colour, led.level)
            for scale, is_lens in ((_HALO, 0), (1.05, 1))
            for led in leds
        ]
        if spots:
            self._gpu.context.enable_only(moderngl.BLEND)
            set_uniform(self._array.program, "screen", (hud.width, hud.height))
            self._gpu.refill(self._buffer, b"".join(spots))
            self._gpu.draw(self._array, 6, instances=len(spots))
