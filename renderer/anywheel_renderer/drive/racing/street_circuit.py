"""Finds a course in a world that has no lap of its own: a circuit in its streets, or else a stage."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import networkx as nx
import numpy as np
import shapely

from anywheel_renderer.drive.racing.course import GRID_M, Course, stations_of
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.surroundings import ObstacleIndex
from anywheel_renderer.world.network.links import Link
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route_line import STEP_M, RouteLine, curvatures, draw_line
from anywheel_renderer.world.network.searching import SHARPEST_RAD, turn_cost_m
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.world import World

LAP_M = 900.0
"""The length that is aimed at, which takes about a minute."""
SHORTEST_M, LONGEST_M = 300.0, 2500.0

_STAGE_M = 2 * LAP_M + 2 * GRID_M
_STARTS = 24
_ATTEMPTS = 25
_ROOMY_M = 8.0  # a street on which cars pass with ease
_FROM_HOME_M = 400.0  # a circuit this far from where drives start has lost as much as one half too long
_BEYOND_KERB_M = 1.5  # how much of a junction's mouth counts as course
_PROBE_M, _LEAST_ROOM_M, _LANE_M = 0.25, 1.2, 3.0
_BUMPER_M, _STEP_UP_M = 0.6, 0.5
_STRAIGHT_M = (55.0, 35.0)  # wanted behind the start line, and beyond it


def find_course(world: World, place: str | None) -> Course:
    """As near as it can be to where a drive would start."""
    obstacles = ObstacleIndex(world.obstacles)
    for road in _candidates(world, world.start_at(place)):
        left_m, right_m = _room(world, obstacles, road)
        if min(left_m.min(), right_m.min()) >= _LEAST_ROOM_M and np.median(left_m + right_m) >= _LANE_M:
            return Course(road, (left_m, right_m), in_streets=True)
    return Course(_from_a_straight(world.route), in_streets=True)


def _from_a_straight(route: Road) -> Road:
    """A tour may begin just after a turning circle, which is no place for a grid."""
    if not route.closed:
        return route
    stations = np.linspace(0.0, route.length, round(route.length / STEP_M), endpoint=False)
    points, widths_m = route.line(stations), np.interp(stations, route.stations, route.widths)
    order = np.roll(np.arange(len(points)), -_start_of(points[:, :2] @ (1, 1j), widths_m))
    return Road(points[order], widths_m[order], closed=True, lanes=1, one_way=True)


def _candidates(world: World, home: Pose) -> Iterator[Road]:
    network, route = world.network, world.route
    for lanes in islice(_circuits(network, home), _ATTEMPTS):
        line = _middle_line(network, lanes, closed=True)
        if not line.faulty.any():
            start = _start_of(line.points, line.width_m)
            yield _road(line, np.roll(np.arange(len(line.points)), -start), closed=True)
    if route.length > LONGEST_M:
        line = _middle_line(network, _longest_run(world), closed=False)
        kept = np.arange(len(line.points))[: round(_STAGE_M / STEP_M)]
        if len(kept) * STEP_M > SHORTEST_M + 2 * GRID_M:
            yield _road(line, kept, closed=False)
        # Where a road has a median, a stage keeps to the side that the route takes.
        yield Road(route.line(np.arange(0.0, min(_STAGE_M, 0.4 * route.length), STEP_M)), 2 * _ROOMY_M)


def _circuits(network: RoadNetwork, home: Pose) -> Iterator[list[int]]:
    """Rings of kerbside lanes that pass no junction twice, the best first.

    Each is the cheapest way from a lane near home to some other lane, and the cheapest way back.
    """
    turns, scores = _turns(network), dict[tuple[int, ...], float]()
    roads = {lane: network.roads[network.lanes[lane].road] for lane in turns}
    middles = {lane: road.to_world(road.length / 2)[:2] for lane, road in roads.items()}
    away_m = {lane: math.dist(middle, (home.x, home.y)) for lane, middle in middles.items()}
    ends = {lane: road.nodes[network.lanes[lane].forward] for lane, road in roads.items()}
    on_rings = (lane for ring in nx.strongly_connected_components(turns) if len(ring) > 1 for lane in ring)
    for first in sorted(on_rings, key=lambda lane: (away_m[lane], lane))[: 3 * _STARTS : 3]:
        _, out = nx.single_source_dijkstra(turns, first, cutoff=LONGEST_M)
        _, back = nx.single_source_dijkstra(turns.reverse(copy=False), first, cutoff=LONGEST_M)
        for far in sorted(out.keys() & back.keys() - {first}):
            ring = out[far] + back[far][-2:0:-1]
            length_m = sum(roads[lane].length for lane in ring)
            if SHORTEST_M <= length_m <= LONGEST_M and len({ends[lane] for lane in ring}) == len(ring):
                effort = nx.path_weight(turns, [*ring, first], "weight") / length_m
                distance = min(away_m[lane] for lane in ring) / _FROM_HOME_M
                area_m2 = shapely.area(shapely.polygons([middles[lane] for lane in (*ring, first, first)]))
                roundness = 2 * math.tau * area_m2 / length_m**2  # up and down a dual carriageway has none
                lowest = ring.index(min(ring))
                key = (*ring[lowest:], *ring[:lowest])
                scores[key] = 2.5 * abs(math.log(length_m / LAP_M)) + 2 * (effort - roundness) + distance
    return map(list, sorted(scores, key=scores.__getitem__))


def _turns(network: RoadNetwork) -> nx.DiGraph:
    """Between kerbside lanes. The weights are metres, more for what is narrow, covered or sharp."""
    turns, lanes = nx.DiGraph(), network.lanes
    for way in network.connections:
        if not way.circle and abs(way.angle) < SHARPEST_RAD:
            road = network.roads[lanes[way.target].road]
            narrowness = max(_ROOMY_M / float(road.widths.mean()), 1.0)
            effort = narrowness + road.is_service + (road.structure in ("tunnel", "passage")) / 2
            weight = road.length * effort + turn_cost_m(way.angle)
            turns.add_edge(lanes[way.source].kerbside, lanes[way.target].kerbside, weight=weight)
    return turns


def _longest_run(world: World) -> list[int]:
    """The lanes of the longest part of the world's route on which a car does not turn round."""
    network, runs = world.network, [[world.route.path[0]]]
    for lane in world.route.path[1:]:
        way = network.exits(runs[-1][-1]).get(lane)
        if way is None or way.circle:
            runs.append([])
        runs[-1].append(lane)
    return max(runs, key=lambda run: Link(network, run).length_m)


def _middle_line(network: RoadNetwork, lanes: Sequence[int], *, closed: bool) -> RouteLine:
    """Its widths are those of the whole street."""
    link = Link(network, lanes)
    link.facts[:, 2] = 1  # as if each street were one lane
    line = draw_line([link], [None], left_hand=False, closed=closed)
    line.width_m = np.interp(line.place * link.length_m, link.stations, link.facts[:, 1])
    return line


def _road(line: RouteLine, order: Array, *, closed: bool) -> Road:
    points = np.column_stack([line.points.real, line.points.imag, line.z])
    return Road(points[order], line.width_m[order], closed=closed, lanes=1, one_way=True)


def _start_of(points: Array, widths_m: Array) -> int:
    """The point with the straightest and widest street round it."""
    behind, ahead = (round(metres / STEP_M) for metres in _STRAIGHT_M)
    windows = (np.arange(len(points))[:, None] + np.arange(-behind, ahead)) % len(points)
    turning = np.abs(curvatures(points))[windows].sum(axis=1) * STEP_M
    return int((5 * turning - np.minimum(widths_m, _ROOMY_M)[windows].min(axis=1)).argmin())


def _room(world: World, obstacles: ObstacleIndex, road: Road) -> tuple[Array, Array]:
    """To the left and the right of each station: as far as the surface goes on, and is clear."""

    def reach_m(s: float, side: int) -> float:
        x, y, z = road.to_world(s)
        z, *_, surface = world.ground.under(x, y, z + 1.0)
        most_m = road.width(s) / 2 + _BEYOND_KERB_M
        clear_m = obstacles.near((x, y, z + _BUMPER_M), 0.0)[1]
        for metres in np.arange(0.0, most_m, _PROBE_M).tolist():
            x, y, _ = road.to_world(s, side * metres)
            height, *_, found = world.ground.under(x, y, z + 1.0)
            blocked = metres > clear_m - 1.0 and obstacles.near((x, y, z + _BUMPER_M), 0.0)[1] < _PROBE_M
            if blocked or found != surface or abs(height - z) > _STEP_UP_M:
                return float(metres)
        return most_m

    def side_m(side: int) -> Array:
        found = np.array([reach_m(s, side) for s in stations_of(road).tolist()])
        least = np.min([np.roll(found, k) for k in range(-1, 2)], axis=0)
        eased: Array = np.mean([np.roll(least, k) for k in range(-1, 2)], axis=0)
        return eased

    return side_m(1), side_m(-1)
