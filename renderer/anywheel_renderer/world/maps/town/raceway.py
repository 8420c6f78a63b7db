"""Finds the circuit among a map's raceways, and tells whether the map is of that or of a town."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.street_graph import Leg, Segment, legs_from, split_ways
from anywheel_renderer.world.maps.town.town_map import TownMap, Way
from anywheel_renderer.world.maps.track.lines import stations_of

_SHORTEST_M = 150.0
_SHARPEST_RAD = math.radians(110)
"""Where layouts meet at a sharper angle, no lap goes from the one to the other."""
_MOST_STEPS = 100_000
_SERVICE_RANK = 5
_SHARE_OF_STREETS, _SHARE_OF_MAP = 0.25, 0.4


@dataclass(frozen=True)
class Raceway:
    line: Array
    """Rows of x, y and width."""
    name: str
    closed: bool
    unused_m: float
    """Of pit lanes, other layouts and other circuits."""

    @property
    def length_m(self) -> float:
        return float(stations_of(self.line)[-1])

    def outweighs(self, town: TownMap) -> bool:
        """Whether it is what the map was exported for. A town's kart track is not."""
        streets_m = sum(stations_of(way.points)[-1] for way in town.ways if way.rank < _SERVICE_RANK)
        map_m = np.ptp(np.reshape(town.bounds, (2, 2)), axis=0).max()
        fills_the_map = self.closed and np.ptp(self.line[:, :2], axis=0).max() >= _SHARE_OF_MAP * map_m
        return fills_the_map or self.length_m >= (_SHARE_OF_STREETS if self.closed else 1.0) * streets_m


def find_raceway(ways: Sequence[Way]) -> Raceway | None:
    """The longest lap that keeps out of the pit lane, or else the longest open stretch."""
    segments = split_ways(ways)
    searches = [_longest(segments, lawful=True)]
    if not searches[0][0]:  # one segment that is drawn backwards is enough to break a lap
        searches.append(_longest(segments, lawful=False))
    closed, route = next((search for search in searches if search[0]), searches[0])
    if not route:
        return None
    parts = [np.insert(_points(segments, leg), 2, segments[leg[0]].way.width_m, axis=1) for leg in route]
    line = np.vstack([parts[0][:1], *(part[1:] for part in parts)])
    name = max(
        (segments[i] for i, _ in route), key=lambda segment: bool(segment.way.name) * segment.length_m
    ).way.name
    length_m = stations_of(line)[-1]
    unused_m = sum(segment.length_m for segment in segments) - length_m
    return Raceway(line, name, closed, unused_m) if length_m >= _SHORTEST_M else None


def _points(segments: Sequence[Segment], leg: Leg) -> Array:
    return segments[leg[0]].points[:: 1 if leg[1] else -1]


def _longest(segments: Sequence[Segment], *, lawful: bool) -> tuple[bool, list[Leg]]:
    """Whether the route closes, and the route. It tries them all, up to a limit."""
    leaving = legs_from(segments)
    legs = [(i, ahead) for i in range(len(segments)) for ahead in (True, False)]
    legs = [(i, ahead) for i, ahead in legs if ahead or segments[i].way.lanes_back or not lawful]
    ends = {(i, ahead): (segments[i].start, segments[i].end)[:: 1 if ahead else -1] for i, ahead in legs}
    angles = {leg: np.angle(np.diff(_points(segments, leg), axis=0) @ (1, 1j)) for leg in legs}
    # Of the two directions of a two-way circuit, the one in which it is drawn wins.
    worth = {
        (i, ahead): segments[i].length_m
        * (0.1 if segments[i].way.rank == _SERVICE_RANK else 1.0 if ahead else 0.99)
        for i, ahead in legs
    }

    def follows(leg: Leg, before: Leg) -> bool:
        if leg not in ends or leg[0] == before[0]:
            return False
        turn = math.remainder(angles[leg][0] - angles[before][-1], math.tau)
        return len(leaving[ends[leg][0]]) == 2 or abs(turn) < _SHARPEST_RAD

    best: tuple[bool, float, list[Leg]] = (False, 0.0, [])
    stack = [([leg], {ends[leg][0]}, worth[leg]) for leg in sorted(legs, key=worth.__getitem__)]
    for _ in range(_MOST_STEPS):
        if not stack:
            break
        route, passed, total = stack.pop()
        node = ends[route[-1]][1]
        closed = node == ends[route[0]][0] and total >= _SHORTEST_M and follows(route[0], route[-1])
        if (closed, total) > best[:2]:
            best = (closed, total, route)
        for leg in () if node in passed else leaving[node]:
            if follows(leg, route[-1]):
                stack.append(([*route, leg], passed | {node}, total + worth[leg]))
    return best[0], best[2]
