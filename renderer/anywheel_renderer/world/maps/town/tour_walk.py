"""Chooses the tour's way through a town: main streets first, and each as seldom as it can."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import networkx as nx

from anywheel_renderer.world.maps.town.links import TownLink

_LENGTH_M = 6000.0
_HORIZON_M = 900.0  # how far each stage looks for streets that it has not seen
_SETTING_OUT_M = 200.0  # added to the cost of each stage, so that long ones are preferred
_APPEAL = (0.8, 1.0, 1.0, 0.9, 0.6, 0.1)  # by rank


def best_circuit(links: Sequence[TownLink], turns: nx.DiGraph) -> set[int]:
    """The best set of links in which each can be reached from every other."""
    groups = nx.strongly_connected_components(turns)
    loops = [group for group in groups if len(group) > 1 or turns.has_edge(min(group), min(group))]
    return max(loops, key=lambda group: sum(_worth(links[i]) for i in group), default=set())


def _worth(link: TownLink) -> float:
    return link.length_m * _APPEAL[link.rank]


def walk(links: Sequence[TownLink], turns: nx.DiGraph, circuit: set[int], first: int) -> list[int]:
    """Links in driving order. The last leads to the first."""
    route, visits = [first], Counter([first])
    efforts = {i: links[i].length_m / math.sqrt(_APPEAL[links[i].rank]) for i in circuit}

    def cost_m(_: int, j: int, turn: dict[str, float]) -> float | None:
        return turn["cost_m"] + efforts[j] * (1 + visits.get(j, 0)) if j in efforts else None

    def stages(horizon_m: float | None) -> Iterator[tuple[float, list[int]]]:
        """The cheapest paths to new links, nearest first, each with its worth for its cost."""
        costs, paths = nx.single_source_dijkstra(turns, route[-1], cutoff=horizon_m, weight=cost_m)
        gains = {route[-1]: 0.0}
        for j, total_m in list(costs.items())[1:]:
            i, link = paths[j][-2], links[j]
            met = link.opposite is not None and (link.opposite == i or link.opposite in visits)
            gains[j] = gains[i] + (0.0 if j in visits else 0.3 if met else 1.0) * _worth(link)
            if j not in visits and not (link.rank == len(_APPEAL) - 1 and length_m > _LENGTH_M / 6):
                yield gains[j] / (total_m + _SETTING_OUT_M), paths[j][1:]

    while (length_m := sum(links[i].length_m for i in route)) < _LENGTH_M:
        stage = max(stages(_HORIZON_M), key=lambda each: each[0], default=None) or next(stages(None), None)
        if not stage:
            break
        route += stage[1]
        visits.update(stage[1])
    if route[-1] == first:
        route.append(min(circuit.intersection(turns[first])))
    return [*route[:-1], *nx.dijkstra_path(turns, route[-1], first, cost_m)[:-1]]
