"""What keeps a drive in a headset comfortable: a steady horizon, a fade on reset, and a vignette in turns."""

import math

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import pose_matrix, quaternion
from anywheel_renderer.physics.state import CarState

_FADE_S = 0.6
_SWAY_RATE = 7.0
_GENTLE_RAD_S, _SHARP_RAD_S = 0.1, 0.6


class Comfort:
    def __init__(self, *, vignette: bool) -> None:
        self._narrows = vignette
        self.cut()

    def cut(self) -> None:
        """The car has jumped: go black, and come back gently."""
        self.fade, self.vignette = 1.0, 0.0
        self._lean: tuple[float, float] | None = None

    def steadied(self, to_world: Array, state: CarState, elapsed_s: float) -> Array:
        """The car's pose without the jolts in pitch and roll. Head movement is never filtered."""
        if self._lean is None:
            self._lean, elapsed_s = (state.pitch, state.roll), 0.0
        share = 1 - math.exp(-_SWAY_RATE * elapsed_s)
        pitch, roll = self._lean
        self._lean = (
            pitch + (state.pitch - pitch) * share,
            roll + math.remainder(state.roll - roll, math.tau) * share,
        )
        self.fade = max(self.fade - elapsed_s / _FADE_S, 0.0)
        if self._narrows:
            wanted = min(
                max((abs(state.yaw_rate) - _GENTLE_RAD_S) / (_SHARP_RAD_S - _GENTLE_RAD_S), 0.0), 1.0
            )
            self.vignette += (wanted - self.vignette) * share / 2
        (east, _, _, x), (north, _, _, y), (_, _, _, z), _ = to_world.tolist()
        return pose_matrix((x, y, z), quaternion(math.atan2(north, east), *self._lean))
