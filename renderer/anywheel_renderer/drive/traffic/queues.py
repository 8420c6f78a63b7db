"""Where vehicles have lately been standing, so that others choose another way."""

import numpy as np

from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.geometry.arrays import Array

_LEARNING = 0.03  # of each count, so that the mean spans a red light and its green
_FADE = 0.92  # a queue counts for so much of itself one way earlier
_USUAL = 3.5  # so many stand at any light, and do not count
_SHUT = 80.0  # vehicles that a shut way counts as


class Queues:
    def __init__(self, streets: Streets) -> None:
        self._way, count = streets.cells.way, len(streets.ways)
        exits = [[it for it in way.exits if streets.open[it]] or [count] for way in streets.ways]
        self._exits = np.array([it for some in exits for it in some], int)
        self._firsts = np.cumsum([0, *map(len, exits)])[:-1]
        self._standing = np.zeros(count)
        self.ahead = np.zeros(count + 1)
        """By way: how many more than is usual stand on it, and on the freest path beyond it."""

    def count(self, standing: Array, shut: Array, spread: int) -> None:
        """Both are cells. The news travels back over `spread` more ways."""
        found = np.bincount(self._way[standing], minlength=len(self._standing))
        self._standing += _LEARNING * (found - self._standing)
        own = np.maximum(self._standing - _USUAL, 0.0)
        own[self._way[shut]] = _SHUT
        for _ in range(spread):
            self.ahead[:-1] = own + _FADE * np.minimum.reduceat(self.ahead[self._exits], self._firsts)
