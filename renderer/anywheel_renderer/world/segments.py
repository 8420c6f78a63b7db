"""Finds the nearest spot on a road's centre line from a hint, in plain floats."""

from bisect import bisect_right
from math import copysign, inf
from typing import Final

_SEARCH_M: Final = 40.0  # how far along the line it looks from the hint
_ROUNDING_M: Final = 1e-6

Segment = tuple[float, float, float, float, float]
"""The x and y of its start, those of its direction, and its length."""


class Segments:
    def __init__(self, rows: list[Segment], stations: list[float], closed: bool) -> None:
        """`stations` are where each segment starts, and where the last one ends."""
        self._rows, self._stations, self._closed, self._length = rows, stations, closed, stations[-1]

    def nearest(self, x: float, y: float, near: float) -> tuple[float, float]:
        """The sums of `Road.from_world`, on the few segments that could be the nearest."""
        stations, count = self._stations, len(self._rows)
        first, last = 0, count
        if self._length >= 3 * _SEARCH_M:
            first, last = self._after(near - _SEARCH_M) - 1, min(self._after(near + _SEARCH_M), count)
        within_m = self._beside(min(self._after(near), count) - 1, x, y)[0] + _ROUNDING_M
        least_m, station, side = inf, near, 0.0
        for i, end in [(first, last)] if last > first else [(first, count), (0, last)]:
            while i < end:
                metres, s, left = self._beside(i, x, y)
                if metres < least_m:
                    least_m, station, side = metres, s, left
                # A metre along the line comes at most a metre nearer, so this much of it can be passed over.
                i = bisect_right(stations, stations[i + 1] + metres - within_m, i + 2) - 1
        return station, copysign(least_m, side)

    def _after(self, s: float) -> int:
        """The number of the first station beyond this one."""
        s = s % self._length if self._closed else min(max(s, 0.0), self._length)
        return bisect_right(self._stations, s)

    def _beside(self, segment: int, x: float, y: float) -> tuple[float, float, float]:
        """A point's distance from a segment, the nearest station on it, and how far left the point is."""
        start_x, start_y, along_x, along_y, length = self._rows[segment]
        east, north = x - start_x, y - start_y
        forward, left = east * along_x + north * along_y, north * along_x - east * along_y
        clamped = 0.0 if forward < 0.0 else length if forward > length else forward
        distance = abs(complex(forward - clamped, left))  # rounds as numpy's hypot does, unlike math.hypot
        return distance, self._stations[segment] + clamped, left
