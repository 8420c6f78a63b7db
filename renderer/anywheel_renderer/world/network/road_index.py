"""Finds one of many roads, by where it is or by its name."""

import difflib
import math
import unicodedata
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.road import Road

_SPACING_M = 5.0
_NEAR_M = 60.0
_RIVAL_M = 7.0
LEVEL_WEIGHT = 3.0
"""A road overhead is further away than one alongside."""


def folded(name: str) -> str:
    """As it might be typed: without accents, capitals, spaces or punctuation."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in plain if letter.isalnum())


class RoadIndex:
    def __init__(self, roads: Sequence[Road]) -> None:
        self._roads = roads
        stations = [np.linspace(0, road.length, int(road.length / _SPACING_M) + 3)[1:-1] for road in roads]
        points = np.concatenate([road.line(s) for road, s in zip(roads, stations, strict=True)])
        order = np.argsort(points[:, 0], kind="stable")
        self._points, self._east = points[order], points[order, 0]
        self._stations = np.concatenate(stations)[order]
        self._owners = np.repeat(np.arange(len(roads)), [len(s) for s in stations])[order]

    def near(self, point: Vec3) -> list[tuple[float, int, float, float]]:
        """The nearest road and any nearly as near: each one's distance, index, station and offset."""
        for reach_m in (_NEAR_M, np.inf):
            first, last = np.searchsorted(self._east, (point[0] - reach_m, point[0] + reach_m)).tolist()
            gaps = np.sqrt(np.square(self._points[first:last] - point) @ (1.0, 1.0, LEVEL_WEIGHT**2))
            if len(gaps) and gaps.min() + _RIVAL_M <= reach_m:
                break
        rivals = np.flatnonzero(gaps <= gaps.min() + _RIVAL_M)
        rivals = first + rivals[np.argsort(-gaps[rivals])]  # so that each road keeps its nearest
        found = []
        for i, hint in dict(
            zip(self._owners[rivals].tolist(), self._stations[rivals].tolist(), strict=True)
        ).items():
            s, offset = self._roads[i].from_world(point[0], point[1], hint)
            above_m = self._roads[i].to_world(s)[2] - point[2]
            found.append((math.hypot(offset, LEVEL_WEIGHT * above_m), i, s, offset))
        return found

    def called(self, name: str) -> list[Road]:
        """The roads of that name, or of the only name that contains it."""
        wanted = folded(name)
        names = {folded(road.name) for road in self._roads} - {""}
        fitting = {wanted} & names or {name for name in names if wanted in name}
        return [road for road in self._roads if folded(road.name) in fitting] if len(fitting) == 1 else []

    def suggestions(self, name: str, count: int = 6) -> list[str]:
        """The names most like this one, or else those of the longest roads."""
        wanted = folded(name)
        by_length = sorted(self._roads, key=lambda road: -road.length)
        names = {folded(road.name): road.name for road in by_length if road.name}
        like = [key for key in names if wanted in key] or difflib.get_close_matches(wanted, names, count)
        return [names[key] for key in (like or list(names))[:count]]
