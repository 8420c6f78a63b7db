"""A world's roads with their lanes, junctions and rules, and the questions that they answer."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.network.parts import (
    Connection,
    Crossing,
    Junction,
    Lane,
    LanePosition,
    Signal,
    TurningCircle,
    TurnRestriction,
)
from anywheel_renderer.world.network.road_index import LEVEL_WEIGHT, RoadIndex
from anywheel_renderer.world.road import Pose, Road

_WRONG_WAY_M = 5.0  # a lane at right angles to a car counts as this much further from it


@dataclass
class RoadNetwork:
    """`linking.link_roads` makes one."""

    roads: list[Road]
    lanes: list[Lane] = field(default_factory=list)
    junctions: list[Junction] = field(default_factory=list)
    crossings: list[Crossing] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    restrictions: list[TurnRestriction] = field(default_factory=list)
    origin: tuple[float, float] = (0.0, 0.0)
    """In a file's own coordinates, if they are too large to draw in. Logs and tables add it back."""
    footpaths: list[list[Vec3]] = field(default_factory=list)
    """The lines along the pavements on which people walk, which the paver traces. A ring ends as it began."""

    def __post_init__(self) -> None:
        self._connection_lines: dict[tuple[int, int], Road] = {}

    @cached_property
    def index(self) -> RoadIndex:
        return RoadIndex(self.roads)

    @cached_property
    def junction_at(self) -> dict[int, Junction]:
        return {junction.node: junction for junction in self.junctions}

    @cached_property
    def _lanes_by_direction(self) -> dict[tuple[int, bool], list[int]]:
        found: dict[tuple[int, bool], list[int]] = {}
        for i, lane in enumerate(self.lanes):
            found.setdefault((lane.road, lane.forward), []).append(i)
        return found

    def lanes_of(self, road: int, forward: bool) -> list[int]:
        """The lanes of one direction, from the kerb inwards."""
        return self._lanes_by_direction.get((road, forward), [])

    @property
    def connections(self) -> list[Connection]:
        return [connection for junction in self.junctions for connection in junction.connections]

    @property
    def turning_circles(self) -> list[TurningCircle]:
        return [connection.circle for connection in self.connections if connection.circle]

    def junction_ahead(self, lane: int) -> Junction | None:
        """A ring has none."""
        nodes = self.roads[self.lanes[lane].road].nodes
        return self.junction_at[nodes[self.lanes[lane].forward]] if nodes else None

    def exits(self, lane: int) -> dict[int, Connection]:
        """Where a car can go from this lane or its neighbours, by the kerbside lane of each road."""
        junction, lanes = self.junction_ahead(lane), self.lanes
        return {
            lanes[connection.target].kerbside: connection
            for connection in (junction.connections if junction else ())
            if lanes[connection.source].kerbside == lanes[lane].kerbside
        }

    def first_forbidden(self, path: Sequence[int]) -> int | None:
        """The index of a lane in a path that a turn restriction closes to it."""
        roads = [self.lanes[lane].road for lane in path]
        for rule in self.restrictions:
            *lead, last = rule.roads
            for i in range(len(lead), len(roads)) if lead[0] in roads else ():
                if roads[i - len(lead) : i] == lead and (roads[i] == last) != rule.only:
                    junction = self.junction_ahead(path[i - len(lead)])
                    if junction and junction.node == rule.node:
                        return i
        return None

    def lane_pose(self, lane: int, s: float) -> Pose:
        """On a lane's centre at a station of its road, facing as its traffic does."""
        part = self.lanes[lane]
        road = self.roads[part.road]
        if part.survey:
            behind, here, ahead = self.lane_line(lane, s + np.array([-0.5, 0.0, 0.5])).tolist()
            if not part.forward:
                behind, ahead = ahead, behind
            return Pose(here[0], here[1], here[2], math.atan2(ahead[1] - behind[1], ahead[0] - behind[0]))
        yaw = math.remainder(road.heading(s) + math.pi * (not part.forward), math.tau)
        return Pose(*road.to_world(s, part.across * road.width(s)), yaw)

    def lane_line(self, lane: int, s: Array) -> Array:
        """A lane's centre at many stations of its road: (n, 3)."""
        road = self.roads[self.lanes[lane].road]
        if survey := self.lanes[lane].survey:
            return np.column_stack([np.interp(s, road.stations, axis) for axis in survey.rows.T[:3]])
        return road.line(s, self.lanes[lane].across * np.interp(s, road.stations, road.widths))

    def lane_offset(self, lane: int, s: float) -> float:
        """Of its centre, to the left of its road's centre line."""
        part = self.lanes[lane]
        road = self.roads[part.road]
        if not part.survey:
            return part.across * road.width(s)
        x, y, _ = (self.lane_line(lane, np.array([s]))[0] - road.to_world(s)).tolist()
        return float(y * math.cos(road.heading(s)) - x * math.sin(road.heading(s)))

    def connection_line(self, connection: Connection) -> Road:
        """The way through a junction, as a road of one lane."""
        key = connection.source, connection.target
        if key not in self._connection_lines:
            self._connection_lines[key] = self._draw(connection)
        return self._connection_lines[key]

    def _draw(self, connection: Connection) -> Road:
        source, target = self.lanes[connection.source], self.lanes[connection.target]
        before, after = self.roads[source.road], self.roads[target.road]
        limit = min(before.limits_kmh(np.array(source.end_m)), after.limits_kmh(np.array(target.start_m)))
        if connection.survey:
            rows = connection.survey.rows
            return Road(rows[:, :3], rows[:, 3], lanes=1, one_way=True, limits=[(0.0, float(limit))])
        start = self.lane_pose(connection.source, source.end_m)
        end = self.lane_pose(connection.target, target.start_m)
        stops = [
            start,
            *(circle_poses(connection.circle, before.left_hand) if connection.circle else ()),
            end,
        ]
        line = np.vstack([*(_curve(a, b)[:-1] for a, b in pairwise(stops)), _point(end)])
        widths = before.width(source.end_m) / before.lanes, after.width(target.start_m) / after.lanes
        return Road(
            line, np.linspace(*widths, len(line)), lanes=1, one_way=True, limits=[(0.0, float(limit))]
        )

    def nearest_road(self, position: Vec3) -> tuple[Road, float, float]:
        """The road, the station on it, and the offset from it."""
        _, road, s, offset = min(self.index.near(position))
        return self.roads[road], s, offset

    def lane_at(self, position: Vec3, yaw: float) -> LanePosition:
        """The nearest lane that runs the way of `yaw`. In a junction, the offset is from a connection."""
        found = []
        for _, i, s, offset in self.index.near(position):
            road = self.roads[i]
            forward = math.cos(road.heading(s) - yaw) >= 0 or not self.lanes_of(i, False)
            centres = {k: self.lane_offset(k, s) for k in self.lanes_of(i, forward)}
            best = min(centres, key=lambda k: abs(offset - centres[k]))
            lane, sign = self.lanes[best], 1 if forward else -1
            lines = [(road, s, sign * (offset - centres[best]), sign)]
            if road.nodes and not sign * lane.start_m <= sign * s <= sign * lane.end_m:
                junction = self.junction_at[road.nodes[forward == (sign * s > sign * lane.end_m)]]
                curves = [
                    self.connection_line(way)
                    for way in junction.connections
                    if best in (way.source, way.target) and way.has_room
                ]
                lines = [(curve, *curve.from_world(*position[:2]), 1) for curve in curves] or lines
            for line, along, aside, direction in lines:
                miss_m = math.hypot(aside, LEVEL_WEIGHT * (line.to_world(along)[2] - position[2]))
                miss_m += _WRONG_WAY_M * (1 - direction * math.cos(line.heading(along) - yaw))
                found.append((miss_m, LanePosition(best, i, s, aside)))
        return min(found, key=lambda each: each[0])[1]


def circle_poses(circle: TurningCircle, left_hand: bool, count: int = 7) -> list[Pose]:
    """Round the far side of a turning circle."""
    side, (x, y, z) = -1 if left_hand else 1, circle.centre
    angles = (circle.yaw + side * np.linspace(-2.1, 2.1, count)).tolist()
    return [
        Pose(x + circle.driven_m * math.cos(a), y + circle.driven_m * math.sin(a), z, a + side * math.pi / 2)
        for a in angles
    ]


def _point(pose: Pose) -> Array:
    return np.array([pose.x, pose.y, pose.z])


def _curve(start: Pose, end: Pose) -> Array:
    """A cubic Bezier curve, which is nearly an arc where an arc would fit."""
    a, d = _point(start), _point(end)
    out, into = cmath.exp(1j * start.yaw), cmath.exp(1j * end.yaw)
    reach = max(math.dist(a[:2], d[:2]), 0.01) / (3 * math.cos(cmath.phase(into / out) / 4) ** 2)
    b = np.add(a, (reach * out.real, reach * out.imag, (end.z - start.z) / 3))
    c = np.subtract(d, (reach * into.real, reach * into.imag, (end.z - start.z) / 3))
    t = np.linspace(0.0, 1.0, 13)[:, None]
    curve: Array = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    return curve
