"""Noticing that a car has crashed, overturned or stuck."""

from math import dist, hypot
from typing import Final

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_HZ, STEP_S

_BLOW_MPS2: Final = 2.5 * GRAVITY_MPS2  # more than leaning on a wall or lying on the roof
_NOTICED_MPS: Final = 0.4
_APART_STEPS: Final = STEP_HZ // 4

_OVERTURNED_COSINE: Final = 0.4
_OVERTURNED_S: Final = 1.0
_STUCK_S: Final = 3.0
_STUCK_M: Final = 0.5
_TRYING: Final = 0.3


class Impacts:
    """Blows that follow each other within a quarter of a second are one impact."""

    def __init__(self) -> None:
        self.count = 0
        self.latest_mps = 0.0
        self._change = (0.0, 0.0, 0.0)
        self._counted = False
        self._last_step = -_APART_STEPS

    def touch(self, step: int) -> None:
        """A contact that counts however slight it is."""
        if step - self._last_step >= _APART_STEPS:
            self._change, self._counted = (0.0, 0.0, 0.0), False
        if not self._counted:
            self.count, self.latest_mps = self.count + 1, _NOTICED_MPS
        self._last_step, self._counted = step, True

    def feel(self, step: int, ax: float, ay: float, az: float) -> None:
        """Take the acceleration that contacts gave the body during a step."""
        if hypot(ax, ay, az) < _BLOW_MPS2:
            return
        if step - self._last_step >= _APART_STEPS:
            self._change, self._counted = (0.0, 0.0, 0.0), False
        self._last_step = step
        x, y, z = self._change
        self._change = (x + ax * STEP_S, y + ay * STEP_S, z + az * STEP_S)
        size = hypot(*self._change)
        if self._counted:
            self.latest_mps = max(self.latest_mps, size)
        elif size > _NOTICED_MPS:
            self.count, self.latest_mps, self._counted = self.count + 1, size, True


class Stranding:
    """A stuck car stays marked until it moves, so that its driver can let go and accept the reset."""

    def __init__(self, position: Vec3) -> None:
        self._spot = position
        self._overturned_s = self._trying_s = 0.0

    @property
    def needs_reset(self) -> bool:
        return self._overturned_s >= _OVERTURNED_S or self._trying_s >= _STUCK_S

    def step(self, position: Vec3, upright_cosine: float, throttle: float) -> None:
        self._overturned_s = self._overturned_s + STEP_S if upright_cosine < _OVERTURNED_COSINE else 0.0
        if dist(position, self._spot) > _STUCK_M:
            self._spot, self._trying_s = position, 0.0
        elif throttle > _TRYING:
            self._trying_s += STEP_S
