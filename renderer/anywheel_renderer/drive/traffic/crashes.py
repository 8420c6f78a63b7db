"""Makes the traffic solid. A vehicle that is touched leaves its path and slides, until it is cleared."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.drive.traffic.following import STEP_S
from anywheel_renderer.drive.traffic.footprints import footprints_of
from anywheel_renderer.drive.traffic.state import HAZARD, PARKED_IDS, VEHICLE, Moving
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.simulation import Simulation
from anywheel_renderer.physics.sliders import Slider, strike
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.vehicle_kinds import KINDS

_MARGIN_M, _LONGEST_M = 0.3, max(kind.length_m for kind in KINDS)
_ROUNDED_M = 0.04  # a car's corners are round, and a slider's are not
_CLIMB_M, _ABOVE_M = 0.6, 1.6


@dataclass(eq=False)
class Wreck:
    row: Array
    """One of `VEHICLE`, which keeps its height and tilt."""
    body: Slider
    still_s: float = 0.0
    walls: list[Slider] = field(default_factory=list)

    def footprint(self) -> tuple[float, ...]:
        body = self.body
        return (
            body.at.real,
            body.at.imag,
            float(self.row["z"]),
            body.yaw,
            body.half_length_m,
            body.half_width_m,
        )


@dataclass(frozen=True, slots=True)
class _Intact:
    """A vehicle that may be touched before the traffic's next step."""

    row: Array
    velocity: complex
    spin: float


class Crashes:
    def __init__(
        self, simulation: Simulation, ground: Ground, parked: Array, on_struck: Callable[[int], None]
    ) -> None:
        """`on_struck` is given the id of each vehicle that becomes a wreck."""
        self._simulation, self._ground, self._on_struck = simulation, ground, on_struck
        self._parked = parked.copy()
        self._parked["id"] += PARKED_IDS
        self._parked_at = parked["x"] + 1j * parked["y"]
        self._parked_boxes = footprints_of(parked).tolist()
        self.wrecks: list[Wreck] = []
        self.collisions = 0
        """Those in which no player's car took part."""
        self._pairs: list[tuple[Car | Wreck, _Intact | Wreck]] = []
        self._sliding = False

    def watch(self, cars: Sequence[Car], vehicles: Moving) -> None:
        """Find what could touch during one step of the traffic."""
        self._cars, self._vehicles = cars, vehicles
        for wreck in self.wrecks:
            wreck.still_s = 0.0 if wreck.body.moves else wreck.still_s + STEP_S
        self._find_pairs()

    def tick(self) -> None:
        """Before each step of the physics."""
        if not (self._pairs or self._sliding):
            return
        since_s = self._simulation.time_s - self._vehicles.start_s
        for striker, struck in self._pairs:
            body = struck.body if isinstance(struck, Wreck) else _slider(struck, since_s)
            touched = strike(striker.body, body) if isinstance(striker, Wreck) else self._ram(striker, body)
            if touched and isinstance(struck, _Intact):
                self.collisions += isinstance(striker, Wreck)
                self._wreck(struck.row, body)
                self._find_pairs()
                break
        self._sliding = False
        for wreck in self.wrecks:
            if wreck.body.moves:
                for wall in wreck.walls:
                    strike(wall, wreck.body)
                wreck.body.slide()
                self._settle(wreck)
                self._sliding = True

    def collide(self, rows: Array) -> None:
        """Rows of `VEHICLE` that have run into each other."""
        self.collisions += 1
        for row in rows:
            if all(wreck.row["id"] != row["id"] for wreck in self.wrecks):
                self._wreck(row, _slider(_Intact(row, cmath.rect(row["speed_mps"], row["yaw"]), 0.0), 0.0))

    def rows(self, since_s: float) -> Array:
        """The wrecks, as they would be after so long at their present speeds."""
        rows = np.array([wreck.row for wreck in self.wrecks], VEHICLE)
        for row, body in zip(rows, (wreck.body for wreck in self.wrecks), strict=True):
            at = body.at + body.velocity * since_s
            row["x"], row["y"], row["yaw"] = (
                at.real,
                at.imag,
                math.remainder(body.yaw + body.spin * since_s, math.tau),
            )
            row["speed_mps"] = (body.velocity * cmath.rect(1.0, -body.yaw)).real
        return rows

    def _wreck(self, row: Array, body: Slider) -> None:
        row = row.copy()
        row["indicator"], row["braking"] = HAZARD, False
        self.wrecks.append(Wreck(row, body))
        self._sliding = True
        if row["id"] >= PARKED_IDS:
            self._parked_at[row["id"] - PARKED_IDS] = np.inf
        self._on_struck(int(row["id"]))

    def _ram(self, car: Car, body: Slider) -> bool:
        if car not in self._simulation.cars:  # it has left the drive since the traffic's step
            return False
        own = car_slider(car)
        velocity, spin = own.velocity, own.spin
        if touched := strike(own, body):
            self._simulation.shove(car, own.velocity - velocity, own.spin - spin)
        return touched

    def _settle(self, wreck: Wreck) -> None:
        body, row = wreck.body, wreck.row
        z, east, north, up, _ = self._ground.under(body.at.real, body.at.imag, float(row["z"]) + _CLIMB_M)
        lean = complex(east, north) * cmath.rect(1.0, -body.yaw)
        row["z"] += min(max(z - row["z"], -0.02), 0.02)  # a kerb is no jump
        row["pitch"] += 0.05 * (math.atan2(lean.real, up) - row["pitch"])
        row["roll"] += 0.05 * (math.atan2(-lean.imag, up) - row["roll"])

    def _find_pairs(self) -> None:
        self._pairs = []
        start = self._vehicles.start
        at = start["x"] + 1j * start["y"]
        strikers: list[Wreck | Car] = [*self.wrecks, *self._cars]
        for number, striker in enumerate(strikers):
            if isinstance(striker, Wreck):
                body, z = striker.body, float(striker.row["z"])
                striker.walls = self._walls(body, z) if not striker.still_s else striker.walls
            else:
                body, z = car_slider(striker), striker.position()[2]
            self._pairs += [(striker, it) for it in self._intact_near(body, z, at)]
            self._pairs += [
                (striker, it)
                for it in self.wrecks[:number]
                if _within_reach(body, z, it.footprint(), it.body.velocity)
            ]

    def _intact_near(self, body: Slider, z: float, at: Array) -> Iterator[_Intact]:
        """`at` is where the vehicles that drive are."""
        start, end = self._vehicles.start, self._vehicles.end
        reach_m = _LONGEST_M / 2 + body.half_length_m + 1.0 + abs(body.velocity) * STEP_S
        for i in (np.abs(at - body.at) < reach_m + end["speed_mps"] * STEP_S).nonzero()[0].tolist():
            number, kind, _, _, _, x, y, height, yaw, *_ = start.item(i)
            _, _, _, _, _, next_x, next_y, _, next_yaw, *_ = end.item(i)
            velocity = complex(next_x - x, next_y - y) / STEP_S
            box = x, y, height, yaw, KINDS[kind].length_m / 2, KINDS[kind].width_m / 2
            if _within_reach(body, z, box, velocity) and all(it.row["id"] != number for it in self.wrecks):
                yield _Intact(start[i], velocity, math.remainder(next_yaw - yaw, math.tau) / STEP_S)
        for i in (np.abs(self._parked_at - body.at) < reach_m).nonzero()[0].tolist():
            if _within_reach(body, z, self._parked_boxes[i], 0j):
                yield _Intact(self._parked[i], 0j, 0.0)

    def _walls(self, body: Slider, z: float) -> list[Slider]:
        reach_m = math.hypot(body.half_length_m, body.half_width_m) + abs(body.velocity) * STEP_S + 1.0
        found, _ = self._simulation.obstacles.near((body.at.real, body.at.imag, z + _CLIMB_M), reach_m)
        return [
            Slider(complex(x, y), yaw, half_length, half_width, math.inf)
            for x, y, middle, half_length, half_width, half_height, yaw, *_ in found
            if middle - half_height < z + _ABOVE_M and middle + half_height > z + _CLIMB_M / 2
        ]


def _within_reach(body: Slider, z: float, box: Sequence[float], velocity: complex) -> bool:
    """Whether a footprint meets the ground that the body can cover in a step, along the body's own axes."""
    x, y, box_z, yaw, half_length_m, half_width_m = box
    back, turn = cmath.rect(1.0, -body.yaw), cmath.rect(1.0, yaw - body.yaw)
    gap, closing = (complex(x, y) - body.at) * back, (velocity - body.velocity) * back * STEP_S
    margin_m = _MARGIN_M + abs(body.spin) * STEP_S * body.half_length_m
    cos, sin = abs(turn.real), abs(turn.imag)
    along_m = body.half_length_m + half_length_m * cos + half_width_m * sin + abs(closing.real) + margin_m
    across_m = body.half_width_m + half_length_m * sin + half_width_m * cos + abs(closing.imag) + margin_m
    return abs(gap.real) < along_m and abs(gap.imag) < across_m and abs(box_z - z) < _ABOVE_M


def _slider(it: _Intact, since_s: float) -> Slider:
    kind, at, yaw = KINDS[it.row["kind"]], complex(it.row["x"], it.row["y"]), float(it.row["yaw"])
    size = kind.length_m / 2, kind.width_m / 2, kind.mass_kg
    return Slider(at + it.velocity * since_s, yaw + it.spin * since_s, *size, it.velocity, it.spin)


def car_slider(car: Vehicle) -> Slider:
    chassis, body = car.chassis, car.spec.body
    size = body.length_m / 2 - _ROUNDED_M, body.width_m / 2 - _ROUNDED_M, body.mass_kg
    velocity = complex(*chassis.world_velocity[:2])
    return Slider(complex(*car.position()[:2]), chassis.yaw(), *size, velocity, chassis.spin[2])
