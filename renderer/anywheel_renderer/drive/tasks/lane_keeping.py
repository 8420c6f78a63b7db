"""Lane keeping: stay in the middle of the rightmost lane of any road, for a set time."""

import math

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.course import Course
from anywheel_renderer.drive.tasks.settings import LaneKeepingSettings
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.physics.speed_plan import Pace, SpeedPlan
from anywheel_renderer.world.road import Road

_CORNERING_MPS2, _BRAKING_MPS2 = 3.5, 2.0
_FORESIGHT_M = 10.0
_END_GAP_M = 20.0


class LaneKeeping(Course):
    def __init__(self, settings: LaneKeepingSettings, road: Road, start_m: float) -> None:
        super().__init__(settings, road, start_m)
        self._seconds = settings.seconds
        self.length_m = math.inf if road.closed else max(road.length - start_m - _END_GAP_M, 1.0)
        self._plan = SpeedPlan(road, Pace(self.speed_mps, _CORNERING_MPS2, _BRAKING_MPS2))

    @property
    def time_limit_s(self) -> float:
        return self._seconds

    def wanted_mps(self, s_m: float) -> float:
        """Less than the set speed where the road's bends or limits ask for it."""
        station = self.start_m + s_m
        return min(self._plan.at(station), self._plan.at(station + _FORESIGHT_M))

    def progress(self, now: TaskState) -> float:
        return max(now.time_s / self._seconds, now.s_m / self.length_m)

    def tally(self, now: TaskState) -> str:
        return clock_text(max(math.ceil(self._seconds - now.time_s), 0))
