"""The way that a race goes: a line, the room on each side of it, a grid and gates."""

import math
from functools import cached_property
from typing import Self

import numpy as np

from anywheel_renderer.drive.racing.state import CourseMap, Gate
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.world import World

SPACING_M = 2.0
GRID_M = 90.0
"""An open course has this much road before its start, and after its finish."""

_POLE_M, _SLOT_M, _FILE_M = 8.0, 4.0, 3.5  # as the circuits' grids are painted
_NARROWEST_FILE_M, _SINGLE_SLOT_M = 1.3, 7.0
_KERB_M = 1.4  # from the middle of a car on the grid to the edge
_RAMP_M = 0.35
_LONGEST_WITH_JUMPS_M = 2000.0  # only the built-in circuits have ramps, and looking for them takes time
_MAP_EVERY = 3
_GATES_APART_M = 120.0
_CORNER_RAD, _CORNER_M, _BEFORE_CORNER_M = 0.6, 30.0, 6.0


def stations_of(road: Road) -> Array:
    """Evenly spaced, about `SPACING_M` apart. A closed road's last is a step short of its first."""
    count = max(round(road.length / SPACING_M), 8)
    return np.linspace(0.0, road.length, count + (not road.closed), endpoint=not road.closed)


class Course:
    """`along` is metres from the start line, over all laps. `s` is a station of its road."""

    def __init__(
        self, road: Road, room: tuple[Array, Array] | None = None, *, in_streets: bool = False
    ) -> None:
        """`room` is to the left and to the right, at `stations_of(road)`. By default it is the road's."""
        self.road, self.in_streets = road, in_streets
        self.stations = stations_of(road)
        self.middle = road.line(self.stations)
        half_m = np.interp(self.stations, road.stations, road.widths) / 2
        self.left_m: Array = room[0] if room else half_m
        self.right_m: Array = room[1] if room else half_m
        self.start_s = 0.0 if road.closed else GRID_M
        self.lap_m = road.length - 2 * self.start_s
        self.jumps: list[float] = []
        """The stations at which ramps end."""
        self._step_m = float(self.stations[1])
        self._left, self._right = self.left_m.tolist(), self.right_m.tolist()

    @classmethod
    def lap_of(cls, world: World) -> Self:
        """A world's own lap."""
        course = cls(world.route)
        if course.lap_m < _LONGEST_WITH_JUMPS_M:
            raised = [
                world.ground.under(x, y, z + 1.5)[0] - z > _RAMP_M for x, y, z in course.middle.tolist()
            ]
            lips = np.flatnonzero(raised & ~np.roll(raised, -1))
            course.jumps = course.stations[lips].tolist()
        return course

    def value_at(self, values: list[float], s: float) -> float:
        """From a list that has a value for each of `stations`."""
        place = self.road.wrap(s) / self._step_m
        i = int(place)
        before, after = values[i % len(values)], values[(i + 1) % len(values)]
        return before + (after - before) * (place - i)

    def edges(self, s: float) -> tuple[float, float]:
        """The offsets of the right edge, which is negative, and of the left."""
        return -self.value_at(self._right, s), self.value_at(self._left, s)

    def pose(self, along_m: float, offset_m: float = 0.0) -> Pose:
        s = self.start_s + along_m
        return Pose(*self.road.to_world(s, offset_m), self.road.heading(s))

    def grid(self, count: int) -> list[tuple[float, float]]:
        """Each slot's distance along and offset, from the front. A narrow grid has one file."""
        slots, along_m = [], -_POLE_M
        for slot in range(count):
            right_m, left_m = self.edges(self.start_s + along_m)
            middle_m, file_m = (left_m + right_m) / 2, min((left_m - right_m) / 2 - _KERB_M, _FILE_M)
            abreast = file_m >= _NARROWEST_FILE_M
            if slot and not abreast:
                along_m -= _SINGLE_SLOT_M - _SLOT_M
            slots.append((along_m, middle_m + abreast * file_m * (-1) ** slot))
            along_m -= _SLOT_M if abreast else _SLOT_M + 1.0
        return slots

    @cached_property
    def map(self) -> CourseMap:
        line = self.middle[::_MAP_EVERY].tolist()
        gates = tuple(map(self._gate, self._gate_spots()))
        return CourseMap(tuple(map(tuple, line)), self.lap_m, self.road.closed, gates, self.in_streets)

    def _turn(self, along_m: float) -> float:
        s = self.start_s + along_m
        return math.remainder(self.road.heading(s + _CORNER_M) - self.road.heading(s), math.tau)

    def _gate_spots(self) -> list[float]:
        """At the start, just before each corner, and on the long stretches between them."""
        corners, along_m = [0.0], _CORNER_M
        while along_m < self.lap_m - _CORNER_M:
            bends = abs(self._turn(along_m + _BEFORE_CORNER_M - _CORNER_M)) > _CORNER_RAD / 4
            if bends and abs(self._turn(along_m)) > _CORNER_RAD:
                corners.append(along_m)
                along_m += 1.5 * _CORNER_M
            along_m += SPACING_M
        spots: list[float] = []
        for first, last in zip(corners, [*corners[1:], self.lap_m], strict=True):
            count = math.ceil((last - first) / _GATES_APART_M)
            spots += np.linspace(first, last, count, endpoint=False).tolist()
        return spots if self.road.closed else [*spots, self.lap_m]

    def _gate(self, along_m: float) -> Gate:
        right_m, left_m = self.edges(self.start_s + along_m)
        at = self.pose(along_m, (left_m + right_m) / 2)
        return Gate((at.x, at.y, at.z), at.yaw, left_m - right_m, along_m, self._turn(along_m))
