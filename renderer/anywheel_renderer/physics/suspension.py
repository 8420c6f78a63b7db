"""One corner's ride: the quarter-car model, with the unsprung mass between the spring and the tyre."""

from math import sqrt
from typing import Final

from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_S

_STOP_RAD_S: Final = 30.0  # how fast the corner would bounce on its bump stop alone
_STOP_DAMPING: Final = 0.5
_TYRE_DAMPING: Final = 0.1
_DEEPEST_M: Final = 0.15  # beyond this the tyre pushes no harder, and the body meets the ground


class Suspension:
    def __init__(self, axle: AxleSpec, rest_load_n: float) -> None:
        self._mass, self._spring, self._damper = axle.mass_kg, axle.spring_n_m, axle.damper_n_s_m
        self._travel, self._rest_load = axle.travel_m, rest_load_n
        self._preload = rest_load_n - axle.mass_kg * GRAVITY_MPS2
        self._bar = axle.anti_roll_n_m_rad / axle.track_m**2
        corner_kg = rest_load_n / GRAVITY_MPS2
        self._stop_spring = corner_kg * _STOP_RAD_S**2
        self._stop_damper = 2 * _STOP_DAMPING * corner_kg * _STOP_RAD_S
        self._tyre_spring = axle.tyre_spring_n_m
        self._tyre_damper = 2 * _TYRE_DAMPING * sqrt(axle.tyre_spring_n_m * axle.mass_kg)
        self.lift = 0.0
        """How far the wheel is above its place at rest, in metres."""
        self.lift_mps = 0.0
        self.opposite_lift = 0.0
        """Of the wheel at the other end of the anti-roll bar."""

    def step(self, squash: float, sinking_mps: float, felt_mps2: float) -> tuple[float, float]:
        """Move the wheel. Returns the tyre's load, and the force that accelerated the wheel within the car.

        `squash` is how much flatter the tyre is than at rest, `sinking_mps` how fast the body carries the
        hub toward the ground, and `felt_mps2` what an upward accelerometer on the body would read there.
        """
        lift, rate, mass = self.lift, self.lift_mps, self._mass
        spring, damper = self._spring + self._bar, self._damper
        push = self._preload + spring * lift - self._bar * self.opposite_lift
        if lift > self._travel or lift < -self._travel:
            push += self._stop_spring * (lift - self._travel if lift > 0.0 else lift + self._travel)
            spring += self._stop_spring
            damper += self._stop_damper

        # Backward Euler, first with the tyre on the ground and, if that would pull, in the air.
        momentum = mass * rate - STEP_S * (push + mass * felt_mps2)
        resistance = mass + STEP_S * (damper + STEP_S * spring)
        load = self._rest_load + self._tyre_spring * (squash if squash < _DEEPEST_M else _DEEPEST_M)
        if load > 0.0:
            give = self._tyre_damper + STEP_S * self._tyre_spring
            load += give * sinking_mps
            load -= give * (momentum + STEP_S * load) / (resistance + STEP_S * give)
        if load < 0.0:
            load = 0.0
        self.lift_mps = new_rate = (momentum + STEP_S * load) / resistance
        self.lift = lift + new_rate * STEP_S
        return load, mass * (new_rate - rate) / STEP_S
