"""Steering and pedals that follow a course, which rivals and the beginner's level share."""

from math import atan2, cos, hypot, remainder, sin, sqrt, tau

from anywheel_renderer.drive.racing.tracking import Progress
from anywheel_renderer.physics.autopilot import pursuit_angle

_LOOK_M, _LOOK_S = 2.5, 0.36
_FORESIGHT_S = 0.2
_LOOSE_GRIP = 0.6


def aiming_s(progress: Progress) -> float:
    """The station to steer for."""
    return progress.s + _LOOK_M + _LOOK_S * abs(progress.actor.speed_mps)


def steer_to(progress: Progress, offset_m: float) -> float:
    """The input that carries the car to this offset at `aiming_s`."""
    car, pose = progress.actor.body, progress.actor.pose
    goal_x, goal_y, _ = progress.course.road.to_world(aiming_s(progress), offset_m)
    rear_m = car.spec.wheelbase_m / 2
    east, north = goal_x - pose.x + rear_m * cos(pose.yaw), goal_y - pose.y + rear_m * sin(pose.yaw)
    bearing = remainder(atan2(north, east) - pose.yaw, tau)
    angle = pursuit_angle(car.spec, bearing, max(hypot(east, north), _LOOK_M), progress.actor.speed_mps)
    return car.steer_for(angle)


def planned_mps(progress: Progress, speeds: list[float]) -> float:
    """From `RacingLine.speeds`, on the road as wet as it is."""
    course, s, actor = progress.course, progress.s, progress.actor
    soon_s = s + _FORESIGHT_S * max(actor.speed_mps, 0.0)
    grip = actor.body.road_grip * (1.0 if progress.on_road else _LOOSE_GRIP)
    return min(course.value_at(speeds, s), course.value_at(speeds, soon_s)) * sqrt(grip)


def pedals_for(speed_mps: float, wanted_mps: float) -> tuple[float, float]:
    """The throttle and the brake. A standing car gets neither, since the brake would reverse it."""
    if wanted_mps < 0.5 and speed_mps < 0.5:
        return 0.0, 0.0
    error = wanted_mps - speed_mps
    return min(max(0.2 + 0.45 * error, 0.0), 1.0), min(max(-0.35 * error - 0.15, 0.0), 1.0)
