"""How streets join: where ways are split, which streets run on into which, and what hangs together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.town_map import Way

Leg = tuple[int, bool]
"""A segment's index, and whether it is taken from its start to its end."""


@dataclass
class Segment:
    """A way from one junction or end to the next, on the flat."""

    way: Way
    start: int
    end: int
    points: Array
    nodes: Sequence[int] = ()

    @property
    def length_m(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def level(self) -> int:
        """The map's layer. Mappers often leave it off bridges and tunnels."""
        layer, structure = self.way.layer, self.way.structure
        return {"bridge": max(layer, 1), "tunnel": min(layer, -1)}.get(structure, layer)


def split_ways(ways: Sequence[Way]) -> list[Segment]:
    """No segment ends where it starts, and a stretch that is mapped twice is kept once."""
    uses = Counter(node for way in ways for node in way.nodes)
    segments: dict[tuple[int, ...], Segment] = {}
    for way in sorted(ways, key=lambda way: way.rank):
        last = len(way.nodes) - 1
        cuts = [i for i, node in enumerate(way.nodes) if uses[node] > 1 or i in (0, last)]
        cuts += [(a + b) // 2 for a, b in pairwise(cuts) if way.nodes[a] == way.nodes[b]]
        for a, b in pairwise(sorted(set(cuts))):
            nodes = tuple(way.nodes[a : b + 1])
            segment = Segment(way, nodes[0], nodes[-1], np.array(way.points[a : b + 1], dtype=float), nodes)
            if segment.start != segment.end and segment.length_m > 0.0:
                segments.setdefault(min(nodes, nodes[::-1]), segment)
    return list(segments.values())


def legs_from(segments: Sequence[Segment]) -> dict[int, list[Leg]]:
    """For each node, the legs that leave it, whatever the one-way rules."""
    legs: dict[int, list[Leg]] = defaultdict(list)
    for i, segment in enumerate(segments):
        legs[segment.start].append((i, True))
        legs[segment.end].append((i, False))
    return legs


def chains(count: int, joints: Iterable[Sequence[Leg]]) -> list[list[Leg]]:
    """String segments together. A joint is two legs that leave one node, and that run on into each other."""
    partner: dict[Leg, Leg] = {}
    for a, b in joints:
        partner[a], partner[b] = b, a
    ends = [(i, ahead) for ahead in (True, False) for i in range(count) if (i, ahead) not in partner]
    taken: set[int] = set()
    found = []
    for first in [*ends, *((i, True) for i in range(count))]:  # what has no end is a ring
        chain = []
        leg: Leg | None = first
        while leg is not None and leg[0] not in taken:
            taken.add(leg[0])
            chain.append(leg)
            leg = partner.get((leg[0], not leg[1]))
        if chain:
            found.append(chain)
    return found


def components(count: int, a: Array, b: Array) -> Array:
    """Label each of `count` things with the lowest index that the links from `a` to `b` join it to.

    This is for the many thousands of points along streets, which would take networkx too long.
    """
    labels = np.arange(count)
    while (apart := labels[a] != labels[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(labels, np.maximum(labels[a], labels[b]), np.minimum(labels[a], labels[b]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def parts(segments: Sequence[Segment], sort: Callable[[Segment], object] = lambda segment: None) -> Array:
    """Label the segments that hang together, and are of one sort."""
    graph = nx.Graph()
    ends = [((each.start, sort(each)), (each.end, sort(each))) for each in segments]
    graph.add_edges_from(ends)
    labels = {end: k for k, part in enumerate(nx.connected_components(graph)) for end in part}
    return np.array([labels[start] for start, _ in ends], dtype=int)


def without_blind_tunnels(segments: Sequence[Segment]) -> list[Segment]:
    """Leave out tunnels that lead nowhere, such as those into car parks, or that cannot be reached."""
    # With its dead ends peeled off, a graph is its 2-core. A tunnel's mouth is tied to a ring, and so stays.
    graph = nx.cycle_graph(["a", "b", "c"])
    for i, segment in enumerate(segments):
        if segment.way.structure == "tunnel":
            nx.add_path(graph, (segment.start, (i,), segment.end))
    for node in {
        node for each in segments if each.way.structure != "tunnel" for node in (each.start, each.end)
    }:
        graph.add_edges_from([(node, "a"), (node, "b")] if node in graph else [])
    through = nx.k_core(graph, 2)
    labels = parts(segments).tolist()
    lit = {
        label for label, segment in zip(labels, segments, strict=True) if segment.way.structure != "tunnel"
    }
    return [
        segment
        for i, segment in enumerate(segments)
        if (segment.way.structure != "tunnel" or (i,) in through) and labels[i] in lit
    ]
