"""Chooses the tour's way through the lanes: main streets first, and each as seldom as it can."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from anywheel_renderer.world.maps.town.tour_lanes import Lane

Turns = dict[int, dict[int, float]]
"""From each lane, the lanes that a car can go on to, and what the turn costs in metres."""

_LENGTH_M = 6000.0
_HORIZON_M = 900.0  # how far each stage looks for streets that it has not seen
_SETTING_OUT_M = 200.0  # added to the cost of each stage, so that long ones are preferred
_APPEAL = (0.8, 1.0, 1.0, 0.9, 0.6, 0.1)  # by rank


def best_circuit(lanes: Sequence[Lane], turns: Turns) -> set[int]:
    """The best set of lanes in which each can be reached from every other (Kosaraju's method)."""
    into: Turns = {i: {} for i in turns}
    for i, onward in turns.items():
        for j in onward:
            into[j][i] = 0.0
    seen: set[int] = set()
    order = [j for i in turns for j in _depth_first(i, turns, seen)]
    seen.clear()
    groups = [set(_depth_first(i, into, seen)) for i in reversed(order)]
    loops = [group for group in groups if any(j in group for i in group for j in turns[i])]
    return max(loops, key=lambda group: sum(_worth(lanes[i]) for i in group), default=set())


def _depth_first(first: int, turns: Turns, seen: set[int]) -> Iterator[int]:
    stack = [] if first in seen else [(first, iter(turns[first]))]
    seen.add(first)
    while stack:
        j = next((j for j in stack[-1][1] if j not in seen), None)
        if j is None:
            yield stack.pop()[0]
        else:
            seen.add(j)
            stack.append((j, iter(turns[j])))


def _worth(lane: Lane) -> float:
    return lane.length_m * _APPEAL[lane.rank]


def walk(lanes: Sequence[Lane], turns: Turns, circuit: set[int], first: int) -> list[int]:
    """Lanes in driving order. The last leads to the first."""
    route = [first]
    while (length_m := sum(lanes[i].length_m for i in route)) < _LENGTH_M:
        visits = Counter(route)
        best, stage = 0.0, list[int]()
        for path, cost, gain in _paths(lanes, turns, circuit, route[-1], visits):
            if stage and cost > _HORIZON_M:
                break
            dull = lanes[path[-1]].rank == len(_APPEAL) - 1 and length_m > _LENGTH_M / 6
            if not visits[path[-1]] and not dull and gain / (cost + _SETTING_OUT_M) > best:
                best, stage = gain / (cost + _SETTING_OUT_M), path
        if not stage:
            break
        route += stage
    home = (
        path for path, _, _ in _paths(lanes, turns, circuit, route[-1], Counter(route)) if path[-1] == first
    )
    return route + next(home)[:-1]


def _paths(
    lanes: Sequence[Lane], turns: Turns, circuit: set[int], origin: int, visits: Counter[int]
) -> Iterator[tuple[list[int], float, float]]:
    """The cheapest path to each lane, nearest first, with its cost and the worth of what is new on it."""
    queue: list[tuple[float, int, float, list[int]]] = [(0.0, origin, 0.0, [])]
    cheapest: dict[int, float] = {}
    while queue:
        cost, i, gain, path = heapq.heappop(queue)
        if path:
            if cost > cheapest[i]:
                continue
            yield path, cost, gain
        for j, turn_m in turns[i].items():
            lane = lanes[j]
            total = cost + turn_m + lane.length_m * (1 + visits[j]) / math.sqrt(_APPEAL[lane.rank])
            if j in circuit and total < cheapest.get(j, math.inf):
                cheapest[j] = total
                met = lane.opposite is not None and (lane.opposite == i or visits[lane.opposite])
                fresh = 0.0 if visits[j] else 0.3 if met else 1.0
                heapq.heappush(queue, (total, j, gain + fresh * _worth(lane), [*path, j]))
