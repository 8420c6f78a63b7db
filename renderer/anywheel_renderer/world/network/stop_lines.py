"""Where cars wait: at lights, at signs, and wherever a road gives way to all others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from anywheel_renderer.world.network.corridors import Leg
from anywheel_renderer.world.network.parts import Junction, SignalKind
from anywheel_renderer.world.network.priority import ONCOMING_RAD
from anywheel_renderer.world.network.road_network import RoadNetwork

ZEBRA_M = 3.0
"""How far a crossing reaches along its road."""
BEFORE_CROSSING_M = 3.3
"""From a stop line to the middle of the crossing behind it."""


@dataclass(frozen=True, slots=True)
class StopLine:
    """Across all the lanes of one direction of a road. It lies between their two ends."""

    road: int
    forward: bool
    s_m: float
    kind: SignalKind
    signed: bool = True
    """Without lights or a sign, it is only paint."""


def give_way_lines(network: RoadNetwork, lit: set[int]) -> Iterator[StopLine]:
    """At the junctions whose nodes are not `lit`. They lie at the ends of the lanes."""
    signs: dict[Leg, SignalKind] = {}
    for signal in network.signals:
        if signal.kind == "lights":
            continue
        lane = network.lanes_of(signal.road, signal.forward)[0]
        if signal.junction is None:
            low, high = sorted((network.lanes[lane].start_m, network.lanes[lane].end_m))
            yield StopLine(signal.road, signal.forward, min(max(signal.s_m, low), high), signal.kind)
            continue
        while network.junction_ahead(lane) is not network.junctions[signal.junction]:
            lane = network.lanes[lane].successors[0]
        signs[network.lanes[lane].road, network.lanes[lane].forward] = signal.kind
    for junction in network.junctions:
        if len(junction.roads) > 2 and junction.node not in lit:
            goes_before = _precedence(network, junction)
            for leg in goes_before:
                if leg in signs or _is_minor(leg, goes_before):
                    end_m = network.lanes[network.lanes_of(*leg)[0]].end_m
                    yield StopLine(*leg, end_m, signs.get(leg, "give_way"), signed=leg in signs)


def _precedence(network: RoadNetwork, junction: Junction) -> dict[Leg, set[Leg]]:
    """For each way in, the others from which some stream waits for one of its own.

    Ways that face each other are left out, since on a main road too a turn waits for oncoming cars.
    """
    legs = [
        (network.lanes[way.source].road, network.lanes[way.source].forward) for way in junction.connections
    ]
    goes_before: dict[Leg, set[Leg]] = {leg: set() for leg in legs}
    yaws = {leg: network.roads[leg[0]].headings[-leg[1]] + math.pi * leg[1] for leg in legs}
    for leg, way in zip(legs, junction.connections, strict=True):
        for i in way.yields_to:
            facing = math.cos(yaws[leg] - yaws[legs[i]]) < -math.cos(ONCOMING_RAD)
            if way.has_room and junction.connections[i].has_room and legs[i] != leg and not facing:
                goes_before[legs[i]].add(leg)
    return goes_before


def _is_minor(leg: Leg, goes_before: dict[Leg, set[Leg]]) -> bool:
    """It waits for a way in that waits for none, and so does every way that waits for it."""
    waiting = set().union(*goes_before.values())
    below_main = set().union(*(after for other, after in goes_before.items() if other not in waiting))
    return leg in below_main and goes_before[leg] <= below_main
