"""Which way each vehicle takes. The traffic wanders near the players; the autopilot follows the route."""

import math
import random
from typing import NamedTuple

import numpy as np

from anywheel_renderer.drive.traffic.queues import Queues
from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.geometry.arrays import Array

_BY_RANK = (3.0, 3.0, 2.5, 2.0, 1.0, 0.15)  # how readily a car takes a road
_TURNING, _DRIFTING, _BACK = 0.6, 0.2, 0.05
_LEAVING = (0.35, 0.01)  # the map: freely where few streets lead on for ever, and seldom where most do
_AGAIN = 0.01  # round the same roundabout or block
_PULL_M = 45.0  # a way that ends this much further from the players is taken e times less often
_NEAR_M = 70.0  # within this of them, it makes no difference
_QUEUE = 1.5  # a way with this many more vehicles standing ahead is taken e times less often


class _Exit(NamedTuple):
    way: int
    appeal: float
    end: complex
    """Of the lane that it leads to."""


class Router:
    def __init__(self, streets: Streets, chance: random.Random) -> None:
        self._streets, self._chance = streets, chance
        self._first: list[int] = streets.cells.first.tolist()
        lengths = np.diff(streets.cells.first)
        self._leaving = _LEAVING[bool(lengths[streets.endless].sum() > 0.75 * lengths[streets.open].sum())]
        self.players: list[complex] = []
        self.queues = Queues(streets)
        self._tour = streets.world.route.path
        self._toured: dict[int, int] = {}
        """By row, where in the route a guest's path has come to."""
        self._choices: dict[int, list[_Exit]] = {}

    def path(self, row: int, cell: int, count: int, allowed: Array, touring: bool) -> Array:
        """So many cells, beginning with this one."""
        streets, first = self._streets, self._first
        cells: list[int] = []
        way = None if cell == streets.nowhere else int(streets.cells.way[cell])
        passed: set[complex] = set()
        while way is not None:
            cells += range(cell, min(first[way + 1], cell + count - len(cells)))
            if len(cells) == count:
                break
            passed.add(complex(*streets.ways[way].points[-1, :2]))
            way = self._onward(row, way, allowed, touring, passed)
            cell = first[way or 0]
        return np.array(cells + [streets.nowhere] * (count - len(cells)))

    def strays(self, row: int, way: int) -> bool:
        """Whether a guest in this lane cannot take the route's next turn."""
        return not any(
            self._on_route(row, way, it) for it, _, _ in self._exits(way, self._streets.for_guests)
        )

    def _onward(self, row: int, way: int, allowed: Array, touring: bool, passed: set[complex]) -> int | None:
        exits = self._exits(way, allowed)
        if touring and self._streets.ways[way].source is None:
            exits = self._toward_route(row, way, exits)
        if len(exits) < 2:
            return exits[0].way if exits else None
        gaps_m = [max(min((abs(end - it) for it in self.players), default=0), _NEAR_M) for _, _, end in exits]
        pulls = [max(math.exp((min(gaps_m) - gap_m) / _PULL_M), 0.1) for gap_m in gaps_m]
        queues = [float(self.queues.ahead[it.way]) for it in exits]
        weights = [
            it.appeal
            * pull
            * (_AGAIN if it.end in passed else 1.0)
            * math.exp((min(queues) - queue) / _QUEUE)
            for it, pull, queue in zip(exits, pulls, queues, strict=True)
        ]
        return self._chance.choices(exits, weights)[0].way

    def _exits(self, way: int, allowed: Array) -> list[_Exit]:
        if way not in self._choices:
            ways = self._streets.ways
            self._choices[way] = [
                _Exit(it, 1.0, 0j)
                if ways[it].source is None
                else _Exit(it, self._appeal(it), complex(*ways[ways[it].exits[0]].points[-1, :2]))
                for it in ways[way].exits
            ]
        return [it for it in self._choices[way] if allowed[it.way]]

    def _appeal(self, number: int) -> float:
        streets = self._streets
        way, lanes = streets.ways[number], streets.network.lanes
        source, target = lanes[way.source or 0], lanes[way.lanes[-1]]
        appeal = _BY_RANK[streets.network.roads[target.road].rank]
        appeal *= _TURNING if streets.indicator[self._first[number]] else 1.0
        appeal *= 1.0 if way.lanes[-1] - target.kerbside == (way.source or 0) - source.kerbside else _DRIFTING
        appeal *= 1.0 if streets.endless[number] else self._leaving
        first, last = streets.direction[[self._first[number], self._first[number + 1] - 1]]
        return appeal * (_BACK if (last / first).real < -0.7 else 1.0)

    def _toward_route(self, row: int, way: int, exits: list[_Exit]) -> list[_Exit]:
        """Those that keep to the route, and of them those that lead to the lane for its next turn."""
        self._toured[row] = self._place(row, way) or 0
        keeping = [it for it in exits if self._on_route(row, way, it.way)]
        ways = self._streets.ways
        ready = [
            it for it in keeping if ways[it.way].source is None or not self.strays(row, ways[it.way].exits[0])
        ]
        return [max(ready or keeping, key=lambda it: it.appeal)] if keeping else exits

    def _place(self, row: int, way: int) -> int | None:
        """The route may take a lane twice. This is the next time."""
        lane = self._streets.network.lanes[self._streets.ways[way].lanes[-1]].kerbside
        places = [i for i, it in enumerate(self._tour) if it == lane]
        return min(places, key=lambda i: (i - self._toured.get(row, 0)) % len(self._tour), default=None)

    def _on_route(self, row: int, way: int, onward: int) -> bool:
        lanes, ways, tour = self._streets.network.lanes, self._streets.ways, self._tour
        taken = [lanes[it].kerbside for it in ways[onward].lanes]
        place = self._place(row, way)
        if place is None:
            at = lanes[ways[way].lanes[0]].kerbside
            return all(lanes[a].towards_route in (b, None) for a, b in zip([at, *taken], taken, strict=False))
        return taken == [tour[(place + 1 + i) % len(tour)] for i in range(len(taken))]
