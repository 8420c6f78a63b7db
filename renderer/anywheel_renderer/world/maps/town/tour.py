"""The autopilot's tour of a town, and the place on it where cars start."""

import cmath
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.network import Network, Street
from anywheel_renderer.world.maps.town.street_graph import Segment, parts
from anywheel_renderer.world.maps.town.tour_lanes import Lane, find_lanes
from anywheel_renderer.world.maps.town.tour_line import STEP_M, Line, curvatures, draw_line
from anywheel_renderer.world.maps.town.tour_walk import Turns, best_circuit, walk
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.maps.town.turning_circles import PAVED_M, Circle, find_circles
from anywheel_renderer.world.road import Road

_SHARPEST_RAD = math.radians(125)
_TURN_M, _TURNING_ROUND_M = 25.0, 150.0  # what a right angle and a turning circle cost
_ATTEMPTS = 30
_ENOUGH_M, _ENOUGH_SHARE = 1000.0, 0.3  # a tour shorter than both is worth bending the rules for
_BEHIND_M, _AHEAD_M = 45.0, 60.0  # of straight street about the start
_SERVICE_RANK = 5


@dataclass
class _Tour:
    lanes: Sequence[Lane]
    circles: Mapping[tuple[int, int], Circle]
    route: list[int]
    line: Line
    lawful: bool

    @property
    def length_m(self) -> float:
        return len(self.line.points) * STEP_M


def plan_tour(job: Job, town: TownMap, segments: Sequence[Segment], streets: list[Street]) -> Network:
    tour = _best_tour(job, town, segments, streets)
    if not tour.lawful:
        job.note("streets.wrong_way")
    driven = set(zip(tour.route, np.roll(tour.route, -1).tolist(), strict=True))
    circles = [
        ((circle.centre.real, circle.centre.imag, 0.0), PAVED_M)
        for (i, j), circle in tour.circles.items()
        if (i, j) in driven
        or (circle.roomy and tour.lanes[i].opposite == j and tour.lanes[i].rank < _SERVICE_RANK)
    ]
    line = tour.line
    order = np.roll(np.arange(len(line.points)), round(_BEHIND_M / STEP_M) - _start(town, tour))
    points = np.column_stack([line.points.real, line.points.imag, line.z])[order]
    road = Road(points, line.width_m[order], closed=True, lanes=1, one_way=True, left_hand=job.left_hand)
    limits = line.limit_kmh[order]
    signs = np.flatnonzero(np.diff(limits, prepend=0.0))
    road.limits = np.column_stack([road.stations[signs], limits[signs]]).tolist()
    return Network(streets, circles, road, {"start": road.wrap(_BEHIND_M)})


def _best_tour(job: Job, town: TownMap, segments: Sequence[Segment], streets: list[Street]) -> _Tour:
    """If keeping to the rules gives too short a tour, take room to turn, then ignore one-way signs."""
    labels = parts(segments)
    lengths = np.bincount(labels, [street.road.length for street in streets])
    chief = int(lengths.argmax())
    enough_m = min(_ENOUGH_M, _ENOUGH_SHARE * lengths[chief])
    found: list[_Tour] = []
    for lawful in (True, False):
        lanes = find_lanes(segments, streets, lawful=lawful)
        circles = find_circles(town, streets, lanes)
        part = [int(labels[lane.streets[0]]) for lane in lanes]
        largest = [i for i in range(len(lanes)) if part[i] == chief]
        roomy = {turn: circle for turn, circle in circles.items() if circle.roomy}
        choices = [(largest, roomy), (largest, circles)]
        if lawful:  # the halves of a dual carriageway may meet only at their turning circles
            halves = {chief, *(part[j] for i, j in circles if part[i] == chief)}
            if len(halves) > 1:
                choices.append(([i for i in range(len(lanes)) if part[i] in halves], circles))
        elif not found:
            choices.append((list(range(len(lanes))), circles))
        for chosen, allowed in choices:
            if drawn := _draw(town, lanes, _turns(lanes, chosen, allowed), circles, job.left_hand):
                found.append(_Tour(lanes, circles, *drawn, lawful))
                if found[-1].length_m >= enough_m:
                    return found[-1]
    if not found:
        raise UserError(
            f"{job.path.name} has no street on which a car can drive and turn round. Export a larger area."
        )
    return max(found, key=lambda tour: tour.length_m)


def _turns(lanes: Sequence[Lane], chosen: list[int], circles: Mapping[tuple[int, int], Circle]) -> Turns:
    leaving = defaultdict(list)
    for j in chosen:
        leaving[lanes[j].start].append(j)
    turns: Turns = {i: {} for i in chosen}
    for i in chosen:
        for j in leaving[lanes[i].end]:
            angle = abs(cmath.phase(lanes[j].entry / lanes[i].exit))
            if angle < _SHARPEST_RAD and j != lanes[i].opposite:
                turns[i][j] = _TURN_M * (angle / (math.pi / 2)) ** 2
    for i, j in circles:
        if i in turns and j in turns:
            turns[i][j] = _TURNING_ROUND_M
    return turns


def _draw(
    town: TownMap,
    lanes: Sequence[Lane],
    turns: Turns,
    circles: Mapping[tuple[int, int], Circle],
    left_hand: bool,
) -> tuple[list[int], Line] | None:
    """Only the drawn line shows whether a car can take a run of turns, so forbid what fails and try again."""
    middle = _middle(town)

    def promise(i: int) -> float:
        lane = lanes[i]
        straight_m = min(abs(lane.line[-1] - lane.line[0]), 120.0) * (not lane.facts[:, 0].any())
        return float(3 * straight_m - np.abs(lane.line - middle).mean() - 40 * max(lane.rank - 2, 0) ** 2)

    for _ in range(_ATTEMPTS):
        circuit = best_circuit(lanes, turns)
        if not circuit:
            break
        route = walk(lanes, turns, circuit, max(sorted(circuit), key=promise))
        line = draw_line(lanes, route, circles, left_hand=left_hand)
        if not line.faulty.any():
            return route, line
        for place in line.place[line.faulty & ~np.roll(line.faulty, 1) | line.faulty.all()].tolist():
            _forbid(lanes, turns, route, place)
    return None


def _forbid(lanes: Sequence[Lane], turns: Turns, route: list[int], place: float) -> None:
    """The sharper of the turns near a fault, or the whole lane if there is none."""
    k, share = int(place), place % 1
    before, i, after = route[k - 1], route[k], route[(k + 1) % len(route)]
    near = [
        turn
        for turn, part in (((before, i), share), ((i, after), 1 - share))
        if part * lanes[i].length_m < 15
    ]
    if near:
        a, b = min(near, key=lambda turn: (lanes[turn[1]].entry / lanes[turn[0]].exit).real)
        turns[a].pop(b, None)
    else:
        turns[i].clear()


def _start(town: TownMap, tour: _Tour) -> int:
    """A point of the line: straight, level, on a proper street, among buildings and near the middle."""
    line = tour.line
    spots = np.arange(0, len(line.points), 4)
    window = (spots[:, None] + np.arange(-_BEHIND_M // STEP_M, _AHEAD_M // STEP_M, dtype=int)) % len(
        line.points
    )
    ranks = np.array([tour.lanes[i].rank for i in tour.route])[line.place.astype(int)]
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
