"""Braking to a signal: the lights over the road turn red without warning."""

import math
import random
from itertools import accumulate

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.course import Course, Moment
from anywheel_renderer.drive.tasks.settings import BrakingSettings
from anywheel_renderer.world.road import Road

LANE_M = 3.6
_LEAST_GAP_M, _MEAN_EXTRA_M, _MOST_EXTRA_M = 140.0, 60.0, 150.0
_LEAST_GREEN_S = 3.0
_MISSED_S, _LONGEST_RED_S = 4.0, 12.0
_AT_REST_MPS, _REST_S = 0.3, 1.0
_MOVING_MPS = 3.0
_STOP_S = 15.0  # what the time limit allows for each signal


class Braking(Course):
    def __init__(self, settings: BrakingSettings, road: Road, start_m: float) -> None:
        super().__init__(settings, road, start_m)
        # With exponential gaps, having waited long says little about how soon the signal will come.
        chance, kept = random.Random(settings.seed), 1 - math.exp(-_MOST_EXTRA_M / _MEAN_EXTRA_M)
        extras = [-_MEAN_EXTRA_M * math.log(1 - kept * chance.random()) for _ in range(settings.signals)]
        self.places_m = list(accumulate(_LEAST_GAP_M + extra for extra in extras))
        self.length_m = self.places_m[-1]
        self._changed_s = 0.0
        self._stopped_s: float | None = None

    @property
    def time_limit_s(self) -> float:
        return super().time_limit_s + _STOP_S * len(self.places_m)

    def advance(self, now: Moment) -> list[str]:
        if self.stop_wanted:
            return self._while_red(now)
        due = self.passed < len(self.places_m) and now.s_m >= self.places_m[self.passed]
        if due and now.speed_mps > _MOVING_MPS and now.time_s - self._changed_s >= _LEAST_GREEN_S:
            self.stop_wanted, self.coasting = True, now.braking
            self._changed_s, self._stopped_s = now.time_s, None
            return ["signal", "anticipation"] if now.braking else ["signal"]
        return []

    def _while_red(self, now: Moment) -> list[str]:
        events = []
        if now.braking and not self.coasting:
            self.coasting = True
            events.append("brake")
        if self._stopped_s is None and abs(now.speed_mps) < _AT_REST_MPS:
            self._stopped_s = now.time_s
            events.append("stopped")
        if self._stopped_s is None:
            over = now.time_s - self._changed_s >= (_LONGEST_RED_S if self.coasting else _MISSED_S)
        else:
            over = now.time_s - self._stopped_s >= _REST_S
        if over:
            events.append("green" if self.coasting else "missed")
            self.stop_wanted = self.coasting = False
            self.passed, self._changed_s = self.passed + 1, now.time_s
        return events

    def progress(self, now: TaskState) -> float:
        """By signals, because a share of the distance would give their places away."""
        return now.passed / len(self.places_m)

    def tally(self, now: TaskState) -> str:
        return f"{now.passed} / {len(self.places_m)}"
