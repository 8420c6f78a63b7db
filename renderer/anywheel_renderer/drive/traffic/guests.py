"""Actors on the autopilot, as members of the traffic. It plans for them, and they do the driving."""

import cmath
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.drive.traffic.fleet import PATH, Fleet
from anywheel_renderer.drive.traffic.outlook import NOBODY, Outlook
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.vehicle_kinds import SALOON

_DRIVER = {"T_s": 1.4, "a_mps2": 2.0, "b_mps2": 2.0, "haste": 1.0}
_JOINING_M, _STRAYED_M, _LOST_M = 1.6, 0.6, 2.5
_ALIGNED = 0.8
_ROOM = np.arange(-4, 9)  # the cells about a place where an autopilot is put down


@dataclass(frozen=True)
class Guidance:
    """What an autopilot should do until the traffic's next step."""

    acceleration_mps2: float
    version: tuple[int, int]
    """It changes with the path."""
    path: Array
    """(n, 3), from behind the car on. It is valid until that step."""


class Guests:
    def __init__(self, fleet: Fleet, outlook: Outlook) -> None:
        self._fleet, self._outlook, self._streets = fleet, outlook, fleet.streets
        self.rows: dict[int, int] = {}
        """By the actor's id."""
        self.strayed: set[int] = set()
        """Those so far off their paths that others must mind where they really are."""
        self.are_welcome = bool(self._streets.for_guests.any())
        """On a map too cramped for the traffic, the autopilot follows the route by itself."""
        self._joined = 0
        self._guidance: dict[int, Guidance] = {}

    def follow(self, bodies: dict[int, Vehicle]) -> None:
        """Bring each row to where its actor is."""
        self.strayed.clear()
        self._guidance.clear()
        for actor in [*self.rows]:
            if actor not in bodies or not self._measure(actor, bodies[actor]):
                self.drop(actor)
        for actor, body in bodies.items():
            if actor not in self.rows:
                self._join(actor, body)
        for row in self.rows.values():
            self._fleet.locate_one(row)

    def drop(self, actor: int) -> None:
        if actor in self.rows:
            self._fleet.remove(self.rows.pop(actor))

    def guidance(self, actor: int) -> Guidance | None:
        """None for an actor that is on no lane of the traffic's."""
        if (row := self.rows.get(actor)) is None:
            return None
        if actor not in self._guidance:
            car = self._fleet.cars[row]
            path = self._fleet.point[max(car["tail"] - 2, row * PATH) : (row + 1) * PATH, :3]
            version = int(car["id"]), int(car["replans"])
            self._guidance[actor] = Guidance(float(car["acceleration_mps2"]), version, path)
        return self._guidance[actor]

    def free_place(self, near: Pose, others: list[Pose]) -> Pose | None:
        """The nearest spot at which an autopilot can join."""
        streets, cells = self._streets, self._streets.cells
        lanes = np.flatnonzero(streets.for_guests[cells.way] & ~cells.in_movement)
        ways = cells.way[lanes]
        lanes = lanes[(lanes + _ROOM[0] >= cells.first[ways]) & (lanes + _ROOM[-1] < cells.first[ways + 1])]
        lanes = lanes[~streets.contested[lanes[:, None] + _ROOM].any(axis=1)]
        for other in others:
            lanes = lanes[np.hypot(*(cells.middles[lanes, :2] - (other.x, other.y)).T) > len(_ROOM) - 4]
        if not len(lanes):
            return None
        cost_m = np.linalg.norm(cells.middles[lanes, :3] - (near.x, near.y, near.z), axis=1)
        cost_m += 5 * np.abs(streets.direction[lanes] - cmath.rect(1.0, near.yaw))
        cost_m += 30 * (self._outlook.body[lanes[:, None] + _ROOM] != NOBODY).any(axis=1)
        return Pose(*cells.middles[lanes[cost_m.argmin()]].tolist())

    def _join(self, actor: int, body: Vehicle) -> None:
        fleet, streets, cells, pose = self._fleet, self._streets, self._streets.cells, body.pose()
        length_m, ahead = body.spec.body.length_m, cmath.rect(1.0, pose.yaw)
        tail = complex(pose.x, pose.y) - ahead * (length_m / 2 + 1.0)
        _, near = cells.grid.pairs(np.array([[tail.real, tail.imag]]), 2 * _JOINING_M)
        aligned = (streets.direction[near] / ahead).real > _ALIGNED
        near = near[
            streets.for_guests[cells.way[near]] & aligned & (np.abs(cells.middles[near, 2] - pose.z) < 2.0)
        ]
        if not (len(near) and len(free := fleet.free_rows)):
            return
        cell = near[np.abs(streets.points[near, :2] @ (1, 1j) - tail).argmin()]
        self._joined += 1
        row = self.rows[actor] = int(free[-1])
        fleet.add(row, int(cell), SALOON, id=-self._joined, guest=True, length_m=length_m, **_DRIVER)
        if not self._measure(actor, body, _JOINING_M):
            self.drop(actor)
            return
        fleet.locate_one(row)
        fleet.find_gate(row)

    def _measure(self, actor: int, body: Vehicle, within_m: float = _LOST_M) -> bool:
        """False if it has left its path."""
        fleet, row = self._fleet, self.rows[actor]
        car, (x, y, _) = fleet.cars[row], body.position()
        tail, length_m, twice = int(car["tail"]), float(car["length_m"]), 2 * complex(x, y)
        points = [complex(*it) for it in fleet.point[tail : car["head"] + 6, :2].tolist()]
        nearest = min(range(len(points) - 1), key=lambda i: abs(points[i] + points[i + 1] - twice))
        step = points[nearest + 1] - points[nearest]
        along = step / max(abs(step), 1e-6)
        offset = (complex(x, y) - points[nearest]) * along.conjugate()
        middle_m = fleet.odometer_m[tail + nearest] + offset.real
        least_m = fleet.odometer_m[row * PATH] + length_m + 0.01
        car["front_m"] = max(middle_m + length_m / 2, least_m)
        car["speed_mps"] = max(body.chassis.velocity[0], 0.0)
        if abs(offset.imag) > _STRAYED_M:
            self.strayed.add(actor)
        facing = (along * cmath.rect(1.0, -body.chassis.yaw())).real
        return bool(abs(offset.imag) < within_m and abs(offset.real) < 3 * _LOST_M and facing > 0.3)
