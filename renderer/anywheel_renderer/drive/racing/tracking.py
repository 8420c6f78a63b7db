"""Follows where a car is, so that the marshal knows whether it is in trouble and where to put it back."""

import math
from abc import ABC, abstractmethod
from collections import deque
from typing import Self

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.racing.racing_line import RacingLine
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.world.road import Pose

TRACK_HZ = 30
TRACK_STEPS = STEP_HZ // TRACK_HZ
SET_BACK_S = 2.0
"""A car is put back where it was this long before, and at rest, so that it never gains by it."""
BEHIND_LEADER_M = 25.0

_VERGE_M = 2.0  # a car whose middle is further beyond the edge has left the course
_LOST_M, _FALLEN_M = 9.0, 3.0
_CUT_M, _CUT_S = 3.0, 0.3
_ARROW_M, _ARROW_S = 18.0, 0.8
_ROAMING_LOST_M = 15.0


class Tracker(ABC):
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.along_m = 0.0
        """How far it has come."""
        self.on_road = True
        self.lost = self.cut = False
        self.facing = 1.0
        """The cosine of its angle to the way that it should go."""

    @abstractmethod
    def update(self) -> None:
        """Call it `TRACK_HZ` times a second."""

    @abstractmethod
    def arrow(self) -> Vec3 | None:
        """A spot to drive towards."""

    @abstractmethod
    def go_back(self) -> Pose:
        """Where to put the car. It is tracked from there."""

    @abstractmethod
    def behind_m(self, leader: Self) -> float: ...

    @abstractmethod
    def catch_up(self, leader: Self) -> Pose:
        """`go_back`, for a straggler that is brought up to the leader."""


class Progress(Tracker):
    """On a course. It looks for the car only near where it last was, so a crossing cannot confuse it."""

    def __init__(self, actor: Actor, line: RacingLine, along_m: float | None = None) -> None:
        """Unless told, it takes the car to be less than half a lap from the start line."""
        super().__init__(actor)
        self.line, self.course = line, line.course
        self._limit_mps = line.speeds(actor.profile.car, 1.2)
        if along_m is None:
            along_m = self.course.road.ahead(self.course.start_s, self._located())
        self._move_to(along_m)

    def _move_to(self, along_m: float) -> Pose:
        self.s = self.course.road.wrap(self.course.start_s + along_m)
        self.offset_m = sum(self.line.bounds(self.s)) / 2
        pose = self.course.pose(along_m, self.offset_m)
        self.along_m = self._station_m = along_m
        self._trail = deque([along_m], maxlen=round(SET_BACK_S * TRACK_HZ))
        self._spot, self._saved_m, self._saved_s = (pose.x, pose.y), 0.0, 0.0
        self.on_road, self.facing = True, 1.0
        self.lost = self.cut = self._has_gained = False
        return pose

    @property
    def speed_mps(self) -> float:
        """Along the course."""
        return self.actor.speed_mps * self.facing

    def update(self) -> None:
        road, pose, before_s = self.course.road, self.actor.pose, self.s
        self.s, self.offset_m = road.from_world(pose.x, pose.y, self.s)
        gain_m, (right_m, left_m) = road.ahead(before_s, self.s), self.course.edges(self.s)
        beyond_m = max(self.offset_m - left_m, right_m - self.offset_m)
        was_on_road, self.on_road = self.on_road, beyond_m < _VERGE_M
        self.facing = math.cos(pose.yaw - road.heading(self.s))
        self._station_m += gain_m
        if self.on_road and was_on_road:
            self._saved_m = self._saved_s = 0.0
        else:
            turn = math.remainder(road.heading(self.s) - road.heading(before_s), math.tau)
            by_verge_m = gain_m - max(turn * (left_m + _VERGE_M), turn * (right_m - _VERGE_M))
            self._saved_m += by_verge_m - math.dist(self._spot, (pose.x, pose.y))
            self._saved_s += (
                by_verge_m / max(self.course.value_at(self._limit_mps, self.s), 1.0) - 1 / TRACK_HZ
            )
            self._saved_m, self._saved_s = max(self._saved_m, 0.0), max(self._saved_s, 0.0)
        self._spot = pose.x, pose.y
        self.cut |= self.on_road and self._saved_m > _CUT_M  # until it is back, it may only be lost
        self._has_gained |= self._saved_m > _CUT_M or self._saved_s > _CUT_S
        fallen = pose.z < road.to_world(self.s, min(max(self.offset_m, right_m), left_m))[2] - _FALLEN_M
        self.lost = beyond_m > _LOST_M or fallen or self._has_gained
        self.along_m = min(self.along_m, self._station_m) if self.lost else self._station_m
        self._trail.append(self.along_m)

    def arrow(self) -> Vec3:
        return self.course.road.to_world(self.s + _ARROW_M + _ARROW_S * max(self.speed_mps, 0.0))

    def go_back(self) -> Pose:
        along_m = min(self._trail[0], self.along_m)
        return self._move_to(along_m)

    def behind_m(self, leader: Self) -> float:
        return leader.along_m - self.along_m

    def catch_up(self, leader: Self) -> Pose:
        return self._move_to(leader.along_m - BEHIND_LEADER_M)

    def _located(self) -> float:
        position, yaw = self.actor.body.position(), self.actor.pose.yaw
        road, s = self.course.road, self.course.stations
        gaps = ((road.line(s) - position) ** 2).sum(axis=1)
        return float(min(s[gaps < gaps.min() + 25.0], key=lambda at: -math.cos(road.heading(at) - yaw)))


class Roaming(Tracker):
    """In streets, where any way is right as long as it is on one."""

    def __init__(self, actor: Actor) -> None:
        super().__init__(actor)
        self._trail = deque([actor.pose], maxlen=round(SET_BACK_S * TRACK_HZ))

    def update(self) -> None:
        pose = self.actor.pose
        road, s, offset_m = self.actor.drive.world.network.nearest_road((pose.x, pose.y, pose.z))
        beyond_m = abs(offset_m) - road.width(s) / 2
        self.on_road, self.lost = beyond_m < _VERGE_M, beyond_m > _ROAMING_LOST_M
        self.facing = abs(math.cos(pose.yaw - road.heading(s)))
        self.along_m += abs(self.actor.speed_mps) / TRACK_HZ
        if self.on_road:
            self._trail.append(pose)

    def arrow(self) -> Vec3 | None:
        """Only off the street: it points back to it."""
        if self.on_road:
            return None
        lane = self.actor.lane_near(self.actor.pose, on_route=False)
        return lane.x, lane.y, lane.z

    def go_back(self) -> Pose:
        return self._move_to(self._trail[0])

    def behind_m(self, leader: Self) -> float:
        return math.dist(self.actor.body.position(), leader.actor.body.position())

    def catch_up(self, leader: Self) -> Pose:
        return self._move_to(leader._trail[0])

    def _move_to(self, near: Pose) -> Pose:
        pose = self.actor.lane_near(near, on_route=False)
        self._trail.clear()
        self._trail.append(pose)
        self.on_road, self.lost, self.facing = True, False, 1.0
        return pose
