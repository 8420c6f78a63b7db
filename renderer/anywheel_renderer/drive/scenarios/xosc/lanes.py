"""An OpenDRIVE file's lanes as ways that actors go along, and where on them an actor is."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np

from anywheel_renderer.drive.scenarios.actor import ScenarioActor, locate
from anywheel_renderer.drive.scenarios.model import Spot
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.opendrive.reading import read_opendrive
from anywheel_renderer.world.maps.opendrive.stretches import Strand, Stretch, measure_out, move_to_origin
from anywheel_renderer.world.road import Road

Itinerary = tuple[Stretch, ...]
"""The stretches of a route, in order."""

_AHEAD_M, _BEHIND_M = 30_000.0, 500.0
_OWN_WAY_M = 12.0  # an actor that is further from its way is looked for on every road
_SWERVE_ROWS = 20


class Whereabouts(NamedTuple):
    stretch: Stretch
    s: float
    t: float
    lane: int


class Way(Road):
    """A lane's centre in the direction of its traffic, with the lanes before and after it."""

    strands: list[Strand]
    owners: Array
    """For each point, the index of its strand."""
    file_s: Array


class Lanes:
    def __init__(self, path: Path) -> None:
        file = read_opendrive(path)
        self.origin = complex(*move_to_origin(file)) if file.roads else 0j
        self.stretches: dict[str, list[Stretch]] = {}
        self._before: dict[Strand, list[Strand]] = {}
        self._ways: dict[tuple[Stretch, int, Itinerary], tuple[Way, int]] = {}
        for stretch in measure_out(file):
            self.stretches.setdefault(stretch.road.id, []).append(stretch)
            for strand in stretch.strands.values():
                for onward in strand.onward:
                    self._before.setdefault(onward, []).append(strand)

    def stretch_at(self, road: str, s: float) -> Stretch:
        """Beyond the road's ends it is the first or the last."""
        return next((it for it in self.stretches[road] if s < it.s[-1]), self.stretches[road][-1])

    def spot(self, stretch: Stretch, lane: int, s: float, route: Itinerary = ()) -> Spot:
        """On a lane's centre. An `s` beyond the stretch goes on along the way."""
        if (key := (stretch, lane, route)) not in self._ways:
            self._ways[key] = self._way(_strand(stretch, lane), route)
        way, own = self._ways[key]
        order = 1 if stretch.road.runs_along(lane) else -1
        rows = way.owners == own
        known_s, stations = way.file_s[rows][::order], way.stations[rows][::order]
        beyond_m = s - min(max(s, known_s[0]), known_s[-1])
        return Spot(way, float(np.interp(s, known_s, stations) + order * beyond_m))

    def spot_at(self, stretch: Stretch, s: float, t: float, route: Itinerary = ()) -> Spot:
        spot = self.spot(stretch, lane_at(stretch, s, t), s, route)
        x, y, _ = stretch.road.point(np.array([s]), t)[0].tolist()
        inside = stretch.s[0] <= s <= stretch.s[-1]
        return Spot(spot.way, *locate(spot.way, complex(x, y), spot.s_m)) if inside else spot

    def whereabouts(self, actor: ScenarioActor) -> Whereabouts:
        way = actor.way
        if isinstance(way, Way) and abs(actor.offset_m) < _OWN_WAY_M and 0 <= actor.s_m <= way.length:
            return self.on_way(way, actor.s_m, actor.at)
        return self.nearest(actor.at, actor.z, actor.yaw)

    def on_way(self, way: Way, s_m: float, point: complex) -> Whereabouts:
        row = min(int(np.searchsorted(way.stations, s_m)), len(way.owners) - 1)
        return _projected(way.strands[way.owners[row]].stretch, float(way.file_s[row]), point)

    def nearest(self, point: complex, z: float | None, yaw: float) -> Whereabouts:
        """Among lanes that overlap, as in a junction, it takes one that runs the way of `yaw`."""
        strands, owners, rows, directions = self._every_lane
        misses = np.abs(rows[:, 0] + 1j * rows[:, 1] - point) + (0 if z is None else np.abs(rows[:, 2] - z))
        row = int((misses - 0.5 * (directions * cmath.rect(1, -yaw)).real).argmin())
        return _projected(strands[owners[row]].stretch, float(rows[row, 4]), point)

    @cached_property
    def _every_lane(self) -> tuple[list[Strand], Array, Array, Array]:
        strands = [_strand(it, lane) for road in self.stretches.values() for it in road for lane in it.edges]
        owners = np.repeat(np.arange(len(strands)), [len(it.rows) for it in strands])
        steps = np.concatenate([np.gradient(it.rows[:, 0] + 1j * it.rows[:, 1]) for it in strands])
        return strands, owners, np.vstack([it.rows for it in strands]), np.exp(1j * np.angle(steps))

    def route(self, stops: Sequence[Whereabouts]) -> Itinerary | None:
        """The shortest that passes each stop in the direction of its lane."""
        ends = [(it.stretch, it.stretch.road.runs_along(it.lane)) for it in stops]
        try:
            legs = [nx.dijkstra_path(self._turns, a, b)[1:] for a, b in nx.utils.pairwise(ends)]
        except (nx.NetworkXNoPath, nx.NodeNotFound):
            return None
        return (stops[0].stretch, *(stretch for leg in legs for stretch, _ in leg))

    @cached_property
    def _turns(self) -> nx.DiGraph:
        def side(strand: Strand) -> tuple[Stretch, bool]:
            return strand.stretch, strand.stretch.road.runs_along(strand.number)

        turns = nx.DiGraph()
        for strand in self._every_lane[0]:
            turns.add_node(side(strand))
            turns.add_weighted_edges_from(
                (side(strand), side(it), np.ptp(it.stretch.s)) for it in strand.onward
            )
        return turns

    def _way(self, own: Strand, route: Itinerary) -> tuple[Way, int]:
        """And the index of that strand in it."""
        behind, ahead = [own], [own]
        while _length_m(behind[1:]) < _BEHIND_M and (before := self._before.get(behind[-1])):
            behind.append(min(before, key=lambda it: (it.stretch not in route, _bend(it))))
        rest = list(route[route.index(own.stretch) + 1 :]) if own.stretch in route else []
        length_m = 0.0
        while length_m < _AHEAD_M and (following := self._following(ahead[-1], rest)):
            ahead.append(following)
            length_m += _length_m([following])
        strands = [*behind[:0:-1], *ahead]
        parts = [it.rows for it in strands]
        for k in range(1, len(parts)):  # where a route leaves from another lane, the way cuts across to it
            if np.abs(parts[k][0, :2] - parts[k - 1][-1, :2]).max() > 1 and strands[k - 1] is not own:
                parts[k - 1] = parts[k - 1][: max(len(parts[k - 1]) - _SWERVE_ROWS, 1)]
        rows, owners = np.vstack(parts), np.repeat(np.arange(len(parts)), [len(it) for it in parts])
        kept = np.append(np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1) > 0.01, True)
        way = Way(rows[kept, :3], rows[kept, 3], lanes=1, one_way=True)
        way.strands, way.owners, way.file_s = strands, owners[kept], rows[kept, 4]
        return way, len(behind) - 1

    def _following(self, strand: Strand, rest: list[Stretch]) -> Strand | None:
        """The route's next, which it takes from `rest`, or else the straightest."""
        stretch, wanted = strand.stretch, rest.pop(0) if rest else None
        beside = sorted(
            (it for it in stretch.strands.values() if it.number * strand.number > 0),
            key=lambda it: abs(it.number - strand.number),
        )
        if strand.number not in stretch.strands:  # a pavement or a shoulder goes on within its own road
            road = self.stretches[stretch.road.id]
            k = road.index(stretch) + (1 if stretch.road.runs_along(strand.number) else -1)
            return (
                _strand(road[k], strand.number)
                if 0 <= k < len(road) and strand.number in road[k].edges
                else None
            )
        routed = (onward for it in beside for onward in it.onward if onward.stretch is wanted)
        return next(routed, None) or min(strand.onward, key=_bend, default=None)


def lane_at(stretch: Stretch, s: float, t: float) -> int:
    """Beyond the last lane it is that one."""
    row = int(np.abs(stretch.s - s).argmin())
    point = stretch.road.point(stretch.s[row : row + 1], t)[0, :2]

    def outside_m(lane: int) -> float:
        inner, outer = (edge[row, :2] for edge in stretch.edges[lane])
        return float(math.dist((inner + outer) / 2, point) - math.dist(inner, outer) / 2)

    return min(stretch.edges, key=outside_m)


def _projected(stretch: Stretch, s: float, point: complex) -> Whereabouts:
    for _ in range(2):
        x, y, _ = stretch.road.point(np.array([s]), 0.0)[0].tolist()
        local = (point - complex(x, y)) * cmath.rect(1.0, -float(stretch.road.heading(np.array(s))))
        s += local.real
    return Whereabouts(stretch, s, local.imag, lane_at(stretch, s, local.imag))


def _strand(stretch: Stretch, lane: int) -> Strand:
    return stretch.strands.get(lane) or stretch.strand_of(lane)


def _length_m(strands: Sequence[Strand]) -> float:
    return sum(max(float(np.ptp(it.stretch.s)), 1.0) for it in strands)


def _bend(strand: Strand) -> float:
    first, last = (complex(*(b - a)[:2]) for a, b in (strand.rows[:2], strand.rows[-2:]))
    return abs(cmath.phase(last * first.conjugate()))
