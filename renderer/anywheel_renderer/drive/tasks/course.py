"""What each task defines: where the driver should be, what happens on the way, and when it is over."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.settings import TaskSettings
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.road import Pose, Road

_GRACE_S = 20.0


@dataclass(frozen=True, slots=True)
class Moment:
    time_s: float
    """Since the countdown ended."""
    s_m: float
    """From the start, as is every distance along a course."""
    speed_mps: float
    braking: bool


class Course(ABC):
    length_m: float
    stop_wanted = False
    """A red signal shows."""
    passed = 0
    """How many signs have become readable, or signals have been answered."""
    signposted = False
    """It turns at junctions, so arrows show the way."""
    coasting = False
    """The speed is not to be held just now."""

    def __init__(self, settings: TaskSettings, road: Road, start_m: float) -> None:
        """`start_m` is the road's station at which the car starts."""
        self.settings, self.road, self.start_m = settings, road, start_m
        self.speed_mps = settings.speed_kmh / 3.6

    @property
    def time_limit_s(self) -> float:
        return 2 * self.length_m / self.speed_mps + _GRACE_S

    def start_pose(self) -> Pose:
        return Pose(*self.to_world(0.0, self.lane(0.0)[0]), self.road.heading(self.start_m))

    def to_world(self, s_m: float, offset_m: float) -> Vec3:
        return self.road.to_world(self.start_m + s_m, offset_m)

    def lane(self, s_m: float) -> tuple[float, float]:
        """The offset of the centre of the lane that the driver should be in, and its width."""
        station = self.start_m + s_m
        return self.road.lane_offset(station), self.road.width(station) / self.road.lanes

    def reference(self, s_m: float) -> float | None:
        """The offset of the path that the task is scored against, if it has one."""
        return None

    def good_line(self, s_m: float) -> float:
        """The offset of a path that a car can really follow, for the scripted driver."""
        return self.lane(s_m)[0]

    def wanted_mps(self, s_m: float) -> float:
        return self.speed_mps

    def cones(self) -> list[Vec3]:
        return []

    def advance(self, now: Moment) -> list[str]:
        """Called 60 times a second. Returns the events."""
        return []

    def progress(self, now: TaskState) -> float:
        """1 or more ends the task."""
        return now.s_m / self.length_m

    @abstractmethod
    def tally(self, now: TaskState) -> str:
        """How far the task has come, in figures."""


def eased(share: float) -> float:
    """Half a cosine wave, from 0 at 0 to 1 at 1."""
    return (1 - math.cos(math.pi * min(max(share, 0.0), 1.0))) / 2
