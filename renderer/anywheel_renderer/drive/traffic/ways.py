"""The ways that traffic takes: lanes that can hold a car, and the movements that lead from one to the next.

A map has lanes of a metre or two between junctions that are really one. A movement runs on through them.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.parts import Connection, Junction
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import SERVICE_RANK
from anywheel_renderer.world.world import World

_SHORTEST_LANE_M = 5.0
_SHORTEST_ON_RING_M = 40.0  # cars that waited on a roundabout could lock it
_LONGEST_MOVEMENT_M = 170.0
_TOWN_MPS = 50 / 3.6  # up to this limit the points are a metre apart, and above it further
_FASTEST_MPS = 130 / 3.6
_TIGHTEST_M = 3.8
_BEND_M = 4.0  # a bend is measured over this much of a way
_SMOOTHING_PASSES = 24
_MOST_TURN = 1.2 * math.pi

_Link = tuple[Junction, Connection]


@dataclass(eq=False, slots=True)
class Way:
    lanes: tuple[int, ...]
    """Of the network. A lane has itself; a movement has those that it runs through, and then its target."""
    points: Array
    """(n, 3), evenly spaced."""
    limits_mps: Array
    """At each point."""
    source: int | None = None
    """The lane that a movement leaves."""
    links: tuple[_Link, ...] = ()
    exits: list[int] = field(default_factory=list)
    """The ways that follow."""

    @property
    def length_m(self) -> float:
        return math.dist(self.points[0, :2], self.points[1, :2]) * (len(self.points) - 1)


def find_ways(world: World) -> list[Way]:
    """Lanes come first. Service roads are left out, unless the world's route takes them."""
    network = world.network
    toured = {network.lanes[lane].road for lane in world.route.path}
    lines = {
        i: _lane_line(network, i)
        for i, lane in enumerate(network.lanes)
        if (network.roads[lane.road].rank < SERVICE_RANK or lane.road in toured)
        and (lane.forward or not network.roads[lane.road].one_way)
    }
    links: dict[int, list[_Link]] = {lane: [] for lane in lines}
    for junction in network.junctions:
        for connection in junction.connections:
            if connection.has_room and connection.source in lines and connection.target in lines:
                links[connection.source].append((junction, connection))
    on_ring = {lane: network.roads[network.lanes[lane].road].roundabout for lane in lines}
    long = [
        lane
        for lane, line in lines.items()
        if _stations(line)[-1] >= (_SHORTEST_ON_RING_M if on_ring[lane] else _SHORTEST_LANE_M)
    ]
    ways = [_way((lane,), lines[lane]) for lane in long]
    numbers = {lane: number for number, lane in enumerate(long)}
    for lane, number in numbers.items():
        if network.roads[network.lanes[lane].road].closed:
            ways[number].exits.append(number)
        for chain in _chains(network, lane, links, numbers):
            way = _movement(network, chain, lines)
            if np.abs(bends(way)).max() < 1 / _TIGHTEST_M:
                way.exits.append(numbers[way.lanes[-1]])
                ways[number].exits.append(len(ways))
                ways.append(way)
    return ways


def bends(way: Way) -> Array:
    """The curvature that a car feels on each step between two points, in 1/m to the left."""
    steps = np.diff(way.points[:, 0] + 1j * way.points[:, 1])
    headings, s = np.unwrap(np.angle(steps)), np.abs(steps).cumsum()
    ahead, behind = (np.interp(s + side * _BEND_M / 2, s, headings) for side in (1, -1))
    curvatures: Array = (ahead - behind) / _BEND_M
    return curvatures


def _lane_line(network: RoadNetwork, lane: int) -> Array:
    """Rows of x, y, z and the speed limit."""
    part = network.lanes[lane]
    s = np.linspace(part.start_m, part.end_m, math.ceil(abs(part.end_m - part.start_m)) + 1)
    limits_mps = np.minimum(network.roads[part.road].limits_mps(s), _FASTEST_MPS)
    return np.column_stack([_smoothed(network.lane_line(lane, s), 3), limits_mps])


def _chains(
    network: RoadNetwork, source: int, links: dict[int, list[_Link]], long: dict[int, int]
) -> Iterator[tuple[_Link, ...]]:
    """The shortest lawful run of connections to each long lane that can be reached over short ones."""
    chains: list[tuple[_Link, ...]] = [(link,) for link in links[source]]
    waiting = [(0.0, i) for i in range(len(chains))]
    reached = set()
    while waiting:
        length_m, i = heapq.heappop(waiting)
        chain = chains[i]
        path = [source, *(connection.target for _, connection in chain)]
        if path[-1] in reached or (len(chain) > 1 and network.first_forbidden(path) is not None):
            continue
        reached.add(path[-1])
        if path[-1] in long:
            if abs(sum(connection.angle for _, connection in chain)) < _MOST_TURN:
                yield chain
        elif length_m < _LONGEST_MOVEMENT_M:
            lane = network.lanes[path[-1]]
            for link in links[path[-1]]:
                drift = abs(network.lanes[link[1].target].number - lane.number)  # keep to the lane
                heapq.heappush(waiting, (length_m + network.roads[lane.road].length + drift, len(chains)))
                chains.append((*chain, link))


def _movement(network: RoadNetwork, chain: tuple[_Link, ...], lines: dict[int, Array]) -> Way:
    pieces = []
    for _, connection in chain:
        curve = network.connection_line(connection)
        limit_mps = min(curve.limits[0][1] / 3.6, _FASTEST_MPS)
        pieces += [np.column_stack([curve.points, np.full(len(curve.points), limit_mps)])]
        pieces += [lines[connection.target]]
    way = _way(tuple(connection.target for _, connection in chain), np.vstack(pieces[:-1]))
    if len(chain) > 1:
        way = _way(way.lanes, np.column_stack([_smoothed(way.points, _SMOOTHING_PASSES), way.limits_mps]))
    way.source, way.links = chain[0][1].source, chain
    return way


def _way(lanes: tuple[int, ...], line: Array) -> Way:
    stations = _stations(line)
    spacing_m = max(line[:, 3].min() / _TOWN_MPS, 1.0)
    s = np.linspace(0.0, stations[-1], max(round(stations[-1] / spacing_m), 1) + 1)
    x, y, z, limits_mps = (np.interp(s, stations, column) for column in line.T)
    return Way(lanes, np.column_stack([x, y, z]), limits_mps)


def _stations(line: Array) -> Array:
    steps = line[1:] - line[:-1]
    return np.concatenate([[0.0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def _smoothed(points: Array, passes: int) -> Array:
    """Irons out kinks, and leaves arcs and the two ends as they are."""
    points = points.copy()
    for _ in range(passes if len(points) > 4 else 0):
        sag = points[:-2, :2] - 2 * points[1:-1, :2] + points[2:, :2]
        points[2:-2, :2] -= (sag[:-2] - 2 * sag[1:-1] + sag[2:]) / 10
    return points
