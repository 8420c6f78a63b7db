"""The valley's road network: the city's grid of streets, and the country road from gate to gate."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.network.parts import Crossing, Signal, SignalKind
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.network.searching import point_towards
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.valley import plan
from anywheel_renderer.world.valley.loop import Loop

_CITY_KMH = 50.0
_CROSSING_M = 13.0  # from the middle of a junction
_LOOP_RANK = 3  # the streets that the loop takes have priority


def link_valley(loop: Loop) -> tuple[RoadNetwork, Route]:
    xs, ys = plan.AVENUES_X, plan.STREETS_Y
    west_gate, east_gate = (plan.CITY_LOW[0], plan.WEST_GATE_Y), (plan.CITY_HIGH[0], plan.EAST_GATE_Y)
    lines = [[(x, y) for x in xs] for y in ys] + [[(x, y) for y in ys] for x in xs]
    ends = [pair for line in lines for pair in pairwise(line)]
    ends += [((xs[0], plan.WEST_GATE_Y), west_gate), ((xs[-1], plan.EAST_GATE_Y), east_gate)]
    nodes = {spot: i for i, spot in enumerate(dict.fromkeys(spot for pair in ends for spot in pair))}
    stops = [west_gate, *((x, plan.WEST_GATE_Y) for x in xs if x <= plan.TURN_X)]
    stops += [*((x, plan.EAST_GATE_Y) for x in xs if x >= plan.TURN_X), east_gate]
    legs = [
        (ends.index(leg), True) if leg in ends else (ends.index(leg[::-1]), False) for leg in pairwise(stops)
    ]

    roads = [
        Road(
            np.array([(*a, 0.0), (*b, 0.0)]),
            plan.STREET_M,
            limits=[(0.0, _CITY_KMH)],
            nodes=(nodes[a], nodes[b]),
        )
        for a, b in ends
    ]
    crossings = [
        Crossing(i, s)
        for i, (_, end) in enumerate(ends)
        for s in (_CROSSING_M, roads[i].length - _CROSSING_M)[: 1 if end in (west_gate, east_gate) else 2]
    ]
    legs.append((len(roads), True))
    roads.append(_country_road(loop, (nodes[east_gate], nodes[west_gate])))
    for i, _ in legs:
        roads[i].rank = _LOOP_RANK
    network = link_roads(
        roads, crossings, [it for spot in nodes for it in _signals(roads, spot, nodes[spot])]
    )
    path = [network.lanes_of(*leg)[0] for leg in legs]
    route = Route.along(loop.road, (*path[1:], path[0]))
    point_towards(network, route)
    return network, route


def _signals(roads: list[Road], spot: tuple[float, float], node: int) -> Iterator[Signal]:
    """Where there are no lights, side streets give way to the loop and the rim, and avenues stop."""
    arms = [(i, bool(road.nodes.index(node))) for i, road in enumerate(roads) if node in road.nodes]
    avenues = [arm for arm in arms if np.ptp(roads[arm[0]].points[:, 0]) == 0]
    side_streets = [arm for arm in arms if roads[arm[0]].rank != _LOOP_RANK]
    kind: SignalKind = "give_way"
    if spot in plan.LIGHTS:
        kind, signed = "lights", arms
    elif side_streets != arms:
        signed = side_streets
    elif len(arms) == 4:
        kind, signed = "stop", avenues
    else:
        signed = min(avenues, [arm for arm in arms if arm not in avenues], key=len) if len(arms) == 3 else []
    for i, forward in signed:
        yield Signal(kind, i, roads[i].length - _CROSSING_M if forward else _CROSSING_M, forward)


def _country_road(loop: Loop, nodes: tuple[int, int]) -> Road:
    road, (leaves, returns) = loop.road, loop.country
    s = np.array(
        [leaves, *road.stations[(road.stations > leaves + 0.1) & (road.stations < returns - 0.1)], returns]
    )
    limits = [(0.0, _CITY_KMH), *((at - leaves, kmh) for at, kmh in road.limits)]
    return Road(road.line(s), np.interp(s, road.stations, road.widths), limits=limits, nodes=nodes)
