"""A driver that follows a route in the kerbside lane, at a safe speed."""

from math import atan, atan2, copysign, cos, hypot, pi, remainder, sin, sqrt, tan, tau
from typing import NamedTuple

import numpy as np

from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.speed_plan import Pace, SpeedPlan
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.road import Road

_DECIDE_HZ = 30
_TOP_MPS = 110 / 3.6
_CORNERING_SHARE, _BRAKING_SHARE = 0.42, 0.35  # of the tyres' grip
_LOOK_M, _LOOK_S = 3.2, 0.36
_FORESIGHT_S = 0.4
_ASTRAY_M = 1.5
_SEARCHING_MPS, _TURNING_MPS = 9.0, 4.0
_THREADING_MPS = (7.0, 11.0)  # on a road of one lane, threading gives way to pursuit between these speeds
_GUIDE_SHARE = 0.85  # of the wheelbase: with this point on the line, nose and rear wheel leave it equally
_CLOSING_M, _STEERING_S = 2.5, 0.03
_SAME_SPOT_M = 1.0
_HANDOVER_M = 35.0  # before the end of a route that leads to another
_BLOCKED_S, _BACKING_S = 1.5, 2.5


def pursuit_angle(spec: CarSpec, bearing: float, distance_m: float, speed_mps: float) -> float:
    """The road-wheel angle that carries the rear axle to a point: Coulter's pure pursuit.

    The linear bicycle model adds what the tyres' slip takes away.
    """
    if abs(bearing) > pi / 2:
        return copysign(pi / 2, bearing)
    curvature = 2.0 * sin(bearing) / distance_m
    understeer = (1 / spec.front.sideways_stiffness - 1 / spec.rear.sideways_stiffness) / GRAVITY_MPS2
    return atan(spec.wheelbase_m * curvature) + understeer * speed_mps**2 * curvature


class Steering(NamedTuple):
    steer: float
    bearing: float
    """Of the point that it aims at, in radians to the left."""
    distance_m: float
    """To that point."""
    astray_m: float


class LaneKeeper:
    """Steers a car along a road's kerbside lane."""

    def __init__(self, road: Road, car: Vehicle, s: float) -> None:
        self._road, self._car = road, car
        self.s = s
        """The station of the rear axle."""

    def steering(self) -> Steering:
        road, car = self._road, self._car
        x, y, _ = car.chassis.to_world(*car.from_centre((-car.spec.wheelbase_m / 2, 0.0, 0.0)))
        speed = car.chassis.velocity[0]
        self.s, offset = road.from_world(x, y, self.s)
        astray = abs(offset - road.lane_offset(self.s))
        ahead = self.s + _LOOK_M + _LOOK_S * abs(speed) + min(astray, 8.0)
        goal_x, goal_y, _ = road.to_world(ahead, road.lane_offset(ahead))
        distance = max(hypot(goal_x - x, goal_y - y), _LOOK_M)
        bearing = remainder(atan2(goal_y - y, goal_x - x) - car.chassis.yaw(), tau)
        angle = pursuit_angle(car.spec, bearing, distance, speed)
        if road.lanes == 1 and astray < _ASTRAY_M and cos(bearing) > 0.5:
            share = float(np.interp(speed, _THREADING_MPS, (1.0, 0.0)))
            angle += share * (self._threading_angle(x, y, speed) - angle)
        return Steering(car.steer_for(angle), bearing, distance, astray)

    def _threading_angle(self, x: float, y: float, speed: float) -> float:
        """Hoffmann's Stanley control. Pursuit cuts a town's tight corners, and this does not."""
        road, yaw = self._road, self._car.chassis.yaw()
        reach_m = _GUIDE_SHARE * self._car.spec.wheelbase_m
        s, offset = road.from_world(x + reach_m * cos(yaw), y + reach_m * sin(yaw), self.s)
        course = remainder(road.heading(s + _STEERING_S * speed) - yaw, tau) - atan(offset / _CLOSING_M)
        return atan(tan(min(max(course, -1.0), 1.0)) / _GUIDE_SHARE)


class Autopilot:
    def __init__(self, route: Route, car: Vehicle) -> None:
        self._car = car
        spec = car.spec
        tipping = min(spec.front.track_m, spec.rear.track_m) / 2 / spec.body.centre_height_m
        grip = GRAVITY_MPS2 * min(spec.front.sideways_grip, spec.rear.sideways_grip, tipping)
        self._pace = Pace(_TOP_MPS, _CORNERING_SHARE * grip, _BRAKING_SHARE * grip)
        self._controls = Controls()
        self._follow(route)
        self.relocate()

    def _follow(self, route: Route) -> None:
        self._route, self._plan = route, SpeedPlan(route, self._pace)
        self._keeper = LaneKeeper(route, self._car, self._station())

    def relocate(self) -> None:
        """Find the car afresh, after it has been moved."""
        self._keeper.s, self._calls = self._station(), 0
        self._effort = self._blocked_s = self._backing_s = 0.0

    def _station(self) -> float:
        """Where the route passes twice, the car's level and direction tell which pass."""
        road, chassis = self._route, self._car.chassis
        s = np.arange(0.0, road.length, 2.0)
        gaps = np.linalg.norm(road.line(s) - chassis.position, axis=1)
        gaps += 2.0 * (1.0 - np.cos(np.interp(s, road.stations, road.headings) - chassis.yaw()))
        return float(s[np.argmax(gaps < gaps.min() + _SAME_SPOT_M)])  # or else it is the first

    def controls(self) -> Controls:
        """Call this once for each physics step."""
        if self._calls % (STEP_HZ // _DECIDE_HZ) == 0:
            self._controls = self._decide()
        self._calls += 1
        return self._controls

    def _decide(self) -> Controls:
        if self._route.leads_to and self._keeper.s > self._route.length - _HANDOVER_M:
            self._follow(self._route.leads_to)
        car, speed = self._car, self._car.chassis.velocity[0]
        steer, bearing, distance, astray = self._keeper.steering()

        middle = self._keeper.s + car.spec.wheelbase_m / 2
        wanted = min(self._plan.at(middle), self._plan.at(middle + _FORESIGHT_S * max(speed, 0.0)))
        wanted = min(
            wanted, 1.2 * sqrt(self._pace.cornering_mps2 * distance / (2 * abs(sin(bearing)) + 1e-9))
        )
        wanted *= sqrt(car.road_grip)
        if astray > _ASTRAY_M:
            wanted = min(wanted, _SEARCHING_MPS if cos(bearing) > 0.7 else _TURNING_MPS)
        if self._backs_out(speed, wanted):
            return Controls(steer=copysign(1.0, bearing), brake=0.5)
        return self._pedals(steer, speed, wanted)

    def _backs_out(self, speed: float, wanted: float) -> bool:
        """When something blocks the way, reverse for a moment on the opposite lock."""
        self._backing_s -= 1 / _DECIDE_HZ
        blocked = abs(speed) < 0.3 and wanted > 1.0 and self._backing_s <= 0.0
        self._blocked_s = self._blocked_s + 1 / _DECIDE_HZ if blocked else 0.0
        if self._blocked_s > _BLOCKED_S:
            self._backing_s = _BACKING_S
        return self._backing_s > 0.0

    def _pedals(self, steer: float, speed: float, wanted: float) -> Controls:
        """A proportional and integral control of speed."""
        if wanted < 0.5:  # the brake would reverse a standing car, which holds itself
            return Controls(brake=0.4 if speed > 0.3 else 0.0, throttle=0.4 if speed < -0.5 else 0.0)
        error = wanted - speed
        if abs(error) < 3.0:
            self._effort = min(max(self._effort + 0.1 * error / _DECIDE_HZ, -0.1), 0.5)
        pedal = 0.25 * error + self._effort
        return Controls(steer, min(max(pedal, 0.0), 1.0), min(max(-0.8 * pedal, 0.0), 1.0))
