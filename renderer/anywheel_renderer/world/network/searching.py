"""The searches of a network. They run while a world is built, so a cached one needs no graph library."""

import math

import networkx as nx

from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route

SHARPEST_RAD = math.radians(125)
"""A route takes no sharper turn than this."""
TURNING_ROUND_M = 150.0
"""What a turning circle costs."""
_RIGHT_ANGLE_M = 25.0
_SERVICE_WEIGHT = 3.0  # service roads are narrow, and their corners tight


def turn_cost_m(angle: float) -> float:
    return _RIGHT_ANGLE_M * (angle / (math.pi / 2)) ** 2


def point_towards(network: RoadNetwork, route: Route) -> None:
    """Note in each kerbside lane which comes next on the best way to the route."""
    backwards = nx.DiGraph()
    backwards.add_nodes_from(route.path)
    lanes = network.lanes
    for way in network.connections:
        if way.circle or abs(way.angle) < SHARPEST_RAD:
            road = network.roads[lanes[way.source].road]
            cost_m = road.length * (_SERVICE_WEIGHT if road.is_service else 1.0)
            cost_m += TURNING_ROUND_M if way.circle else turn_cost_m(way.angle)
            backwards.add_edge(lanes[way.target].kerbside, lanes[way.source].kerbside, weight=cost_m)
    for lane, path in nx.multi_source_dijkstra_path(backwards, set(route.path)).items():
        lanes[lane].towards_route = path[-2] if len(path) > 1 else None
