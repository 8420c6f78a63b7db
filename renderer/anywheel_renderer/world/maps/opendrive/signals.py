"""Puts a file's lights, signs and crossings on the roads of the network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np

from anywheel_renderer.world.maps.opendrive.stretches import Strand, Stretch
from anywheel_renderer.world.network.parts import Crossing, Signal, SignalKind
from anywheel_renderer.world.network.road_network import RoadNetwork

_SAME_M = 12.0  # a file has a signal for each pole, and we have one for each stop line or crossing
_CROSSING_M = 2.5  # from a crossing's middle to the end of its road


def add_signals(network: RoadNetwork, stretches: Sequence[Stretch], lanes: Mapping[Strand, int]) -> None:
    """What stands on a connecting road counts as at the end of the road before it."""
    before = {onward: strand for strand in lanes for onward in strand.onward}
    places: dict[tuple[str, int, bool], list[float]] = defaultdict(list)
    for stretch in stretches:
        first, last = (
            stretch.section is stretch.road.sections[0],
            stretch.section is stretch.road.sections[-1],
        )
        for sign in stretch.road.signs:
            within = (first or sign.s >= stretch.s[0]) and (last or sign.s < stretch.s[-1])
            strands = [
                before.get(strand) if stretch.is_passage else strand
                for strand in stretch.strands.values()
                if within
                and (sign.kind == "crossing" or stretch.road.runs_along(strand.number) == sign.along)
            ]
            if sign.kind != "limit" and (strand := next(filter(None, strands), None)):
                lane = network.lanes[lanes[strand]]
                row = np.abs(strand.rows[:, 4] - sign.s).argmin() if strand.stretch is stretch else -1
                s = network.roads[lane.road].stations[:: 1 if lane.forward else -1][row]
                places[sign.kind, lane.road, lane.forward or sign.kind == "crossing"].append(float(s))
    for (kind, road, forward), stations in places.items():
        ordered = np.sort(stations)
        for group in np.split(ordered, np.flatnonzero(np.diff(ordered) > _SAME_M) + 1):
            if kind == "crossing":
                s = np.clip(group.mean(), _CROSSING_M, network.roads[road].length - _CROSSING_M)
                network.crossings.append(Crossing(road, float(s)))
            else:
                network.signals.append(
                    Signal(cast(SignalKind, kind), road, float(group[forward - 1]), forward)
                )
