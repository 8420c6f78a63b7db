"""The autopilot's way over a file's roads, on the very centres of its lanes."""

import networkx as nx
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.opendrive.junctions import blended
from anywheel_renderer.world.network.parts import Connection
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.network.route_line import STEP_M
from anywheel_renderer.world.road import Road

_LENGTH_M = 6000.0
_RUN_UP_M = 70.0
_CIRCLE_KMH = 20.0


def plan_tour(network: RoadNetwork) -> Route:
    """A circuit where there is one worth having, or else the longest way through."""
    lanes, turns = network.lanes, nx.DiGraph()
    turns.add_nodes_from(lane.kerbside for lane in lanes)
    for way in sorted(network.connections, key=lambda way: (-way.source, -way.target)):  # the kerb's last
        source, target = lanes[way.source], lanes[way.target]
        turns.add_edge(source.kerbside, target.kerbside, way=way, weight=network.roads[target.road].length)

    def length_m(chosen: set[int] | list[int]) -> float:
        return sum(network.roads[lanes[i].road].length for i in chosen)

    loops = [it for it in nx.strongly_connected_components(turns) if len(it) > 1 or turns.has_edge(*it, *it)]
    if not loops:
        path = nx.dag_longest_path(turns) if turns.edges else [max(turns, key=lambda i: length_m([i]))]
        return _route(network, path, [turns.edges[pair]["way"] for pair in nx.utils.pairwise(path)])
    circuit = turns.subgraph(max(loops, key=length_m))
    path = [max(sorted(circuit), key=lambda i: _promise(network, i))]
    while length_m(path) < _LENGTH_M and (unseen := set(circuit) - set(path)):
        _, back = nx.multi_source_dijkstra(circuit.reverse(copy=False), sorted(unseen), path[-1])
        path += back[-2::-1]
    if not circuit.has_edge(path[-1], path[0]):
        path += nx.dijkstra_path(circuit, path[-1], path[0])[1:-1]
    return _route(network, path, [turns.edges[pair]["way"] for pair in nx.utils.pairwise(path, cyclic=True)])


def _promise(network: RoadNetwork, lane: int) -> tuple[bool, bool]:
    """A drive starts towards a junction, or else in the direction of the file's first road."""
    junction = network.junction_ahead(lane)
    roomy = network.roads[network.lanes[lane].road].length > _RUN_UP_M
    return roomy, bool(junction and len(junction.roads) > 2)


def _route(network: RoadNetwork, path: list[int], ways: list[Connection]) -> Route:
    """Each way follows the lane of the same place in the path. An open route has one way fewer."""
    closed = len(ways) == len(path)
    parts: list[Array] = []
    for k, kerbside in enumerate(path):
        lane = network.lanes[kerbside]
        road = network.roads[lane.road]
        first = ways[k - 1].target if k or closed else kerbside
        last = ways[k].source if k < len(ways) else first
        s = np.linspace(lane.start_m, lane.end_m, int(abs(lane.end_m - lane.start_m) / STEP_M) + 2)
        line = blended(network.lane_line(first, s), network.lane_line(last, s))
        parts.append(np.column_stack([line, road.limits_kmh(s)]))
        if k < len(ways):
            curve = network.connection_line(ways[k])
            s = np.linspace(0.0, curve.length, int(curve.length / STEP_M) + 2)[1:-1]
            limits = np.minimum(curve.limits_kmh(s), _CIRCLE_KMH if ways[k].circle else np.inf)
            parts.append(np.column_stack([curve.line(s), limits]))
    rows = np.vstack(parts)
    rows = rows[np.append(True, np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1) > 0.05)]
    whole = Road(rows[:, :3], 3.5, closed=closed, lanes=1, one_way=True, left_hand=road.left_hand)
    signs = np.flatnonzero(np.diff(rows[:, 3], prepend=0.0))
    whole.limits = np.column_stack([whole.stations[signs], rows[signs, 3]]).tolist()
    return Route.along(whole, tuple(path))
