"""What every traffic light shows, as a function of the time alone.

Each way into a junction has one light for all its turns, and has green only together with streams that
it neither crosses nor joins. People have green only while no stream passes over their crossing.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.installations import Installation, find_installations
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.stop_lines import StopLine, give_way_lines

AMBER_S = 3.0
CROSSING_MPS = 1.5
"""Whoever steps out as the green ends is across in time at this pace."""
_GREEN_S, _SERVICE_GREEN_S, _SHORTEST_GREEN_S = 11.0, 5.0, 5.0
_LONE_GREEN_S, _WALK_S = 28.0, 4.0
_CYCLE_S = 64.0  # greens are shortened to keep a cycle within this
_CLEARING_MPS, _ALL_RED_S = 14.0, (1.5, 5.0)
_STAGGER = 0.381966  # of a cycle, from one installation to the next


class Aspect(IntEnum):
    DARK = 0
    """There is no light."""
    GREEN = 1
    AMBER = 2
    RED = 3


class Lights(NamedTuple):
    """An `Aspect` for each of the plan's lines, and for each of the network's connections and crossings."""

    lines: Array
    connections: Array
    """Those inside a junction of several nodes are dark: a car that has passed its line drives on."""
    crossings: Array
    """For people: green or red."""


@dataclass(eq=False)
class _Group:
    """Lights that show the same: those of one way in, or of one crossing."""

    green_s: float
    """The least that it wants."""
    clear_s: float
    """From the end of its green until a rival's may begin."""
    amber_s: float = 0.0
    rivals: list["_Group"] = field(default_factory=list)


class SignalPlan:
    def __init__(self, network: RoadNetwork) -> None:
        self.installations = find_installations(network)
        entries = [entry for found in self.installations for entry in found.entries]
        lit = {node for found in self.installations for node in found.nodes}
        self.lines: list[StopLine] = [*(entry.line for entry in entries), *give_way_lines(network, lit)]
        """Those with lights come first."""

        counts = accumulate((len(junction.connections) for junction in network.junctions), initial=0)
        firsts = dict(zip([*network.junction_at, None], counts, strict=True))
        # Each of these holds a row of the timings. The last row is for what has no light.
        self._lines = np.full(len(self.lines), -1)
        self._connections = np.full(firsts[None], -1)
        self._crossings = np.full(len(network.crossings), -1)
        timings: list[tuple[float, float, float, float]] = []
        line = 0
        for number, found in enumerate(self.installations):
            for row, entry in enumerate(found.entries, len(timings)):
                self._lines[line], line = row, line + 1
                self._connections[[firsts[node] + i for node, i in entry.connections]] = row
            self._crossings[found.crossings] = (
                len(timings) + len(found.entries) + np.arange(len(found.crossings))
            )
            timings += _time(_groups(network, found), number * _STAGGER)
        self._cycle_s, self._start_s, self._green_s, self._red_s = np.array([*timings, (1, 0, 0, 0)], float).T

    def at(self, time_s: float) -> Lights:
        since_s = (time_s - self._start_s) % self._cycle_s
        aspects = np.int8(Aspect.GREEN) + (since_s >= self._green_s) + (since_s >= self._red_s)
        aspects[-1] = Aspect.DARK
        return Lights(aspects[self._lines], aspects[self._connections], aspects[self._crossings])

    def next_change_s(self, time_s: float) -> float:
        """Until this time, less a microsecond for rounding, every light stays as it is."""
        since_s = (time_s - self._start_s) % self._cycle_s
        waits_s = np.array([self._green_s, self._red_s, self._cycle_s])[:, :-1] - since_s[:-1]
        return time_s + float(waits_s[waits_s > 0].min(initial=np.inf)) - 1e-6

    @property
    def longest_red_s(self) -> float:
        return float((self._cycle_s - self._green_s).max())


def _groups(network: RoadNetwork, found: Installation) -> list[_Group]:
    """Those of the entries, and then those of the crossings."""
    all_red_s = min(max(found.span_m / _CLEARING_MPS, _ALL_RED_S[0]), _ALL_RED_S[1])
    groups = []
    for entry in found.entries:
        green_s = _SERVICE_GREEN_S if network.roads[entry.line.road].is_service else _GREEN_S
        groups.append(_Group(green_s, AMBER_S + all_red_s, AMBER_S))
    conflicts = sorted(found.conflicts)
    for index in found.crossings:
        conflicts += [(i, len(groups)) for i, entry in enumerate(found.entries) if index in entry.crossings]
        crossing = network.crossings[index]
        groups.append(_Group(_WALK_S, (network.roads[crossing.road].width(crossing.s_m) + 1) / CROSSING_MPS))
    if not found.conflicts:  # the cars stop only for people, or for something that the map leaves out
        for group in groups[: len(found.entries)]:
            group.green_s = _LONE_GREEN_S
        if not conflicts:
            conflicts = [(i, len(groups)) for i in range(len(found.entries))]
            groups.append(_Group(_WALK_S, _WALK_S))
    for i, j in conflicts:
        groups[i].rivals.append(groups[j])
        groups[j].rivals.append(groups[i])
    return groups


def _time(groups: list[_Group], stagger: float) -> list[tuple[float, float, float, float]]:
    """For each group: the cycle, when its green starts, and how long after that it ends and red starts."""
    phases: list[list[_Group]] = []
    for group in sorted(groups, key=lambda it: (not it.amber_s, -len(it.rivals))):
        fitting = [phase for phase in phases if not set(phase) & set(group.rivals)]
        if fitting:
            fitting[0].append(group)
        else:
            phases.append([group])
    lengths_s = _lengths_s(phases)
    cycle_s, starts_s = sum(lengths_s), list(accumulate(lengths_s, initial=0.0))
    own = {group: k for k, phase in enumerate(phases) for group in phase}
    timings = []
    for group in groups:
        first, length_s = own[group], lengths_s[own[group]]
        for k in range(first + 1, first + len(phases)):  # it stays green through the phases that it suits
            if set(phase := phases[k % len(phases)]) & set(group.rivals):
                break
            phase.append(group)
            length_s += lengths_s[k % len(phases)]
        green_s = length_s - group.clear_s if group.rivals else cycle_s
        timings.append((cycle_s, starts_s[first] + stagger * cycle_s, green_s, green_s + group.amber_s))
    return timings


def _lengths_s(phases: list[list[_Group]]) -> list[float]:
    """As long as their groups want, or less where that would make a long cycle."""
    wanted = np.array([max(it.green_s + it.clear_s for it in phase) for phase in phases])
    least = np.array(
        [max(min(it.green_s, _SHORTEST_GREEN_S) + it.clear_s for it in phase) for phase in phases]
    )
    share = np.clip((_CYCLE_S - least.sum()) / max((wanted - least).sum(), 1e-9), 0.3, 1.0)
    lengths_s: list[float] = (least + share * (wanted - least)).tolist()
    return lengths_s
