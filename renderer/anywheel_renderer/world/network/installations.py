"""Which lights work together, and which of their streams must never go at once.

A map draws a large junction as several nodes, with lights before some of them and more at its crossings.
All of that is one installation, with a stop line at each way in and none inside.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from anywheel_renderer.world.network.corridors import Corridor, Leg, find_corridors
from anywheel_renderer.world.network.priority import GUARD_M
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.stop_lines import BEFORE_CROSSING_M, ZEBRA_M, StopLine

_JOINED_M = 36.0  # between junctions that are nearer than this, a car has no room to wait
_INSIDE_M = 55.0
_WIDEST_M = 90.0
_RING_ARMS = 12
_CROSSING_M = 24.0  # from a junction or a lone light to a crossing of its own


@dataclass
class Entry:
    """A way into an installation, and all that its cars may pass over before they are out."""

    line: StopLine
    connections: list[tuple[int, int]] = field(default_factory=list)
    """The first that they take: each a node, and an index in its junction's connections."""
    reached: set[tuple[int, int]] = field(default_factory=set)
    """All that they may take."""
    crossings: set[int] = field(default_factory=set)


@dataclass
class Installation:
    entries: list[Entry]
    crossings: list[int]
    span_m: float
    """About how far a car goes from a stop line until it is clear."""
    nodes: list[int] = field(default_factory=list)
    """Lights at a lone crossing have none."""
    conflicts: set[tuple[int, int]] = field(default_factory=set)
    """Pairs of entries, by their indices."""


def find_installations(network: RoadNetwork) -> list[Installation]:
    if not any(signal.kind == "lights" for signal in network.signals):
        return []
    survey = _Survey(network)
    at_junctions = [survey.at_junctions(nodes) for nodes in survey.clusters()]
    return [found for found in (*at_junctions, *survey.lone()) if found.entries]


class _Survey:
    def __init__(self, network: RoadNetwork) -> None:
        self._network, self._corridors = network, find_corridors(network)
        self._crossings: dict[Corridor, dict[int, float]] = defaultdict(dict)
        """The places of those that no installation has taken yet."""
        self._lights: dict[Corridor, list[tuple[float, bool]]] = defaultdict(list)
        """Likewise, with whether each is for the onward traffic."""
        for i, crossing in enumerate(network.crossings):
            corridor = self._corridors[crossing.road]
            self._crossings[corridor][i] = corridor.place(crossing.road, crossing.s_m)
        for signal in network.signals:
            if signal.kind == "lights":
                corridor = self._corridors[signal.road]
                onward = corridor.is_onward(signal.road, signal.forward)
                self._lights[corridor].append((corridor.place(signal.road, signal.s_m), onward))
        self._lit: set[int] = set()

    def clusters(self) -> list[list[int]]:
        """The nodes of each group of junctions that share their lights."""
        junctions = self._network.junction_at
        rings = [it for it in dict.fromkeys(self._corridors) if self._is_on_ring(it)]
        short = [it for it in dict.fromkeys(self._corridors) if it.nodes and it.length_m < _JOINED_M]
        lit = {node for node, junction in junctions.items() if junction.has_lights}
        for ring in rings * len(rings[:_RING_ARMS]):  # cars that wait on a roundabout would lock it
            if lit.intersection(ring.nodes) or self._lights.get(ring):
                lit.update(ring.nodes)
        beside: dict[int, set[int]] = defaultdict(set)
        for corridor in short:
            for node, other in (corridor.nodes, corridor.nodes[::-1]):
                beside[node] |= {other} & lit
        self._lit = lit | {node for node, others in beside.items() if len(others) > 1}
        cluster_of = {node: [node] for node in sorted(self._lit)}
        for corridor in [*rings, *sorted(short, key=lambda it: it.length_m)]:
            a, b = (cluster_of.get(node) for node in corridor.nodes)
            if a and b and a is not b and self._width_m(a + b) < _WIDEST_M:
                a += b
                cluster_of |= dict.fromkeys(b, a)
        return [nodes for node, nodes in cluster_of.items() if node == nodes[0]]

    def _is_on_ring(self, corridor: Corridor) -> bool:
        on_roundabout = all(self._network.roads[road].roundabout for road, _ in corridor.legs)
        return on_roundabout and bool(corridor.nodes) and corridor.length_m < _INSIDE_M

    def at_junctions(self, nodes: list[int]) -> Installation:
        roads = (road for node in nodes for road in self._network.junction_at[node].roads)
        corridors = list(dict.fromkeys(self._corridors[road] for road in roads))
        inner = [it for it in corridors if set(it.nodes) <= set(nodes) and it.length_m < _INSIDE_M]
        owned = {(it, end): set(self._crossings[it]) for it in inner for end in (False, True)}
        for corridor in inner:
            self._lights[corridor], self._crossings[corridor] = [], {}
        ways_in, reach_m = [], 0.0
        for corridor, end in ((it, end) for it in corridors if it not in inner for end in (False, True)):
            if corridor.nodes[end] in nodes:
                owned[corridor, end], back_m = self._take_arm(corridor, end)
                place_m = corridor.length_m - back_m if end else back_m
                if self._network.lanes_of(*corridor.last_leg(end)) and (
                    line := _line(corridor, place_m, end)
                ):
                    ways_in.append((corridor, end, Entry(line)))
                    reach_m = max(reach_m, back_m)
        for corridor, end, entry in ways_in:
            entry.crossings |= owned[corridor, end]
            self._trace(entry, corridor.last_leg(end), inner, owned)
        entries = [entry for _, _, entry in ways_in]
        crossings = sorted(set().union(*owned.values()))
        for entry in entries:
            entry.crossings |= {i for i in crossings if i in entry.crossings or self._cuts_across(entry, i)}
        pairs = combinations(range(len(entries)), 2)
        meet = self._meet_on_ring if any(map(self._is_on_ring, inner)) else self._meet
        conflicts = {(i, j) for i, j in pairs if meet(entries[i], entries[j])}
        return Installation(entries, crossings, self._width_m(nodes) + reach_m + 10.0, nodes, conflicts)

    def lone(self) -> Iterator[Installation]:
        """The lights that no junction took, with the crossings beside them."""
        for corridor, lights in self._lights.items():
            places = sorted(place_m for place_m, _ in lights)
            while places:
                near = [place_m for place_m in places if place_m < places[0] + _CROSSING_M]
                places = places[len(near) :]
                free, middle_m = self._crossings[corridor], (near[0] + near[-1]) / 2
                taken = {i: free.pop(i) for i in list(free) if abs(free[i] - middle_m) < _CROSSING_M / 2}
                near += [m + side * BEFORE_CROSSING_M for m in taken.values() for side in (-1, 1)]
                lines = _line(corridor, min(near), True), _line(corridor, max(near), False)
                entries = [Entry(line, crossings=set(taken)) for line in lines if line]
                yield Installation(entries, list(taken), max(near) - min(near) + 5.0)

    def _take_arm(self, corridor: Corridor, end: bool) -> tuple[set[int], float]:
        """The crossings that belong to the junction at one end, and how far back from it cars wait."""

        def back(place_m: float) -> float:
            return corridor.length_m - place_m if end else place_m

        share_m = corridor.length_m / 2 if corridor.nodes[not end] in self._lit else math.inf
        free, lights = self._crossings[corridor], self._lights[corridor]
        own = [(m, onward) for m, onward in lights if back(m) <= (GUARD_M if onward == end else _CROSSING_M)]
        self._lights[corridor] = [light for light in lights if light not in own]
        mapped_m = max((back(m) for m, onward in own if onward == end and back(m) < share_m), default=0.0)
        reach_m = min(max(_CROSSING_M, mapped_m + 1.0), share_m)
        taken = {i: back(free.pop(i)) for i in list(free) if back(free[i]) <= reach_m}
        return set(taken), max([mapped_m, *(back_m + BEFORE_CROSSING_M for back_m in taken.values())])

    def _trace(
        self, entry: Entry, first: Leg, inner: list[Corridor], owned: dict[tuple[Corridor, bool], set[int]]
    ) -> None:
        """Follow its cars by every way through. They may change lanes inside."""
        network, legs = self._network, [first]
        for leg in legs:
            junction = network.junction_at[network.roads[leg[0]].nodes[leg[1]]]
            for i, way in enumerate(junction.connections):
                if way.source not in network.lanes_of(*leg):
                    continue
                if leg == first:
                    entry.connections.append((junction.node, i))
                if way.has_room:
                    target = network.lanes[way.target]
                    corridor = self._corridors[target.road]
                    onward = corridor.is_onward(target.road, target.forward)
                    entry.reached.add((junction.node, i))
                    entry.crossings |= owned[corridor, not onward]
                    if corridor in inner and corridor.last_leg(onward) not in legs:
                        legs.append(corridor.last_leg(onward))

    def _cuts_across(self, entry: Entry, index: int) -> bool:
        """Whether its cars pass over a crossing that lies in a junction, though they take other roads."""
        network, crossing = self._network, self._network.crossings[index]
        road, lane = network.roads[crossing.road], network.lanes[network.lanes_of(crossing.road, True)[0]]
        if lane.start_m < crossing.s_m < lane.end_m:
            return False
        middle, along = complex(*road.to_world(crossing.s_m)[:2]), cmath.exp(1j * road.heading(crossing.s_m))
        for node, i in entry.reached:
            if node in road.nodes:
                points = network.connection_line(network.junction_at[node].connections[i]).points
                local = (points[:, 0] + 1j * points[:, 1] - middle) / along
                if ((abs(local.real) < ZEBRA_M / 2) & (abs(local.imag) < road.width(crossing.s_m) / 2)).any():
                    return True
        return False

    def _meet(self, a: Entry, b: Entry) -> bool:
        """Whether their streams cross or join."""
        junctions = self._network.junction_at
        return bool(a.reached & b.reached) or any(
            (node, other) in second.reached
            for first, second in ((a, b), (b, a))
            for node, i in first.reached
            for other in junctions[node].connections[i].yields_to
        )

    def _meet_on_ring(self, a: Entry, b: Entry) -> bool:
        """On a roundabout all streams run the same way, so only ways in that lie close take turns."""
        places = (
            self._network.junction_at[node].centre for node, _ in (a.connections[:1] + b.connections[:1])
        )
        return self._meet(a, b) and math.dist(*places) < _JOINED_M

    def _width_m(self, nodes: list[int]) -> float:
        centres = [self._network.junction_at[node].centre for node in nodes]
        return max(math.dist(a, b) for a in centres for b in centres)


def _line(corridor: Corridor, place_m: float, onward: bool) -> StopLine | None:
    found = corridor.waiting_place(place_m, onward)
    return StopLine(*found[0], found[1], "lights") if found else None
