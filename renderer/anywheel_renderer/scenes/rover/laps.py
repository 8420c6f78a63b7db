"""Counts laps. One counts only if the robot passed every checkpoint, in order."""

import math
from itertools import pairwise

from anywheel_renderer.scenes.rover.arena import START, TRACK, Point

_SPACING_M = 0.5
_REACH_M = 0.26
_SET_OFF_M = 0.005


def _checkpoints() -> list[tuple[float, float, float]]:
    poses, since_m = [(*START, 0.0)], 0.0
    for a, b in pairwise(TRACK):
        if since_m >= _SPACING_M and math.dist(a, START) > _SPACING_M:
            poses.append((*a, math.atan2(b[1] - a[1], b[0] - a[0])))
            since_m = 0.0
        since_m += math.dist(a, b)
    return poses


CHECKPOINTS = _checkpoints()
"""The x, y and heading of each. The first is the start."""


class Laps:
    def __init__(self) -> None:
        self.count = 0
        self.passed = 0
        """The last checkpoint reached on this lap."""
        self.running_s = 0.0
        self.last_s: float | None = None
        self.best_s: float | None = None

    @property
    def progress(self) -> float:
        return self.passed / len(CHECKPOINTS)

    @property
    def goal(self) -> Point:
        return CHECKPOINTS[(self.passed + 1) % len(CHECKPOINTS)][:2]

    def follow(self, before: Point, now: Point, elapsed_s: float) -> None:
        if self.running_s or self.count or math.dist(now, START) > _SET_OFF_M:
            self.running_s += elapsed_s
        if math.dist(now, self.goal) > _REACH_M:
            return
        if self.passed + 1 < len(CHECKPOINTS):
            self.passed += 1
        elif before[0] < START[0] <= now[0]:
            self.count += 1
            self.last_s, self.best_s = self.running_s, min(self.running_s, self.best_s or math.inf)
            self.passed, self.running_s = 0, 0.0
