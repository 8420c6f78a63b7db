"""The lane that a car is in, as one line that runs on through the junctions ahead."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from anywheel_protocol.vehicle_messages import CURVATURE_STEP_M
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.network.parts import Connection, LanePosition
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.world import World

AHEAD_M = 150.0

_BEHIND_M = 20.0
_PIECE_M = 100.0
_SPACING_M = 1.0
_SEARCH_EVERY_S = 0.2
_SAME_LANE_M = 0.3
_CURVATURE_EDGES_M = np.arange(-0.5, AHEAD_M / CURVATURE_STEP_M + 1) * CURVATURE_STEP_M

Piece = tuple[int, Array]
"""A lane, and rows of x, y, z, width and speed limit along it or along the way into it."""


class LanePlace(NamedTuple):
    line: Road
    s_m: float
    offset_m: float
    heading_error: float
    """Radians to the left of the lane."""
    limit_mps: float
    """Infinite where there is none."""

    def curvatures(self) -> list[float]:
        """Here, and then every CURVATURE_STEP_M as far as AHEAD_M or the road's end."""
        count = int((self.line.length - self.s_m) / CURVATURE_STEP_M) + 1
        headings = np.interp(self.s_m + _CURVATURE_EDGES_M, self.line.stations, self.line.headings)
        curvatures: list[float] = ((headings[1:] - headings[:-1]) / CURVATURE_STEP_M).tolist()
        return curvatures[:count]


class LaneAhead:
    """It stays with a lane until the car has left it, so a junction's other ways do not distract it.

    At a junction it follows the lap if the world has one, and otherwise goes as straight as it can.
    """

    _line: Road
    _s_m: float

    def __init__(self, world: World, position: Vec3, yaw: float) -> None:
        self._network = world.network
        path = world.route.path if world.timed else ()
        self._lap = set(zip(path, (*path[1:], *path[:1]), strict=True))
        self._searched_s = -math.inf
        self._begin(self._network.lane_at(position, yaw), position, yaw)

    def follow(self, position: Vec3, yaw: float, time_s: float) -> LanePlace:
        if self._s_m > self._extend_at_m:
            self._extend(self._rows[self._line.stations > self._s_m - _BEHIND_M], position)
        place = self._place(position, yaw)
        is_in_lane = (
            abs(place.offset_m) <= place.line.width(place.s_m) / 2
            and abs(place.heading_error) < math.pi / 2
            and 0 < place.s_m < place.line.length
        )
        if not is_in_lane and time_s >= self._searched_s + _SEARCH_EVERY_S:
            self._searched_s, nearest = time_s, self._network.lane_at(position, yaw)
            if nearest.lane not in self._lanes or abs(nearest.offset_m - place.offset_m) > _SAME_LANE_M:
                self._begin(nearest, position, yaw)
                place = self._place(position, yaw)
        return place

    def _place(self, position: Vec3, yaw: float) -> LanePlace:
        line = self._line
        self._s_m, offset_m = line.from_world(position[0], position[1], self._s_m)
        limit_mps = self._limits_mps[bisect_right(self._stations, self._s_m) - 1]
        error = math.remainder(yaw - line.heading(self._s_m), math.tau)
        return LanePlace(line, self._s_m, offset_m, error, limit_mps)

    def _begin(self, here: LanePosition, position: Vec3, yaw: float) -> None:
        self._lanes: set[int] = set()
        self._pieces = self._from(here, position, yaw)
        self._extend(np.empty((0, 5)), position)

    def _extend(self, kept: Array, position: Vec3) -> None:
        parts, added_m = [kept], 0.0
        wanted_m = _PIECE_M if len(kept) else _BEHIND_M + AHEAD_M + _PIECE_M
        for lane, rows in self._pieces:
            self._lanes.add(lane)
            parts.append(rows)
            added_m += max(float(np.hypot(*np.diff(rows[:, :2], axis=0).T).sum()), _SPACING_M)
            if added_m >= wanted_m:
                break
        rows = np.vstack(parts)
        apart = np.hypot(*np.diff(rows[:, :2], axis=0).T) > 0.01
        self._rows = rows[np.append(True, apart)]
        self._line = line = Road(self._rows[:, :3], self._rows[:, 3], lanes=1, one_way=True)
        self._stations: list[float] = line.stations.tolist()
        self._limits_mps: list[float] = self._rows[:, 4].tolist()
        self._s_m = line.from_world(position[0], position[1], _BEHIND_M)[0]
        has_ended = added_m < wanted_m
        self._extend_at_m = math.inf if has_ended else line.length - AHEAD_M - 2 * CURVATURE_STEP_M

    def _from(self, here: LanePosition, position: Vec3, yaw: float) -> Iterator[Piece]:
        network, number = self._network, here.lane
        lane, road = network.lanes[number], network.roads[here.road]
        sign = 1 if lane.forward else -1
        start_m, way = here.s_m - sign * _BEHIND_M, None
        if road.nodes and not sign * lane.start_m <= sign * here.s_m <= sign * lane.end_m:
            junction = network.junction_at[road.nodes[lane.forward == (sign * here.s_m > sign * lane.end_m)]]
            ways = [it for it in junction.connections if number in (it.source, it.target) and it.has_room]
            way = min(ways, key=lambda it: self._miss_m(it, position, yaw), default=None)
        if way is None:
            yield from self._along(number, start_m)
            way = self._onward(number)
        while way:
            line = network.connection_line(way)
            yield way.target, np.column_stack([line.points, line.widths, line.limits_mps(line.stations)])
            yield from self._along(way.target, network.lanes[way.target].start_m)
            way = self._onward(way.target)

    def _along(self, number: int, start_m: float) -> Iterator[Piece]:
        """A ring's pieces never end."""
        lane = self._network.lanes[number]
        road, sign = self._network.roads[lane.road], 1 if lane.forward else -1
        at_m, end_m = sign * start_m, math.inf
        if not road.closed or road.nodes:
            end_m = max(sign * lane.end_m, sign * lane.start_m + 0.1)
            at_m = max(min(at_m, end_m - _BEHIND_M), sign * lane.start_m)
        while at_m < end_m:
            next_m = min(at_m + _PIECE_M, end_m)
            s = sign * np.linspace(at_m, next_m, math.ceil((next_m - at_m) / _SPACING_M) + 1)
            s = s % road.length if road.closed else s
            widths = lane.survey.rows[:, 3] if lane.survey else road.widths / road.lanes
            line = self._network.lane_line(number, s)
            yield number, np.column_stack([line, np.interp(s, road.stations, widths), road.limits_mps(s)])
            at_m = next_m

    def _onward(self, number: int) -> Connection | None:
        junction, lanes = self._network.junction_ahead(number), self._network.lanes

        def reluctance(way: Connection) -> tuple[bool, float]:
            return (lanes[number].kerbside, lanes[way.target].kerbside) not in self._lap, abs(way.angle)

        ways = junction.connections if junction else ()
        return min((it for it in ways if it.source == number and it.has_room), key=reluctance, default=None)

    def _miss_m(self, way: Connection, position: Vec3, yaw: float) -> float:
        line = self._network.connection_line(way)
        s_m, offset_m = line.from_world(position[0], position[1])
        return abs(offset_m) + line.width(s_m) * (1 - math.cos(line.heading(s_m) - yaw))
