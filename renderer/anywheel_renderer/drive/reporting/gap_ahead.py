"""The nearest vehicle or person in a car's path."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from anywheel_renderer.drive.people.rows import NOBODY
from anywheel_renderer.drive.reporting.lane_ahead import AHEAD_M, LanePlace
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.drive.traffic.state import Moving
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WIDTH_M

_PERSON_M = 0.5
_LEVELS_APART_M = 3.0
_BESIDE_M = 8.0  # a box whose middle is further from the lane cannot reach into it
_EVERY_ROWS = 4
_SEARCH_EVERY_S = 0.095

X, Y, Z, YAW, SPEED, LENGTH, WIDTH = range(7)


class Gap(NamedTuple):
    metres: float
    speed_mps: float
    """Along the lane, and so negative for what comes the other way."""


class RoadUsers:
    """The vehicles and people of one state, which are listed only if a seat searches."""

    def __init__(self, state: DriveState) -> None:
        self._state = state
        self.are_several = bool(len(state.cars) > 1 or state.traffic or state.display.scenario)

    @cached_property
    def rows(self) -> Array:
        """From X to WIDTH, for each."""
        state = self._state
        rows = [
            (*motion.position, motion.yaw, motion.speed_mps, body.length_m, body.width_m)
            for motion, body in ((car.motion, car.profile.car.body) for car in state.cars)
        ]
        if scenario := state.display.scenario:
            since_s = state.time_s - scenario.time_s
            rows += [
                (*it.position_after(since_s), it.angles[0], it.speed_mps, *it.size_m[:2])
                for it in scenario.figures
            ]
        tables = [np.array(rows)]
        if traffic := state.traffic:
            parked = traffic.parked
            if traffic.unparked:
                parked = np.delete(parked, list(traffic.unparked))
            tables += [_boxes(parked), _moved(traffic.vehicles, state.time_s)]
            if traffic.people:
                tables.append(_moved(traffic.people, state.time_s))
        return np.concatenate(tables)


class GapAhead:
    """It searches ten times a second, as often as the traffic decides, and goes by the speeds between."""

    def __init__(self) -> None:
        self._gap: Gap | None = None
        self._searched_s = -math.inf

    def follow(self, car: ActorState, place: LanePlace, everyone: RoadUsers, time_s: float) -> Gap | None:
        if time_s >= self._searched_s + _SEARCH_EVERY_S:
            self._gap = _search(car, place, everyone.rows) if everyone.are_several else None
            self._searched_s = time_s
        if self._gap is None:
            return None
        metres, speed_mps = self._gap
        opening_mps = speed_mps - car.speed_mps * math.cos(place.heading_error)
        return Gap(max(metres + opening_mps * (time_s - self._searched_s), 0.0), speed_mps)


def _search(car: ActorState, place: LanePlace, everyone: Array) -> Gap | None:
    """The path is as wide as the car, and keeps the car's present offset from the lane's centre."""
    line, body, (x, y, _) = place.line, car.profile.car.body, car.motion.position
    away_m = np.hypot(everyone[:, X] - x, everyone[:, Y] - y)
    others = everyone[(away_m > 0) & (away_m < AHEAD_M)]
    first, last = line.stations.searchsorted((place.s_m, place.s_m + AHEAD_M)).tolist()
    if not len(others) or first == last:
        return None
    points = line.points[first:last:_EVERY_ROWS]
    apart_m = np.hypot(others[:, X, None] - points[:, 0], others[:, Y, None] - points[:, 1])
    close = np.flatnonzero(apart_m.min(axis=1) < _BESIDE_M)
    gaps = []
    for other, row in zip(others[close].tolist(), apart_m[close].argmin(axis=1).tolist(), strict=True):
        s_m = float(line.stations[first + row * _EVERY_ROWS])
        (east, north, up), heading = line.to_world(s_m), line.heading(s_m)
        reach = complex(other[X] - east, other[Y] - north) * complex(math.cos(heading), -math.sin(heading))
        along, across = math.cos(other[YAW] - heading), abs(math.sin(other[YAW] - heading))
        ahead_m = s_m + reach.real - place.s_m
        half_along_m = (abs(along) * other[LENGTH] + across * other[WIDTH] + body.length_m) / 2
        half_across_m = (across * other[LENGTH] + abs(along) * other[WIDTH] + body.width_m) / 2
        is_in_path = abs(reach.imag - place.offset_m) < half_across_m and abs(other[Z] - up) < _LEVELS_APART_M
        if ahead_m > 0 and is_in_path:
            gaps.append(Gap(max(ahead_m - half_along_m, 0.0), along * other[SPEED]))
    return min(gaps, default=None)


def _moved(table: Moving, time_s: float) -> Array:
    boxes, share = _boxes(table.start), (time_s - table.start_s) / table.span_s
    for column, name in ((X, "x"), (Y, "y")):
        boxes[:, column] += share * (table.end[name] - table.start[name])
    present: Array = boxes[(table.start["id"] != NOBODY) & (table.end["id"] == table.start["id"])]
    return present


def _boxes(rows: Array) -> Array:
    boxes = np.full((len(rows), 7), _PERSON_M)
    for column, name in enumerate(("x", "y", "z", "yaw", "speed_mps")):
        boxes[:, column] = rows[name]
    if "kind" in (rows.dtype.names or ()):
        boxes[:, LENGTH], boxes[:, WIDTH] = LENGTH_M[rows["kind"]], WIDTH_M[rows["kind"]]
    return boxes
