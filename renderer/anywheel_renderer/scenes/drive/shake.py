"""Shakes a camera for a moment when its car is hit. A headset and a study's task never use it."""

import math

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import IDENTITY, rotation
from anywheel_renderer.physics.state import CarState

_HARD_MPS = 12.0
_MOST = math.radians(1.6)
_FADE_S = 0.14
_FAINT = 0.02


class Blows:
    """Tells how hard a car has been hit since the last frame."""

    def __init__(self) -> None:
        self._before: CarState | None = None

    def since(self, state: CarState, *, cut: bool) -> float:
        """A change of speed in m/s. An impact goes on growing while the car grinds along something."""
        before, self._before = self._before, state
        if cut or before is None or state.collisions < before.collisions:
            return 0.0
        return max(state.impact - before.impact * (state.collisions == before.collisions), 0.0)


class Shake:
    def __init__(self) -> None:
        self._blows = Blows()
        self._strength = self._time_s = 0.0

    def follow(self, state: CarState, elapsed_s: float, *, cut: bool = False) -> Array:
        """A turn in the camera's own axes. The eye does not move, so it stays out of whatever is near."""
        blow_mps = self._blows.since(state, cut=cut)
        if not (blow_mps or self._strength):
            return IDENTITY
        blow = min(blow_mps / _HARD_MPS, 1.0) ** 0.7
        self._strength = max(self._strength * math.exp(-elapsed_s / _FADE_S), blow)
        if self._strength < _FAINT:
            self._strength = self._time_s = 0.0
            return IDENTITY
        self._time_s += elapsed_s
        nod, roll = (_MOST * self._strength * math.cos(math.tau * hz * self._time_s) for hz in (11.0, 7.3))
        turn: Array = rotation("x", nod) @ rotation("z", roll)
        return turn
