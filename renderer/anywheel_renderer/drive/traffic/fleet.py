"""The vehicles that drive, in a table with a row each, and the path that each has planned.

A path is a run of entries, one for each cell. All paths lie end to end in the same arrays, and each row's
odometer has a range of its own, so that one search finds every vehicle's place.
"""

import numpy as np

from anywheel_renderer.drive.traffic.routing import Router
from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import BUS, LENGTH_M, LORRY

PATH = 448
"""The entries of one path."""
AHEAD = 192
"""At least so many of them lie ahead of the vehicle."""
_RANGE_M = 4096.0
_CORNERING_MPS2, _HEAVY_CORNERING_MPS2, _SLOWING_MPS2 = 2.3, 1.6, 1.5
_CHORD = 0.35  # of its length, before and behind its middle, a vehicle is on its path
_INDICATING = 28  # entries before a turn
_BEFORE_LINE_M = 0.6
_BERTH_M = 1.5  # a vehicle can wait where it has this much more than its length

CAR = np.dtype(
    [
        ("present", "?"),
        ("id", "i4"),
        ("kind", "u1"),
        ("colour", "u1"),
        ("heavy", "?"),
        ("guest", "?"),  # an actor on the autopilot: the traffic plans for it, and the physics moves it
        ("length_m", "f8"),
        ("T_s", "f8"),  # IDM's time gap, acceleration and comfortable braking
        ("a_mps2", "f8"),
        ("b_mps2", "f8"),
        ("haste", "f8"),  # the share of the speed limit that it wants
        ("front_m", "f8"),  # the odometer at its nose
        ("speed_mps", "f8"),
        ("acceleration_mps2", "f8"),
        ("rolled_m", "f8"),
        ("stood_s", "f8"),
        ("held_s", "f8"),  # the same, but creeping does not end it
        ("head", "i8"),  # the entries under its nose and its tail
        ("tail", "i8"),
        ("astride_until", "i8"),  # up to this entry it may be in two lanes
        ("end_m", "f8"),  # where its road ends, if it does
        ("gate", "i8"),  # the first contested entry for which it has no ticket
        ("gate_m", "f8"),  # where it waits for one
        ("granted", "i8"),  # the entry after the last that has a ticket
        ("granted_before", "i8"),  # the same, before that ticket
        ("sure", "?"),  # no light will take that ticket back
        ("ask_at_s", "f8"),
        ("waited_s", "f8"),  # near its gate
        ("wants_room", "i8"),  # the cell beyond a junction in which it lacks room, or nowhere
        ("replans", "i8"),
    ],
    align=True,
)
_INDICES = ("head", "tail", "astride_until", "gate", "granted", "granted_before")


class Fleet:
    def __init__(self, streets: Streets, router: Router, capacity: int) -> None:
        self.streets, self.router = streets, router
        self.cars = np.zeros(capacity, CAR)
        size = capacity * PATH
        self.cell = np.zeros(size, np.int64)
        self.beside = np.zeros(size, np.int64)
        """A second cell that it takes up while it moves across, and otherwise the same."""
        self.odometer_m = np.zeros(size)
        self.point = np.zeros((size, 4))
        """Where each entry begins: x, y, z, and the road's roll."""
        self.top_mps = np.zeros(size)
        self.ticket = np.zeros(size)
        """In a contested cell, the lower ticket goes first. It is infinite where there is none."""
        self.passing = np.zeros(size, bool)
        """It is going round something that stands in its lane."""
        self.indicator = np.zeros(size, np.int8)
        self.columns: list[Array] = [
            self.cell,
            self.beside,
            self.point,
            self.ticket,
            self.passing,
            self.indicator,
        ]
        self.added = 0
        """How many vehicles it has ever been given."""
        for row in range(capacity):
            self.remove(row)

    @property
    def free_rows(self) -> Array:
        return np.flatnonzero(~self.cars["present"])

    def allowed(self, row: int) -> Array:
        """By way, whether it may drive there."""
        car, streets = self.cars[row], self.streets
        return streets.for_guests if car["guest"] else streets.heavy if car["heavy"] else streets.open

    def add(self, row: int, cell: int, kind: int, **columns: float) -> None:
        """With its tail at the start of a cell."""
        car, first = self.cars[row], row * PATH
        self.added += 1
        car["present"], car["kind"], car["length_m"] = True, kind, LENGTH_M[kind]
        car["heavy"] = kind in (BUS, LORRY)
        car["stood_s"] = car["held_s"] = car["waited_s"] = 0.0  # they have run on in the empty row
        for name, value in columns.items():
            car[name] = value
        car["front_m"] += car["length_m"] + 0.01
        self.plan(row, first, cell)
        self.measure(row, first)

    def remove(self, row: int) -> None:
        own = slice(row * PATH, (row + 1) * PATH)
        self.cars[row] = 0
        car = self.cars[row]
        for name in _INDICES:
            car[name] = own.start
        car["a_mps2"] = car["b_mps2"] = 1.0
        car["front_m"], car["gate_m"], car["end_m"] = row * _RANGE_M, np.inf, np.inf
        self.cell[own] = self.beside[own] = car["wants_room"] = self.streets.nowhere
        self.odometer_m[own] = row * _RANGE_M + np.arange(PATH)
        self.top_mps[own], self.ticket[own] = 0.0, np.inf

    def locate(self) -> None:
        """Find the entries under each vehicle, after they have moved."""
        cars = self.cars
        cars["head"] = self.odometer_m.searchsorted(cars["front_m"], "right") - 1
        cars["tail"] = self.odometer_m.searchsorted(cars["front_m"] - cars["length_m"], "right") - 1
        for row in np.flatnonzero(cars["head"] % PATH > PATH - AHEAD).tolist():
            self.extend(row)

    def locate_one(self, row: int) -> None:
        car = self.cars[row]
        nose_and_tail = car["front_m"], car["front_m"] - car["length_m"]
        car["head"], car["tail"] = self.odometer_m.searchsorted(nose_and_tail, "right") - 1

    def extend(self, row: int) -> None:
        """Drop what lies behind a vehicle, and plan as much more."""
        car, first, end = self.cars[row], row * PATH, (row + 1) * PATH
        dropped = int(car["tail"]) - first - 2
        if dropped <= 0:
            return
        car["front_m"] -= self.odometer_m[first + dropped] - self.odometer_m[first]
        for column in self.columns:
            column[first : end - dropped] = column[first + dropped : end]
        for name in _INDICES:
            car[name] = max(car[name] - dropped, first)
        self.plan(row, end - dropped - 1, int(self.cell[end - dropped - 1]), keep=1)
        self.measure(row, first)

    def plan(self, row: int, entry: int, cell: int, keep: int = 0, *, freely: bool = False) -> None:
        """A new path from this entry and cell on, but for the first `keep`. `measure` must follow.

        `freely` lets a guest leave its route.
        """
        streets, car, end = self.streets, self.cars[row], (row + 1) * PATH
        cells = self.router.path(row, cell, end - entry, self.allowed(row), bool(car["guest"] and not freely))
        new = slice(entry + keep, end)
        self.cell[new] = self.beside[new] = cells[keep:]
        self.point[new] = streets.points[cells[keep:]]
        self.ticket[new], self.passing[new] = np.inf, False
        if cells[-1] == streets.nowhere:  # the path runs straight on, though nobody drives there
            beyond = max(entry + int((cells == streets.nowhere).argmax()), new.start)
            last = self.point[beyond - 1]
            step = last - self.point[beyond - 2] if beyond % PATH > 1 else np.array([1.0, 0, 0, 0])
            self.point[beyond:end] = last + np.outer(np.arange(1, end - beyond + 1), step)
        turns = streets.indicator[cells]
        following = np.where(turns, np.arange(len(cells)), len(cells) + _INDICATING)
        following = np.minimum.accumulate(following[::-1])[::-1]
        soon = following - np.arange(len(cells)) <= _INDICATING
        self.indicator[new] = np.where(soon, turns.take(following, mode="clip"), 0)[keep:]
        car["granted"], car["granted_before"] = (
            min(car["granted"], new.start),
            min(car["granted_before"], new.start),
        )

    def reroute(self, row: int) -> None:
        """Choose afresh, from where its tickets end. It must be slow, since its gate may change."""
        car = self.cars[row]
        entry = max(int(car["head"]), int(car["astride_until"]), int(car["granted"]))
        if entry <= car["gate"] and not self.passing[car["gate"]]:
            self.plan(row, entry, int(self.cell[entry]), keep=1, freely=True)
            self.measure(row, entry)

    def measure(self, row: int, entry: int, bend: Array | float = 0.0) -> None:
        """After the points from this entry on have changed. `bend` is added to that of their cells."""
        streets, car, end = self.streets, self.cars[row], (row + 1) * PATH
        steps = self.point[entry + 1 : end] - self.point[entry : end - 1]
        along_m = np.maximum(np.hypot(steps[:, 0], steps[:, 1]), 1e-3).cumsum()
        self.odometer_m[entry + 1 : end] = self.odometer_m[entry] + along_m
        cells = self.cell[entry:end]
        cornering_mps2 = _HEAVY_CORNERING_MPS2 if car["heavy"] else _CORNERING_MPS2
        squared = np.minimum(
            (streets.limit_mps[cells] * car["haste"]) ** 2,
            cornering_mps2 / (streets.bend[cells] + bend + 1e-9),
        )
        shed = 2 * _SLOWING_MPS2 * (self.odometer_m[entry:end] - self.odometer_m[entry])
        self.top_mps[entry:end] = np.sqrt(
            np.maximum(np.minimum.accumulate((squared + shed)[::-1])[::-1] - shed, 0)
        )
        ends = cells[-1] == streets.nowhere
        car["end_m"] = self.odometer_m[entry + (cells == streets.nowhere).argmax()] if ends else np.inf
        self.locate_one(row)
        car["replans"] += 1
        self.find_gate(row)

    def find_gate(self, row: int) -> None:
        car, end = self.cars[row], (row + 1) * PATH
        start = max(int(car["head"]), int(car["granted"]))
        contested = self.contested(start, end)
        gate = start + int(contested.argmax())
        if contested[gate - start]:
            wait_m = self.odometer_m[gate] + self.streets.wait_m[self.cell[gate]] - _BEFORE_LINE_M
            car["gate"], car["gate_m"] = gate, wait_m
        else:
            car["gate"], car["gate_m"] = end - 1, np.inf

    def contested(self, start: int, end: int) -> Array:
        found: Array = self.streets.contested[self.cell[start:end]] | self.passing[start:end]
        return found

    def beyond_gate(self, row: int) -> tuple[int, int]:
        """The first and the end entry of the first stretch after its gate in which it could wait."""
        car, end = self.cars[row], (row + 1) * PATH
        gate = int(car["gate"])
        contested = self.contested(gate, end)
        edges = [*(gate + 1 + np.flatnonzero(contested[1:] != contested[:-1])).tolist(), end - 1]
        for first, last in zip(edges[::2], edges[1::2], strict=False):
            if self.odometer_m[last] - self.odometer_m[first] >= car["length_m"] + _BERTH_M:
                return first, last
        return end - 1, end - 1

    def poses(self, rows: Array) -> Array:
        """x, y, z, yaw, pitch and roll."""
        length_m = self.cars["length_m"][rows]
        middle_m = self.cars["front_m"][rows] - length_m / 2
        at_m = np.concatenate([middle_m + _CHORD * length_m, middle_m - _CHORD * length_m])
        entry = self.odometer_m.searchsorted(at_m, "right") - 1
        start_m, before = self.odometer_m[entry], self.point.take(entry, axis=0)
        share = (at_m - start_m) / (self.odometer_m[entry + 1] - start_m)
        fore, aft = (before + (self.point.take(entry + 1, axis=0) - before) * share[:, None]).reshape(
            2, -1, 4
        )
        (x, y, z, roll), (east, north, up, _) = (fore + aft).T / 2, (fore - aft).T
        return np.array([x, y, z, np.arctan2(north, east), -np.arctan2(up, np.hypot(east, north)), roll])
