"""Times laps of a closed road."""

import math

from anywheel_renderer.world.road import Road

_OFF_COURSE_M = 22.0  # further than this from the centre line, the car is not following the loop
_RUN_OFF_M = 16.0  # on a wide track, it is this far beyond the edge instead
_SHORT_CUT_M = 50.0  # a lap that skips more than this does not count
_JUMP_M = 5.0  # the inside of a bend gains less than this from one update to the next
_FASTEST_MPS = 150.0  # a car that moves faster was put down, and did not drive there
_WRONG_WAY_M = 25.0


class LapTimer:
    def __init__(self, road: Road, x: float, y: float) -> None:
        self._road = road
        self._course_m = max(_OFF_COURSE_M, float(road.widths.max()) / 2 + _RUN_OFF_M)
        self.s, self.offset = road.from_world(x, y)
        self.times: list[float] = []
        self.began_s: float | None = None
        """When the lap under way crossed the line. None until the car has driven over the line."""
        self.cut = False
        self._skipped_m = 0.0
        self._progress = self.s - road.length  # metres since this lap's line, so negative before a lap
        self._furthest = self._progress
        self._position = x, y
        self._driven_m = self._time_s = 0.0  # since the car was last on course, and when that was
        self._on_course = True

    @property
    def wrong_way(self) -> bool:
        return self._on_course and self._furthest - self._progress > _WRONG_WAY_M

    def update(self, x: float, y: float, time_s: float) -> None:
        """Call it several times a second."""
        road, was_on_course = self._road, self._on_course
        s, self.offset = road.from_world(x, y, self.s)
        if abs(self.offset) > self._course_m:
            s, self.offset = road.from_world(x, y)
        self._on_course = abs(self.offset) <= self._course_m
        self._driven_m += math.dist(self._position, (x, y))
        self._position = x, y
        if not self._on_course:
            return
        gain, self.s = road.ahead(self.s, s), s
        since_s = time_s - self._time_s
        saved_m = gain - min(self._driven_m, _FASTEST_MPS * since_s)
        saved_m = saved_m if saved_m > _JUMP_M else 0.0
        self._time_s, self._driven_m = time_s, 0.0
        self._skipped_m += saved_m
        self.cut |= max(gain, self._skipped_m) > _SHORT_CUT_M and self.began_s is not None
        self._progress += gain
        turned_round = gain > 0 or not was_on_course
        self._furthest = self._progress if turned_round else self._furthest
        line = 0.0 if self.began_s is None else road.length
        is_behind_line = self._progress < line - road.length
        if is_behind_line or (self._progress >= line and gain > _SHORT_CUT_M):  # past it, but not over it
            self._await_line()
        elif self._progress >= line and gain > 0:
            self._progress = self._furthest = self._progress - line
            crossed_s = time_s - since_s * min(self._progress / gain, 1.0)
            if self.began_s is not None and not self.cut:
                self.times.append(crossed_s - self.began_s)
            self.began_s, self.cut, self._skipped_m = crossed_s, False, saved_m

    def put_back(self, x: float, y: float) -> None:
        """The car is again at a spot that it had reached fairly, so what it did since is forgotten."""
        s, self.offset = self._road.from_world(x, y, self.s)
        if abs(self.offset) > self._course_m:
            s, self.offset = self._road.from_world(x, y)
        self._progress = self._furthest = self._progress + self._road.ahead(self.s, s)
        self.s, self._position, self._on_course = s, (x, y), True
        self.cut, self._skipped_m, self._driven_m = False, 0.0, 0.0

    def _await_line(self) -> None:
        """No lap is under way until the car next drives over the line."""
        shift_m = self.s - self._road.length - self._progress
        self._progress, self._furthest = self._progress + shift_m, self._furthest + shift_m
        self.began_s, self.cut = None, False
