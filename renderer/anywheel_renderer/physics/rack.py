"""The steering rack, with Ackermann geometry."""

from math import atan, atan2, tan


def wheel_angles(angle: float, ackermann: float, track_m: float, wheelbase_m: float) -> tuple[float, float]:
    """The left and right wheels' angles for a rack angle. All are in radians, positive to the left."""
    slope = tan(angle)
    spread = ackermann * slope * track_m / (2.0 * wheelbase_m)
    return atan2(slope, 1.0 - spread), atan2(slope, 1.0 + spread)


def rack_angle(left: float, right: float) -> float:
    """The opposite of `wheel_angles`. The rack's cotangent is the mean of the two wheels'."""
    return atan(2.0 * tan(left) * tan(right) / (tan(left) + tan(right))) if left + right else 0.0
