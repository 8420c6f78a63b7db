"""Finds the circuit among a map's raceways, and tells whether the map is of that or of a town."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.street_graph import Leg, Segment, legs_from, split_ways
from anywheel_renderer.world.maps.town.town_map import TownMap, Way
from anywheel_renderer.world.maps.track.lines import stations_of
from anywheel_renderer.world.road import SERVICE_RANK

_SHORTEST_M = 150.0
_SHARPEST_RAD = math.radians(110)
"""Where layouts meet at a sharper angle, no lap goes from the one to the other."""
_MOST_ROUTES = 20_000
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
        streets_m = sum(stations_of(way.points)[-1] for way in town.ways if way.rank < SERVICE_RANK)
        map_m = np.ptp(np.reshape(town.bounds, (2, 2)), axis=0).max()
        fills_the_map = self.closed and np.ptp(self.line[:, :2], axis=0).max() >= _SHARE_OF_MAP * map_m
        return fills_the_map or self.length_m >= (_SHARE_OF_STREETS if self.closed else 1.0) * streets_m


def find_raceway(ways: Sequence[Way]) -> Raceway | None:
    """The longest lap that keeps out of the pit lane, or else the longest open stretch."""
    if not (segments := split_ways(ways)):
        return None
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
        * (0.1 if segments[i].way.rank == SERVICE_RANK else 1.0 if ahead else 0.99)
        for i, ahead in legs
    }

    def is_drivable(route: list[Leg], closed: bool) -> bool:
        return all(
            before[0] != leg[0]
            and (
                len(leaving[ends[leg][0]]) == 2
                or abs(math.remainder(angles[leg][0] - angles[before][-1], math.tau)) < _SHARPEST_RAD
            )
            for before, leg in nx.utils.pairwise(route, cyclic=closed)
        )

    def total(route: list[Leg]) -> float:
        return sum(worth[leg] for leg in route)

    def best(paths: Iterable[list[Any]], closed: bool) -> list[Leg]:
        routes = ([step for step in path if step in ends] for path in islice(paths, _MOST_ROUTES))
        return max((route for route in routes if is_drivable(route, closed)), key=total, default=[])

    graph = nx.DiGraph()  # each leg stands between its two nodes, since two legs may join the same pair
    for leg in legs:
        nx.add_path(graph, (ends[leg][0], leg, ends[leg][1]))
    lap = best(nx.simple_cycles(graph), closed=True)
    if total(lap) >= _SHORTEST_M:
        first = lap.index(max(lap, key=worth.__getitem__))
        return True, lap[first:] + lap[:first]
    graph.add_edges_from(("anywhere", node) for node in sorted(leaving, key=lambda node: len(leaving[node])))
    return False, best(nx.all_simple_paths(graph, "anywhere", legs), closed=False)
