"""The way from any lane to a world's route."""

import numpy as np

from anywheel_renderer.world.network.links import Link
from anywheel_renderer.world.network.parts import TurningCircle
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.network.route_line import STEP_M, draw_line

_BEHIND_M, _SHARED_M = 8.0, 60.0


def joining_route(network: RoadNetwork, route: Route, lane: int, s: float) -> Route | None:
    """From a station of a kerbside lane's road. None if the rules or a car's turning circle leave no way."""
    path = [lane]
    while (following := network.lanes[path[-1]].towards_route) is not None:
        path.append(following)
    if path[-1] not in route.path:
        return None
    k, shared_m = route.path.index(path[-1]), _length_m(network, path[-1])
    for following in route.path[k + 1 :] + route.path[:k]:
        if shared_m > _SHARED_M or network.exits(path[-1])[following].circle:
            break
        path.append(following)
        shared_m += _length_m(network, following)
    if network.first_forbidden(path) is not None:
        return None

    runs: list[list[int]] = [[lane]]
    circles: list[TurningCircle | None] = []
    for following in path[1:]:
        if circle := network.exits(runs[-1][-1])[following].circle:
            runs.append([])
            circles.append(circle)
        runs[-1].append(following)
    links = [Link(network, run) for run in runs]
    line = draw_line(links, [*circles, None], left_hand=route.left_hand, closed=False)
    passed_m = s if network.lanes[lane].forward else _length_m(network, lane) - s
    first = int(np.argmax(line.place * links[0].length_m >= passed_m - _BEHIND_M))
    kept = np.arange(first, len(line.points) - int(max(shared_m - _SHARED_M, 0.0) / STEP_M))
    if len(kept) < 2 or line.faulty[kept].any():
        return None
    return line.route(kept, tuple(path), left_hand=route.left_hand, leads_to=route)


def _length_m(network: RoadNetwork, lane: int) -> float:
    return network.roads[network.lanes[lane].road].length
