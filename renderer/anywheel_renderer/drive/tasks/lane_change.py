"""The lane change task, modelled on ISO 26022."""

import random
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise, product

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.course import Course, Moment, eased
from anywheel_renderer.drive.tasks.settings import LaneChangeSettings
from anywheel_renderer.world.road import Road

LANES = 3
READABLE_M = 40.0
_FIRST_LANE = 1
_SPACING_M, _JITTER_M = 150.0, 10.0
_RAMP_LEAD_M = 30.0
_SWERVE_M = {1: 32.0, 2: 45.0}  # to cross one lane or two at half a g, at 60 km/h

# Every way to make each of the six possible changes once, from the middle lane and back to it.
_ROUNDS = [
    lanes
    for lanes in product(range(LANES), repeat=6)
    if len({(a, b) for a, b in pairwise((_FIRST_LANE, *lanes)) if a != b}) == 6
]


@dataclass(frozen=True, slots=True)
class Sign:
    s_m: float
    from_lane: int
    to_lane: int
    """Lane 0 is the rightmost."""


class LaneChange(Course):
    def __init__(self, settings: LaneChangeSettings, road: Road, start_m: float) -> None:
        super().__init__(settings, road, start_m)
        self._ramp_m, self._lane_m = settings.ramp_m, settings.lane_width_m
        self.length_m = _SPACING_M * (settings.signs + 2)
        chance = random.Random(settings.seed)  # only its `random` is the same in every release of Python
        lanes = [lane for _ in range(3) for lane in _ROUNDS[int(chance.random() * len(_ROUNDS))]]
        self.signs = [
            Sign(_SPACING_M * (i + 1.5) + _JITTER_M * (2 * chance.random() - 1), *change)
            for i, change in enumerate(pairwise([_FIRST_LANE, *lanes[: settings.signs]]))
        ]
        self._readable_from = [sign.s_m - READABLE_M for sign in self.signs]

    def _change(self, s_m: float) -> tuple[Sign, float, float]:
        """The sign that rules here, and the offsets that it leads from and to."""
        sign = self.signs[max(bisect_right(self._readable_from, s_m) - 1, 0)]
        return sign, (sign.from_lane - 1) * self._lane_m, (sign.to_lane - 1) * self._lane_m

    def lane(self, s_m: float) -> tuple[float, float]:
        sign, before, after = self._change(s_m)
        return (after if s_m >= sign.s_m - _RAMP_LEAD_M + self._ramp_m / 2 else before), self._lane_m

    def reference(self, s_m: float) -> float:
        sign, before, after = self._change(s_m)
        return before + (after - before) * min(max((s_m - sign.s_m + _RAMP_LEAD_M) / self._ramp_m, 0.0), 1.0)

    def good_line(self, s_m: float) -> float:
        sign, before, after = self._change(s_m)
        swerve_m = _SWERVE_M[abs(sign.to_lane - sign.from_lane)] * max(self.settings.speed_kmh / 60, 1.0)
        return before + (after - before) * eased((s_m - sign.s_m + READABLE_M - 3) / swerve_m)

    def advance(self, now: Moment) -> list[str]:
        if bisect_right(self._readable_from, now.s_m) > self.passed:
            self.passed += 1
            return ["sign"]
        return []

    def tally(self, now: TaskState) -> str:
        return f"{now.passed} / {len(self.signs)}"
