"""Each lane section of a file, measured out in space, and which of its lanes lead into which."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.opendrive.description import DRIVEN, FileRoad, OpenDrive, Section

MAX_SIDE_KM, MAX_WIDTH_M = 20, 200
NARROW_M = 2.0
"""No car fits in a lane where it is narrower."""
_OWN_ORIGIN_M = 1500.0  # roads whose middle is further from the file's origin are drawn about another
_SHORTEST_M = 3.0
_SAGITTA_M = 0.002  # how far a chord between two points may lie from the bend
_TOUCHING_M, _LINKED_M = 0.5, 2.5


@dataclass(eq=False)
class Strand:
    """A lane within one section."""

    stretch: "Stretch"
    number: int
    rows: Array
    """As in a `Survey`, in the order in which they are driven."""
    onward: list["Strand"] = field(default_factory=list)


@dataclass(eq=False)
class Stretch:
    road: FileRoad
    section: Section
    s: Array
    edges: dict[int, tuple[Array, Array]]
    strands: dict[int, Strand] = field(default_factory=dict)
    """The lanes that traffic uses."""

    @property
    def is_passage(self) -> bool:
        """In a junction, or too short to stand in: it becomes part of a connection, and not a road."""
        return bool(self.road.junction) or self.s[-1] - self.s[0] < _SHORTEST_M

    def strand_of(self, number: int) -> Strand:
        inner, outer = self.edges[number]
        width = np.linalg.norm(outer - inner, axis=1)
        rows = np.column_stack([(inner + outer) / 2, width, self.s, np.full(len(self.s), number)])
        return Strand(self, number, rows if self.road.runs_along(number) else rows[::-1])

    def border(self, side: int) -> Array:
        """The left (1) or right (-1) edge of all its lanes."""
        last = max(self.edges, key=lambda number: side * number)
        return self.edges[last][last * side > 0]


def move_to_origin(file: OpenDrive) -> tuple[float, float]:
    """Returns the point of the file, in whole kilometres, that is now (0, 0)."""
    points = np.vstack([road.reference[:, 1:3] for road in file.roads.values()])
    if np.ptp(points, axis=0).max() > MAX_SIDE_KM * 1000:
        raise UserError(say("opendrive.too_far", km=MAX_SIDE_KM))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    x, y = (middle.round(-3) + 0.0).tolist() if np.abs(middle).max() > _OWN_ORIGIN_M else (0.0, 0.0)
    for road in file.roads.values():
        road.reference[:, 1:3] -= x, y
    return x, y


def measure_out(file: OpenDrive) -> list[Stretch]:
    by_road = {id: [_stretch(road, section) for section in road.sections] for id, road in file.roads.items()}
    for a, b, reach_m in _candidates(file, by_road):
        for source, target in ((a, b), (b, a)):
            if target not in source.onward and _leads_into(source, target, reach_m):
                source.onward.append(target)
    return [stretch for stretches in by_road.values() for stretch in stretches]


def _stretch(road: FileRoad, section: Section) -> Stretch:
    coarse = np.linspace(section.start, section.end, int(section.end - section.start) + 2)
    bend = np.abs(np.diff(road.heading(coarse)) / np.diff(coarse)).max()
    step_m = np.clip(math.sqrt(8 * _SAGITTA_M / (bend + 1e-9)), 0.25, 0.9)
    s = np.linspace(section.start, section.end, int((section.end - section.start) / step_m) + 2)
    stretch = Stretch(road, section, s, road.lane_edges(section, s))
    middle = road.point(s, 0.0)
    reach_m = max(np.abs(edge - middle).max() for pair in stretch.edges.values() for edge in pair)
    if reach_m > MAX_WIDTH_M / 2 or (np.abs(np.diff(middle[:, 2])) > 5).any() or abs(middle[0, 2]) > 1e4:
        raise UserError(say("opendrive.wild", id=road.id, s=round(section.start), limit=MAX_WIDTH_M))
    driven = (stretch.strand_of(number) for number in stretch.edges if section.lanes[number].kind in DRIVEN)
    stretch.strands = {strand.number: strand for strand in driven if strand.rows[:, 3].max() >= NARROW_M}
    return stretch


def _candidates(file: OpenDrive, by_road: dict[str, list[Stretch]]) -> Iterator[tuple[Strand, Strand, float]]:
    """Lanes that may meet, and how near they must come. Files leave links out, and get their ends wrong."""
    named: dict[tuple[str, str], set[tuple[int, int]]] = defaultdict(set)
    for link in file.lane_links:
        named[link.road, link.other_road].add((link.lane, link.other_lane))
    for roads, links in named.items():
        ends = (by_road.get(road, [])[:1] + by_road.get(road, [])[-1:] for road in roads)
        for (a, b), (i, j) in product(product(*ends), sorted(links)):
            if i in a.strands and j in b.strands:
                yield a.strands[i], b.strands[j], _LINKED_M
    for id, stretches in by_road.items():
        meetings = [(a, b, True) for a, b in pairwise(stretches)]
        for at_end, other in enumerate(file.roads[id].links):
            if other and other.road in by_road:
                meetings.append((stretches[-at_end], by_road[other.road][-other.at_end], bool(at_end)))
        for a, b, onward in meetings:
            for (i, first), (j, second) in product(a.strands.items(), b.strands.items()):
                lane = a.section.lanes[i]
                linked = j in (lane.successors if onward else lane.predecessors)
                yield first, second, _LINKED_M if linked else _TOUCHING_M


def _leads_into(source: Strand, target: Strand, reach_m: float) -> bool:
    last, first = source.rows[-1], target.rows[0]
    aligned = (last - source.rows[-2])[:2] @ (target.rows[1] - first)[:2] > 0
    return bool(aligned and min(last[3], first[3]) >= NARROW_M and math.dist(last[:3], first[:3]) < reach_m)
