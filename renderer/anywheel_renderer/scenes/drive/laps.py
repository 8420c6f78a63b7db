"""Times laps of a closed road."""

from anywheel_renderer.world.road import Road

_OFF_COURSE_M = 22.0  # further than this from the centre line, the car is not following the loop
_RUN_OFF_M = 16.0  # on a wide track, it is this far beyond the edge instead
_SHORT_CUT_M = 50.0  # a lap that skips more than this does not count
_WRONG_WAY_M = 25.0


class LapTimer:
    def __init__(self, road: Road, x: float, y: float) -> None:
        self._road = road
        self._course_m = max(_OFF_COURSE_M, float(road.widths.max()) / 2 + _RUN_OFF_M)
        self.s, self.offset = road.from_world(x, y)
        self.times: list[float] = []
        self.began_s: float | None = None
        """When the lap under way crossed the line. None before the first crossing."""
        self.cut = False
        self._progress = (
            self.s - road.length
        )  # metres since the line of this lap, so negative before the first
        self._furthest = self._progress
        self._time_s = 0.0
        self._on_course = True

    @property
    def best_s(self) -> float | None:
        return min(self.times, default=None)

    @property
    def to_line_m(self) -> float:
        return self._road.length - self.s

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
        since_s, self._time_s = time_s - self._time_s, time_s
        if not self._on_course:
            return
        gain, self.s = road.ahead(self.s, s), s
        self.cut |= gain > _SHORT_CUT_M and self.began_s is not None
        self._progress += gain
        turned_round = gain > 0 or not was_on_course
        self._furthest = self._progress if turned_round else self._furthest
        if self.began_s is None and self._progress < -road.length:  # backed over the line
            self._progress, self._furthest = self._progress + road.length, self._furthest + road.length
        line = 0.0 if self.began_s is None else road.length
        if self._progress >= line and gain > 0:
            self._progress = self._furthest = self._progress - line
            crossed_s = time_s - since_s * min(self._progress / gain, 1.0)
            if self.began_s is not None and not self.cut:
                self.times.append(crossed_s - self.began_s)
            self.began_s, self.cut = crossed_s, False
