"""Driver aids: ABS, traction and stability control, and speed-sensitive steering."""

from math import atan2, radians
from typing import Final

from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_S
from anywheel_renderer.physics.spec import CarSpec

# Forward slip that each aid allows, on the scale of `Tyre.slip`: running straight, and at the least while
# cornering. The rear gets less, so that it keeps its sideways grip and the car stays pointing forward.
ABS_FRONT, ABS_REAR = (2.6, 1.6), (1.6, 0.3)
TRACTION_FRONT, TRACTION_REAR = (2.2, 0.8), (1.8, 0.3)

_LOCK_MARGIN_RAD: Final = 0.02  # on top of the angle that reaches the limit of grip, for the tyres' slip
_CASTER_FREE_RAD: Final = 0.07
_CASTER_SHARE: Final = 0.9
_SLOW_MPS: Final = 3.0

_STABLE_RAD: Final = 0.075
_HANDBRAKE_RAD: Final = 0.4
_TIGHTEN_RAD_S: Final = 0.4
_FORESIGHT_S: Final = 0.2
_FULL_CORRECTION_RAD: Final = 0.1


def tail_slide(chassis: Chassis, rear_m: float) -> float:
    """The rear axle's slip angle, positive when it slides left. It is 0 unless the car is going forward."""
    forward, left, _ = chassis.velocity
    if forward < _SLOW_MPS:
        return 0.0
    return atan2(left - rear_m * chassis.spin[2], forward) * min(forward / _SLOW_MPS - 1.0, 1.0)


class SteeringAssist:
    """The rack's angle is `centre - input * reach`."""

    def __init__(self, spec: CarSpec) -> None:
        self._lock = radians(spec.steering.lock_deg)
        self._turn = spec.wheelbase_m * GRAVITY_MPS2 * spec.front.sideways_grip
        self.centre, self.reach = 0.0, self._lock

    def step(self, speed_mps: float, slide: float) -> None:
        # In the bicycle model, a wheel angle of atan(L a / v²) gives a sideways acceleration of a.
        self.reach = min(atan2(self._turn, speed_mps * speed_mps) + _LOCK_MARGIN_RAD, self._lock)
        beyond = slide - min(max(slide, -_CASTER_FREE_RAD), _CASTER_FREE_RAD)
        self.centre = min(max(_CASTER_SHARE * beyond, -self._lock), self._lock)


class StabilityControl:
    """Watches the tail. The handbrake widens the slide that it permits, since that slide is meant."""

    def __init__(self) -> None:
        self._permitted = _STABLE_RAD
        self._slide = self._rate = 0.0

    def step(self, slide: float, handbrake: bool) -> float:
        """How hard to brake the left front wheel, from 0 to 1, or the right one if negative."""
        self._permitted = (
            _HANDBRAKE_RAD if handbrake else max(self._permitted - _TIGHTEN_RAD_S * STEP_S, _STABLE_RAD)
        )
        self._rate += 0.1 * ((slide - self._slide) / STEP_S - self._rate)
        self._slide = slide
        coming = slide + _FORESIGHT_S * self._rate
        excess = (abs(coming) - self._permitted) / _FULL_CORRECTION_RAD
        if excess <= 0.0:
            return 0.0
        return min(excess, 1.0) if coming > 0.0 else -min(excess, 1.0)
