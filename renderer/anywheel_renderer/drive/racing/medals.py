"""The times for a time trial's medals, on any course and with any car."""

import math

from anywheel_renderer.drive.racing.racing_line import RacingLine
from anywheel_renderer.physics.constants import GRAVITY_MPS2
from anywheel_renderer.physics.spec import CarSpec

_SHARES = (1.06, 1.22, 1.55)  # of the ideal time
_GRIP_SHARE, _TRACTION, _POWER_SHARE = 0.8, 0.6, 0.7


def medal_times_s(line: RacingLine, car: CarSpec, road_grip: float) -> tuple[float, float, float]:
    """From an ideal lap on the racing line with a standing start, rounded up to half a second."""
    course, limits = line.course, line.speeds(car, _GRIP_SHARE * road_grip)
    peak_w = max(rpm * torque for rpm, torque in car.engine.torque_curve) * math.tau / 60
    speed_mps = ideal_s = 0.0
    for metre in range(-8, round(course.lap_m)):
        push = min(
            _TRACTION * road_grip * GRAVITY_MPS2, _POWER_SHARE * peak_w / car.body.mass_kg / max(speed_mps, 1)
        )
        faster = min(
            math.sqrt(speed_mps**2 + 2 * push), max(course.value_at(limits, course.start_s + metre), 2)
        )
        ideal_s, speed_mps = ideal_s + 2 / (speed_mps + faster), faster
    gold, silver, bronze = (math.ceil(2 * share * ideal_s) / 2 for share in _SHARES)
    return gold, silver, bronze
