"""An actor: a thing in the world with an id, a body and a controller."""

import math
from typing import TYPE_CHECKING

from anywheel_renderer.drive.controllers import Controller
from anywheel_renderer.drive.laps import LapTimer
from anywheel_renderer.drive.state import ActorState, Laps, Profile
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.controls import PARKED
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

_DROWNED_M = 0.7
_ROOM_M = 7.0  # a car is put down no nearer than this to another


class Actor:
    """`Drive.add` makes one."""

    def __init__(
        self, drive: "Drive", profile: Profile, body: Vehicle, controller: Controller, start: Pose
    ) -> None:
        self.drive, self.profile, self.id = drive, profile, profile.id
        self.body, self.controller, self._start = body, controller, start
        self.asked = PARKED
        self.laps = LapTimer(drive.world.route, start.x, start.y)
        self.placements = 0
        self.needs_reset = False
        self.keeps_to_route = False
        """It is put back on the world's route, and not on whichever lane is nearest."""
        self._watched = self._off_road = 0

    @property
    def pose(self) -> Pose:
        return self.body.pose()

    @property
    def speed_mps(self) -> float:
        return self.body.chassis.velocity[0]

    @property
    def on_autopilot(self) -> bool:
        return self.controller.automatic

    @property
    def off_road_fraction(self) -> float:
        return self._off_road / max(self._watched, 1)

    def near(self, within_m: float) -> list["Actor"]:
        """The other actors whose centres are this near on the map, the nearest first."""
        return [other for other in self.drive.near(self.pose, within_m) if other is not self]

    def hand_to(self, controller: Controller) -> None:
        self.controller = controller
        controller.take_over(self)

    def place(self, pose: Pose, speed_mps: float = 0.0) -> None:
        """Lift it and stand it on the ground, rolling at a speed."""
        self.put_down(pose, speed_mps)
        self.controller.take_over(self)

    def put_down(self, pose: Pose, speed_mps: float = 0.0) -> None:
        """`place`, for a controller to call: it is not told."""
        self.drive.move(self, pose, speed_mps)
        self.placements += 1
        self.needs_reset = False

    def restart(self, *, keep_times: bool, alone: bool = False) -> None:
        """`alone` if the others stay where they are, so that one of them may be on this actor's start."""
        finished = self.laps.times
        pose = self.clear_of_others(self._start) if alone else self._start
        self.place(pose)
        self.laps = LapTimer(self.drive.world.route, pose.x, pose.y)
        if keep_times:
            self.laps.times = finished

    def recover(self) -> None:
        """Put it back on the road."""
        on_route = self.on_autopilot or self.keeps_to_route
        self.place(self.clear_of_others(self.lane_near(self.pose, on_route=on_route), on_route=on_route))

    def lane_near(self, pose: Pose, *, on_route: bool) -> Pose:
        world = self.drive.world
        if on_route and not world.timed:
            return world.route.pose(world.route.locate((pose.x, pose.y, pose.z), pose.yaw))
        return world.nearest_lane(pose.x, pose.y, pose.yaw, pose.z)

    def clear_of_others(self, pose: Pose, *, on_route: bool = False) -> Pose:
        """That pose, or the first one behind it along the lane that has room."""
        for _ in range(4 * (len(self.drive.actors) - 1)):
            if all(other is self for other in self.drive.near(pose, _ROOM_M)):
                break
            x, y = pose.x - _ROOM_M * math.cos(pose.yaw), pose.y - _ROOM_M * math.sin(pose.yaw)
            pose = self.lane_near(Pose(x, y, pose.z, pose.yaw), on_route=on_route)
        return pose

    def watch(self) -> None:
        """Time a full car's laps, and put it back if it has sunk, or is stuck on the autopilot."""
        world, car = self.drive.world, self.body
        if not isinstance(car, Car):
            return
        x, y, z = car.position()
        if world.timed:
            self.laps.update(x, y, self.drive.time_s)
        self._watched += 1
        self._off_road += car.off_road
        self.needs_reset = car.needs_reset
        sunk = z < world.water_z - _DROWNED_M  # as is a car in a tunnel, but that is paved
        drowned = sunk and all(wheel.surface == Surface.GRASS for wheel in car.state().wheels)
        if drowned or (self.needs_reset and self.on_autopilot):
            self.recover()

    def state(self) -> ActorState:
        timer, world = self.laps, self.drive.world
        laps = Laps(timer.s, timer.began_s, timer.cut, timer.wrong_way, tuple(timer.times))
        return ActorState(
            self.profile, self.body.state(), self.asked, self.on_autopilot, self.placements, laps, world
        )
