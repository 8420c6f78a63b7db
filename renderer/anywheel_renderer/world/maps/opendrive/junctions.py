"""Joins the roads of a file into a network, along the file's own connecting roads."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world.maps.opendrive.description import OpenDrive
from anywheel_renderer.world.maps.opendrive.roads import add_road
from anywheel_renderer.world.maps.opendrive.signals import add_signals
from anywheel_renderer.world.maps.opendrive.stretches import NARROW_M, Strand, Stretch
from anywheel_renderer.world.network.arms import Arm
from anywheel_renderer.world.network.parts import Connection, Junction, Survey, Turn, TurningCircle
from anywheel_renderer.world.network.priority import attach_signals, set_priority
from anywheel_renderer.world.network.road_network import RoadNetwork

_MERGE_M = 30.0  # the least that a car takes to leave a lane that ends
_MOST_SHARE = 0.85  # of a road, that its two junctions may take
_MOST_PASSAGES = 64  # that are searched from one lane
_TIGHTEST_M, _CIRCLE_LANE_M, _CIRCLE_EDGE_M = 8.5, 3.6, 3.2


@dataclass(frozen=True)
class _Way:
    """From one lane to another. Where one ends or begins, the way goes by the lane `beside` it."""

    source: Strand
    passages: tuple[Strand, ...]
    target: Strand
    beside: Strand | None = None


def link_file(file: OpenDrive, stretches: Sequence[Stretch]) -> RoadNetwork:
    network = RoadNetwork([])
    lanes: dict[Strand, int] = {}
    for stretch in stretches:
        if stretch.strands and not stretch.is_passage:
            lanes |= add_road(network, stretch)
    ways = _with_tapers([way for strand in lanes for way in _ways_from(strand)], lanes)
    cuts = _cut_lanes_short(network, lanes, ways)
    arms = _place_junctions(network, lanes, ways)
    merging = set()
    for way in ways:
        junction = network.junction_ahead(lanes[way.source])
        assert junction
        junction.connections.append(_connection(way, lanes, cuts, len(junction.roads)))
        if way.beside and way.beside.stretch is way.source.stretch:
            merging.add((lanes[way.source], lanes[way.target]))
    add_signals(network, stretches, lanes)
    for junction in network.junctions:
        if len(junction.roads) == 1:
            _add_turning_circles(network, junction, arms[junction.node][0])
        for connection in junction.connections:
            network.lanes[connection.source].successors.append(connection.target)
    signed = attach_signals(network)
    for junction in network.junctions:
        set_priority(network, junction, arms[junction.node], signed)
        _overrule(junction.connections, merging, file.priorities)
    return network


def _ways_from(source: Strand) -> Iterator[_Way]:
    paths: list[tuple[Strand, ...]] = [(strand,) for strand in source.onward]
    reached = set()
    for *passages, last in paths:  # breadth first, as the list grows
        if last.stretch.is_passage and len(paths) < _MOST_PASSAGES:
            paths += [(*passages, last, strand) for strand in last.onward]
        elif not last.stretch.is_passage and last not in reached:
            reached.add(last)
            yield _Way(source, tuple(passages), last)


def _siblings(strand: Strand) -> list[Strand]:
    """The lanes of its direction, itself first and then the nearest."""
    others = (other for other in strand.stretch.strands.values() if other.number * strand.number > 0)
    return sorted(others, key=lambda other: abs(other.number - strand.number))


def _with_tapers(ways: list[_Way], lanes: dict[Strand, int]) -> list[_Way]:
    """A lane that ends joins its neighbour's ways, and one that begins branches off them."""
    leaving, arriving = defaultdict(list), defaultdict(list)
    for way in ways:
        leaving[way.source].append(way)
        arriving[way.target].append(way)
    tapers = []
    for strand in lanes:
        near = _siblings(strand)
        if (beside := next((it for it in near if leaving[it]), strand)) is not strand:
            tapers += [replace(way, source=strand, beside=beside) for way in leaving[beside]]
        branches = strand.rows[0, 3] < NARROW_M or not any(
            way.passages for it in near for way in arriving[it]
        )
        if branches and (beside := next((it for it in near if arriving[it]), strand)) is not strand:
            tapers += [replace(way, target=strand, beside=beside) for way in arriving[beside]]
    return ways + tapers


def _cut_lanes_short(
    network: RoadNetwork, lanes: dict[Strand, int], ways: list[_Way]
) -> dict[Strand, tuple[int, int]]:
    """Leave each taper to the junction. Returns the rows at which each lane now begins and ends."""
    tapered = {
        (way.source, -1) if way.beside in _siblings(way.source) else (way.target, 1)
        for way in ways
        if way.beside
    }
    cuts = {}
    for strand, index in lanes.items():
        last, step_m = len(strand.rows) - 1, strand.stretch.s[1] - strand.stretch.s[0]
        taken = [1, 1]
        for other in _siblings(strand):
            for end, order in enumerate((1, -1)):
                if (other, order) in tapered:
                    widths = other.rows[::order, 3]
                    full = int(np.argmax(widths > min(0.95 * widths.max(), 3.0)))
                    taken[end] = max(taken[end], full, round(_MERGE_M / step_m))
        scale = min(_MOST_SHARE * last / sum(taken), 1.0)
        cuts[strand] = max(int(taken[0] * scale), 1), last - max(int(taken[1] * scale), 1)
        lane = network.lanes[index]
        stations = network.roads[lane.road].stations[:: 1 if lane.forward else -1]
        lane.start_m, lane.end_m = stations[list(cuts[strand])].tolist()
    return cuts


def _place_junctions(
    network: RoadNetwork, lanes: dict[Strand, int], ways: list[_Way]
) -> dict[int, list[Arm]]:
    """Wherever ways join the ends of roads, and at each end that is left over."""
    ends = nx.Graph()
    ends.add_nodes_from((i, at_end) for i in range(len(network.roads)) for at_end in (False, True))
    for way in ways:
        source, target = network.lanes[lanes[way.source]], network.lanes[lanes[way.target]]
        ends.add_edge((source.road, source.forward), (target.road, not target.forward))
    meetings = sorted(
        map(sorted, nx.connected_components(ends)), key=lambda meeting: (len(meeting) < 3, meeting)
    )
    node_at = {end: node for node, meeting in enumerate(meetings) for end in meeting}
    for i, road in enumerate(network.roads):
        road.nodes = node_at[i, False], node_at[i, True]
    arms = {node: [Arm(network, *end) for end in meeting] for node, meeting in enumerate(meetings)}
    for node, meeting in arms.items():
        x, y, z = np.mean([arm.centre for arm in meeting], axis=0).tolist()
        network.junctions.append(Junction(node, (x, y, z), [arm.road for arm in meeting]))
    return arms


def blended(first: Array, second: Array) -> Array:
    """A line that begins as one and ends as the other."""
    line: Array = first + (second - first) * smoothstep(0.0, 1.0, np.linspace(0.0, 1.0, len(first)))[:, None]
    return line


def _connection(
    way: _Way, lanes: dict[Strand, int], cuts: dict[Strand, tuple[int, int]], arms: int
) -> Connection:
    leave, arrive = cuts[way.source][1], cuts[way.target][0] + 1
    tail, head = way.source.rows[leave:], way.target.rows[:arrive]
    if way.beside in _siblings(way.source):
        tail = blended(tail, way.beside.rows[leave:])
    elif way.beside:
        head = blended(way.beside.rows[:arrive], head)
    road = next((it.stretch.road for it in way.passages if it.stretch.road.junction), way.source.stretch.road)
    unnamed = np.array([1, 1, 1, 1, 1, 0])  # rows with no lane id are not the connecting road's own
    middle = [it.rows if it.stretch.road is road else it.rows * unnamed for it in way.passages]
    rows = np.vstack([tail[:-1] * unnamed, *middle, head[1:] * unnamed])
    rows = rows[np.append(np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1) > 0.02, True)]
    into, out = (complex(*(b - a)[:2]) for a, b in (way.source.rows[-2:], way.target.rows[:2]))
    angle = cmath.phase(out / into) if into else 0.0
    turn: Turn = "straight" if arms == 2 or abs(angle) < math.pi / 4 else "left" if angle > 0 else "right"
    survey = Survey(road.id, road.junction, rows.tobytes())
    return Connection(lanes[way.source], lanes[way.target], turn, angle, survey=survey)


def _add_turning_circles(network: RoadNetwork, junction: Junction, arm: Arm) -> None:
    """Beyond the end of a two-way road, so that the file's own road stays as it is. One for each lane."""
    count = len(arm.incoming)
    if junction.connections or not (count and arm.outgoing):
        return
    widest_m = max(_TIGHTEST_M + _CIRCLE_LANE_M * (count - 1), arm.half_m)
    lead_in_m, yaw = 2 * widest_m, arm.heading + math.pi
    x, y, z = arm.centre
    centre = x + lead_in_m * math.cos(yaw), y + lead_in_m * math.sin(yaw), z
    for k in range(count):
        circle = TurningCircle(
            centre, widest_m + _CIRCLE_EDGE_M, widest_m - k * _CIRCLE_LANE_M, yaw, lead_in_m
        )
        junction.connections.append(
            Connection(
                arm.incoming[k], arm.outgoing[min(k, len(arm.outgoing) - 1)], "back", math.pi, circle=circle
            )
        )


def _overrule(
    ways: list[Connection], merging: set[tuple[int, int]], priorities: set[tuple[str, str]]
) -> None:
    """A lane that ends always gives way, and the file's own priorities come before our rules."""
    for i, j in [(i, j) for i, way in enumerate(ways) for j in way.yields_to]:
        own, other = ways[i], ways[j]
        ranked = own.survey and other.survey and (own.survey.road, other.survey.road) in priorities
        if ranked or ((other.source, other.target) in merging and (own.source, own.target) not in merging):
            own.yields_to.remove(j)
            other.yields_to.append(i)
