"""Makes each seat's `Vehicle` from one state of a drive after another."""

import math
from math import degrees

from anywheel_protocol import Vehicle
from anywheel_renderer.drive.reporting.gap_ahead import GapAhead, RoadUsers
from anywheel_renderer.drive.reporting.lane_ahead import LaneAhead
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.state import CarState


class Reports:
    def __init__(self, first: DriveState) -> None:
        """The first search for a lane is slow, so it is made here and not in a frame."""
        self._seats = [_SeatReports(car, first.time_s) for car in first.seated]

    def of(self, state: DriveState) -> list[Vehicle]:
        everyone = RoadUsers(state)
        return [self._seats[seat].report(seat, car, state, everyone) for seat, car in enumerate(state.seated)]


class _SeatReports:
    """Accelerations and the rates of pitch and roll are means over the time since the last report."""

    def __init__(self, car: ActorState, time_s: float) -> None:
        self._earlier_impacts = 0  # of the cars that the seat had before this one
        self._put_down(car, time_s)

    def _put_down(self, car: ActorState, time_s: float) -> None:
        self._last, self._last_s = car, time_s
        self._lane = LaneAhead(car.world, car.motion.position, car.motion.yaw)
        self._gap = GapAhead()
        self._acceleration: Vec3 = (0.0, 0.0, 0.0)
        self._pitch_rate = self._roll_rate = 0.0

    def report(self, seat: int, car: ActorState, state: DriveState, everyone: RoadUsers) -> Vehicle:
        self._follow(car, state.time_s)
        motion = car.motion
        vehicle = Vehicle(
            seat,
            time_s=state.time_s,
            autopilot=car.autopilot,
            speed_mps=motion.speed_mps,
            rpm=motion.rpm,
            redline_rpm=car.profile.car.engine.redline_rpm,
            gear=motion.gear,
            distance_m=motion.distance_m,
            x_m=car.x_m,
            y_m=car.y_m,
            z_m=motion.position[2],
            yaw_deg=car.yaw_deg,
            pitch_deg=degrees(motion.pitch),
            roll_deg=degrees(motion.roll),
            yaw_rate_dps=degrees(motion.yaw_rate),
            pitch_rate_dps=degrees(self._pitch_rate),
            roll_rate_dps=degrees(self._roll_rate),
            off_road=motion.off_road,
            impacts=self._earlier_impacts + motion.collisions,
            impact_mps=motion.impact,
        )
        vehicle.vx_mps, vehicle.vy_mps, vehicle.vz_mps = motion.velocity
        vehicle.ax_mps2, vehicle.ay_mps2, vehicle.az_mps2 = self._acceleration
        vehicle.surge_mps2, vehicle.sway_mps2, vehicle.heave_mps2 = _in_car(motion, self._acceleration)
        _add_controls(vehicle, car, state)
        _add_laps(vehicle, car, state)
        self._add_road(vehicle, car, everyone)
        return vehicle

    def _follow(self, car: ActorState, time_s: float) -> None:
        last, now, elapsed_s = self._last, car.motion, time_s - self._last_s
        if car.profile.id != last.profile.id:
            self._earlier_impacts += last.motion.collisions
        if (car.profile.id, car.placements) != (last.profile.id, last.placements):
            self._put_down(car, time_s)
        elif elapsed_s > 0:
            (x, y, z), (east, north, up) = last.motion.velocity, now.velocity
            self._acceleration = (east - x) / elapsed_s, (north - y) / elapsed_s, (up - z) / elapsed_s
            self._pitch_rate = (now.pitch - last.motion.pitch) / elapsed_s
            self._roll_rate = math.remainder(now.roll - last.motion.roll, math.tau) / elapsed_s
            self._last, self._last_s = car, time_s

    def _add_road(self, vehicle: Vehicle, car: ActorState, everyone: RoadUsers) -> None:
        place = self._lane.follow(car.motion.position, car.motion.yaw, vehicle.time_s)
        vehicle.lane_offset_m, vehicle.lane_width_m = place.offset_m, place.line.width(place.s_m)
        vehicle.heading_error_deg = degrees(place.heading_error)
        vehicle.speed_limit_mps = place.limit_mps if math.isfinite(place.limit_mps) else None
        vehicle.curvatures_per_m = tuple(place.curvatures())
        if gap := self._gap.follow(car, place, everyone, vehicle.time_s):
            vehicle.gap_ahead_m, vehicle.speed_ahead_mps = gap


def _add_controls(vehicle: Vehicle, car: ActorState, state: DriveState) -> None:
    """As they reached the car, after a mode's limits. In reverse the pedals swap jobs."""
    applied = car.controls
    for actor, _, governed in state.history[-1].controls if state.history else ():
        if actor == car.profile.id:
            applied = governed
    if applied.live:
        pedals = float(applied.throttle), float(applied.brake)
        vehicle.throttle, vehicle.brake = pedals[::-1] if car.motion.gear < 0 else pedals
        vehicle.steer, vehicle.handbrake = float(applied.steer), bool(applied.handbrake)


def _add_laps(vehicle: Vehicle, car: ActorState, state: DriveState) -> None:
    times_s, race = car.laps.times_s, state.display.race
    if race and (standing := race.of_seat(vehicle.seat)):
        times_s = standing.lap_times_s
        if race.phase == "racing" and standing.seconds is None:
            vehicle.lap, vehicle.lap_time_s = standing.lap, race.time_s + standing.penalty_s - sum(times_s)
    elif car.laps.began_s is not None:
        vehicle.lap, vehicle.lap_time_s = len(times_s) + 1, state.time_s - car.laps.began_s
    if times_s:
        vehicle.last_lap_s, vehicle.best_lap_s = times_s[-1], min(times_s)


def _in_car(motion: CarState, vector: Vec3) -> Vec3:
    """Along its nose, its left side and its roof."""
    x, y, z = vector
    c, s = math.cos(motion.yaw), math.sin(motion.yaw)
    x, y = c * x + s * y, c * y - s * x
    c, s = math.cos(motion.pitch), math.sin(motion.pitch)
    x, z = c * x - s * z, c * z + s * x
    c, s = math.cos(motion.roll), math.sin(motion.roll)
    return x, c * y + s * z, c * z - s * y
