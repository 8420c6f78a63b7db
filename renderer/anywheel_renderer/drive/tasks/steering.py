"""Steers for the bend of a line along a course, and corrects the car's offset and drift from that line."""

import math
from collections.abc import Callable

from anywheel_renderer.drive.tasks.course import Course
from anywheel_renderer.physics.constants import GRAVITY_MPS2
from anywheel_renderer.physics.vehicle import Vehicle

_OFFSET_GAIN, _DRIFT_GAIN = 0.9, 1.6  # m/s² for each metre, and each m/s: gentle enough to bear a delay
_MOST_CORRECTION_MPS2 = 4.0
_PREVIEW_S = 0.09  # about how long a car takes to answer its steering
_SLOW_MPS = 5.0


def wheel_angle(
    course: Course, line: Callable[[float], float], car: Vehicle, s_m: float, offset_m: float
) -> float:
    """Of the road wheels, in radians to the left. `line` gives the wanted offset at each distance."""

    def direction(at_m: float) -> float:
        return course.road.heading(course.start_m + at_m) + math.atan(line(at_m + 0.5) - line(at_m - 0.5))

    spec, state = car.spec, car.state()
    speed = max(state.speed_mps, _SLOW_MPS)
    ahead_m = s_m + _PREVIEW_S * speed - spec.wheelbase_m / 4
    bend = math.remainder(direction(ahead_m + 1) - direction(ahead_m - 1), math.tau) / 2
    going = math.atan2(state.velocity[1], state.velocity[0]) if state.speed_mps > 1 else state.yaw
    drift_mps = speed * math.remainder(going - direction(s_m), math.tau)
    pull = -_OFFSET_GAIN * (offset_m - line(s_m)) - _DRIFT_GAIN * drift_mps
    curvature = bend + min(max(pull, -_MOST_CORRECTION_MPS2), _MOST_CORRECTION_MPS2) / speed**2
    understeer = (1 / spec.front.sideways_stiffness - 1 / spec.rear.sideways_stiffness) / GRAVITY_MPS2
    return math.atan(spec.wheelbase_m * curvature) + understeer * speed**2 * curvature
