"""The steering rack, with Ackermann geometry."""

from math import atan, atan2, tan
from typing import Annotated

from anywheel_renderer.physics.settings import Settings, within


class SteeringSpec(Settings, frozen=True):
    lock_deg: Annotated[float, within(10, 50)] = 36.0
    """The road wheels' angle at full input, as that of one wheel in the middle of the axle."""
    ratio: Annotated[float, within(1, 30)] = 10.0
    """Degrees of the steering wheel for each degree of the road wheels."""
    ackermann: Annotated[float, within(0, 1)] = 1.0
    """At 1 both wheels roll round one centre; at 0 they stay parallel."""
    caster_deg: Annotated[float, within(0, 12)] = 3.0
    """Only force feedback uses it. With more, the wheel goes less light when the front tyres slide."""


def wheel_angles(angle: float, ackermann: float, track_m: float, wheelbase_m: float) -> tuple[float, float]:
    """The left and right wheels' angles for a rack angle. All are in radians, positive to the left."""
    slope = tan(angle)
    spread = ackermann * slope * track_m / (2.0 * wheelbase_m)
    return atan2(slope, 1.0 - spread), atan2(slope, 1.0 + spread)


def rack_angle(left: float, right: float) -> float:
    """The opposite of `wheel_angles`. The rack's cotangent is the mean of the two wheels'."""
    return atan(2.0 * tan(left) * tan(right) / (tan(left) + tan(right))) if left + right else 0.0
