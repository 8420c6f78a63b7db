"""The autopilot's tour of a town, and the place on it where cars start."""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np
import shapely

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.links import TownLink, find_links
from anywheel_renderer.world.maps.town.street_graph import Segment, parts
from anywheel_renderer.world.maps.town.tour_walk import best_circuit, walk
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.maps.town.traffic_rules import link_town
from anywheel_renderer.world.maps.town.turning_circles import CircleSite, find_circles
from anywheel_renderer.world.network.linking import add_turning_circle
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.network.route_line import STEP_M, RouteLine, curvatures, draw_line
from anywheel_renderer.world.network.searching import (
    SHARPEST_RAD,
    TURNING_ROUND_M,
    point_towards,
    turn_cost_m,
)
from anywheel_renderer.world.road import SERVICE_RANK, Road

START_M = 45.0
"""The station at which cars start, with straight street behind them."""
_AHEAD_M = 60.0  # of straight street after the start
_ATTEMPTS = 30
_ENOUGH_M, _ENOUGH_SHARE = 1000.0, 0.3  # a tour shorter than both is worth bending the rules for

_Circles = Mapping[tuple[int, int], CircleSite]


@dataclass
class _Tour:
    network: RoadNetwork
    links: Sequence[TownLink]
    circles: _Circles
    route: list[int]
    line: RouteLine
    lawful: bool

    @property
    def length_m(self) -> float:
        return len(self.line.points) * STEP_M


def plan_tour(
    job: Job, town: TownMap, segments: Sequence[Segment], roads: list[Road]
) -> tuple[RoadNetwork, Route]:
    """The network is made along with the tour, which decides where turning circles are needed."""
    tour = _best_tour(job, town, segments, roads)
    network, links, line = tour.network, tour.links, tour.line
    if not tour.lawful:
        job.note("streets.wrong_way")
    driven = set(nx.utils.pairwise(tour.route, cyclic=True))
    for (i, j), site in tour.circles.items():
        if (i, j) in driven or (site.roomy and links[i].opposite == j and links[i].rank < SERVICE_RANK):
            add_turning_circle(network, links[i].lanes[-1], links[j].lanes[0], site.circle)
    order = np.roll(np.arange(len(line.points)), round(START_M / STEP_M) - _start(town, tour))
    first = int(line.place[order[0]])
    path = tuple(lane for i in tour.route[first:] + tour.route[:first] for lane in links[i].lanes)
    route = line.route(order, path, left_hand=job.left_hand)
    point_towards(network, route)
    return network, route


def _best_tour(job: Job, town: TownMap, segments: Sequence[Segment], roads: list[Road]) -> _Tour:
    """If keeping to the rules gives too short a tour, take room to turn, then ignore one-way signs."""
    labels = parts(segments)
    lengths = np.bincount(labels, [road.length for road in roads])
    chief = int(lengths.argmax())
    enough_m = min(_ENOUGH_M, _ENOUGH_SHARE * lengths[chief])
    found: list[_Tour] = []
    for lawful in (True, False):
        network = link_town(town, segments, roads, contraflow=not lawful)
        links = find_links(segments, network)
        circles = find_circles(town, roads, links)
        part = [int(labels[link.roads[0]]) for link in links]
        largest = [i for i in range(len(links)) if part[i] == chief]
        roomy = {turn: site for turn, site in circles.items() if site.roomy}
        choices = [(largest, roomy), (largest, circles)]
        if lawful:  # the halves of a dual carriageway may meet only at their turning circles
            halves = {chief, *(part[j] for i, j in circles if part[i] == chief)}
            if len(halves) > 1:
                choices.append(([i for i in range(len(links)) if part[i] in halves], circles))
        elif not found:
            choices.append((list(range(len(links))), circles))
        for chosen, allowed in choices:
            turns = _turns(network, links, chosen, allowed)
            if drawn := _draw(town, network, links, turns, circles):
                found.append(_Tour(network, links, circles, *drawn, lawful))
                if found[-1].length_m >= enough_m:
                    return found[-1]
    if not found:
        raise UserError(say("map_error.no_turning", name=job.path.name))
    return max(found, key=lambda tour: tour.length_m)


def _turns(
    network: RoadNetwork, links: Sequence[TownLink], chosen: list[int], circles: _Circles
) -> nx.DiGraph:
    """From each link to those that a car can go on to, with what the turn costs in metres."""
    beginning = {links[j].lanes[0]: j for j in chosen}
    turns = nx.DiGraph()
    turns.add_nodes_from(chosen)
    for i in chosen:
        for j in sorted(beginning[lane] for lane in network.exits(links[i].lanes[-1]) if lane in beginning):
            angle = abs(cmath.phase(links[j].entry / links[i].exit))
            if angle < SHARPEST_RAD and j != links[i].opposite:
                turns.add_edge(i, j, cost_m=turn_cost_m(angle))
    turns.add_edges_from([(i, j) for i, j in circles if i in turns and j in turns], cost_m=TURNING_ROUND_M)
    return turns


def _draw(
    town: TownMap,
    network: RoadNetwork,
    links: Sequence[TownLink],
    turns: nx.DiGraph,
    circles: _Circles,
) -> tuple[list[int], RouteLine] | None:
    """Only the drawn line shows whether a car can take a run of turns, so forbid what fails and try again."""
    middle = _middle(town)

    @cache
    def promise(i: int) -> float:
        link = links[i]
        straight_m = min(abs(link.line[-1] - link.line[0]), 120.0) * (not link.facts[:, 0].any())
        return float(3 * straight_m - np.abs(link.line - middle).mean() - 40 * max(link.rank - 2, 0) ** 2)

    for _ in range(_ATTEMPTS):
        circuit = best_circuit(links, turns)
        if not circuit:
            break
        route = walk(links, turns, circuit, max(sorted(circuit), key=promise))
        steps = [(k, lane) for k, i in enumerate(route) for lane in links[i].lanes] * 2
        if (banned := network.first_forbidden([lane for _, lane in steps])) is not None:
            turns.remove_edge(route[steps[banned][0] - 1], route[steps[banned][0]])
            continue
        sites = [circles.get(turn) for turn in nx.utils.pairwise(route, cyclic=True)]
        rounds = [site.circle if site else None for site in sites]
        line = draw_line([links[i] for i in route], rounds, left_hand=network.roads[0].left_hand)
        if not line.faulty.any():
            return route, line
        for place in line.place[line.faulty & ~np.roll(line.faulty, 1) | line.faulty.all()].tolist():
            _forbid(links, turns, route, place)
    return None


def _forbid(links: Sequence[TownLink], turns: nx.DiGraph, route: list[int], place: float) -> None:
    """The sharper of the turns near a fault, or the whole link if there is none."""
    k, share = int(place), place % 1
    before, i, after = route[k - 1], route[k], route[(k + 1) % len(route)]
    near = [
        turn
        for turn, part in (((before, i), share), ((i, after), 1 - share))
        if part * links[i].length_m < 15
    ]
    if near:
        turns.remove_edges_from(
            [min(near, key=lambda turn: (links[turn[1]].entry / links[turn[0]].exit).real)]
        )
    else:
        turns.remove_edges_from(list(turns.out_edges(i)))


def _start(town: TownMap, tour: _Tour) -> int:
    """A point of the line: straight, level, on a proper street, among buildings and near the middle."""
    line = tour.line
    spots = np.arange(0, len(line.points), 4)
    window = (spots[:, None] + np.arange(-START_M // STEP_M, _AHEAD_M // STEP_M, dtype=int)) % len(
        line.points
    )
    ranks = np.array([tour.links[i].rank for i in tour.route])[line.place.astype(int)]
    score: Array = -12.0 * STEP_M * np.abs(curvatures(line.points))[window].sum(axis=1)
    score -= 5.0 * np.abs(line.z[window]).max(axis=1) + np.maximum(ranks[window] - 3, 0).mean(axis=1) ** 2
    score -= np.abs(line.points[spots] - _middle(town)) / 150.0
    score -= 3.0 * (np.minimum(line.place[spots] % 1, 1 - line.place[spots] % 1) < 0.2)  # not in a junction
    buildings = shapely.STRtree([outline.shape for outline in town.buildings])
    ahead = line.points[(spots + 12) % len(line.points)]
    along = np.exp(1j * np.angle(ahead - line.points[spots]))
    for view in (ahead + 14j * along, ahead - 14j * along):
        score[buildings.query(shapely.points(view.real, view.imag), "dwithin", 12.0)[0]] += 2.0
    return int(spots[score.argmax()])


def _middle(town: TownMap) -> complex:
    west, south, east, north = town.bounds
    return complex(west + east, south + north) / 2
