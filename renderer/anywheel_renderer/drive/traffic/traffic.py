"""All that shares the road with a drive's actors: vehicles, parked cars, people and lights."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from anywheel_protocol.drive_spec import Density
from anywheel_renderer.drive.people.people import People
from anywheel_renderer.drive.signal_posts import as_obstacles, signal_posts
from anywheel_renderer.drive.traffic.crashes import Crashes
from anywheel_renderer.drive.traffic.flow import Flow
from anywheel_renderer.drive.traffic.following import LOOK_STEPS, STANDING_MPS, STEP_S
from anywheel_renderer.drive.traffic.footprints import footprints_of, overlapping_pairs
from anywheel_renderer.drive.traffic.guests import Guests
from anywheel_renderer.drive.traffic.outlook import NOBODY, Strangers
from anywheel_renderer.drive.traffic.parking import parked_cars
from anywheel_renderer.drive.traffic.population import Population, most_vehicles
from anywheel_renderer.drive.traffic.red_lights import RedLights
from anywheel_renderer.drive.traffic.state import (
    PARKED_IDS,
    TRAFFIC_STEPS,
    VEHICLE,
    Counts,
    Moving,
    TrafficState,
)
from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.drive.traffic.vehicle_rows import VehicleRows
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.simulation import Simulation
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WIDTH_M
from anywheel_renderer.world.world import World

if TYPE_CHECKING:
    from anywheel_renderer.drive.actor import Actor

_CENSUS_STEPS = 3 * LOOK_STEPS
_SPARE_ROWS = 12  # for guests
_PEOPLE: dict[Density, int] = {"light": 35, "busy": 70}
_PLACED_M, _ELSEWHERE_M = 1.5, 100.0
_CLEARED_S, _TOWED_S, _UNSEEN_M, _MOST_WRECKS = 10.0, 60.0, 60.0, 16

_Place = tuple[Vec3, float]
"""A position and a speed."""


class Traffic:
    """It depends on the seed, the actors' bodies and `guided`, and on nothing else."""

    def __init__(
        self, world: World, simulation: Simulation, density: Density, seed: int, seated: Sequence["Actor"]
    ) -> None:
        self._simulation, self._plan = simulation, SignalPlan(world.network)
        posts = np.concatenate([world.obstacles.posts, as_obstacles(signal_posts(world, self._plan))])
        simulation.set_obstacles(replace(world.obstacles, posts=posts))
        self._parked = parked_cars(world, seed)
        chance, most = random.Random(seed), most_vehicles(density, len(seated))
        self._flow = Flow(Streets(world, self._plan, self._parked), self._plan, most + _SPARE_ROWS, chance)
        self._fleet, self._rows = self._flow.fleet, VehicleRows(self._flow.fleet)
        self._population = Population(self._flow, density, most, chance)
        self._people = People(world, self._plan, seed, _PEOPLE.get(density, min(most // 2, _PEOPLE["busy"])))
        self._crashes = Crashes(simulation, world.ground, self._parked, self._struck)
        self._red_lights = RedLights(world.network, self._plan)
        self.guests = Guests(self._fleet, self._flow.outlook)
        self.guided: frozenset[int] | None = None
        """A replay sets the actors that were on the autopilot. Otherwise their controllers tell."""
        self._guided: frozenset[int] = frozenset()
        self._places = _places(seated)
        self._moved_s: dict[int, float] = {}
        self._unparked: frozenset[int] = frozenset()
        self._population.fill(_footprints(seated), _footprints([]))
        vehicles, people = self._rows.before(), self._people.rows()
        self._vehicles, self._walkers = Moving(-STEP_S, vehicles, vehicles), Moving(-STEP_S, people, people)

    def tick(self, actors: Sequence["Actor"]) -> None:
        """Before each step of the physics."""
        if self._simulation.steps % TRAFFIC_STEPS == 0:
            self._step(actors)
        self._crashes.tick()

    def state(self) -> TrafficState:
        vehicles, crashes = self._vehicles, self._crashes
        if crashes.wrecks:
            since_s = self._simulation.time_s - vehicles.start_s
            start, end = crashes.rows(-since_s), crashes.rows(STEP_S - since_s)
            intact = ~np.isin(vehicles.start["id"], start["id"])
            start, end = np.append(vehicles.start[intact], start), np.append(vehicles.end[intact], end)
            vehicles = Moving(vehicles.start_s, start, end)
        counts = Counts(crashes.collisions, self._red_lights.run, self._people.near_misses)
        return TrafficState(vehicles, self._parked, self._walkers, self._unparked, counts, self._guided)

    def _step(self, actors: Sequence["Actor"]) -> None:
        time_s, boxes = self._simulation.time_s, _footprints(actors)
        players = boxes[[actor.profile.seat is not None for actor in actors]]
        obeying = frozenset(actor.id for actor in actors if actor.controller.obeys_traffic)
        self._guided = obeying if self.guided is None else self.guided
        self._fleet.router.players = (players[:, 0] + 1j * players[:, 1]).tolist()
        self._make_room(actors, boxes, players)
        self.guests.follow({actor.id: actor.body for actor in actors if actor.id in self._guided})
        if self._flow.steps % _CENSUS_STEPS == 0:
            self._population.renew(players)
            self._clear_wrecks(players)
        elif self._flow.steps % (2 * _CENSUS_STEPS) == 3:
            vehicles = self._rows.before()
            for pair in zip(*overlapping_pairs(footprints_of(vehicles)), strict=True):
                self._crashes.collide(vehicles[[*pair]])
        start, people = self._rows.before(), self._people
        closed = people.crossings_in_use | people.crossings_asked
        self._flow.step(lambda: self._strangers(actors, boxes), closed)
        self._vehicles = Moving(time_s, start, self._rows.after(start))
        self._red_lights.step(players, time_s)
        self._walk(time_s, players, lambda: self._hazards(actors, boxes, start))
        solid = [it.body for it in actors if isinstance(it.body, Car) and it.body.touchable]
        self._crashes.watch(solid, self._vehicles)

    def _make_room(self, actors: Sequence["Actor"], boxes: Array, players: Array) -> None:
        """About an actor that has been put down. If that was far away, it cannot see the streets fill."""
        before, self._places = self._places, _places(actors)
        jumps = [_jump_m(before.get(actor), now) for actor, now in self._places.items()]
        if max(jumps, default=0.0) <= _PLACED_M:
            return
        placed = (jumps_m := np.array(jumps)) > _PLACED_M
        for actor in compress(actors, placed):
            self.guests.drop(actor.id)
        seated = np.array([actor.profile.seat is not None for actor in actors])
        self._population.clear_about(boxes[placed])
        self._population.fill(players, boxes[seated & (jumps_m < _ELSEWHERE_M)])
        for wreck in [*self._crashes.wrecks]:
            if np.abs(boxes[placed, :2] @ (1, 1j) - wreck.body.at).min() < 2 * wreck.body.half_length_m + 2:
                self._crashes.wrecks.remove(wreck)

    def _strangers(self, actors: Sequence["Actor"], boxes: Array) -> Strangers:
        guests, rows, time_s = self.guests, [], self._simulation.time_s
        for actor, box in zip(actors, boxes, strict=True):
            velocity = complex(*actor.body.chassis.world_velocity[:2])
            if abs(velocity) >= STANDING_MPS:
                self._moved_s[actor.id] = time_s
            stood_s = time_s - self._moved_s.setdefault(actor.id, time_s)
            if actor.id not in guests.rows or actor.id in guests.strayed:
                rows.append((box, velocity, stood_s, guests.rows.get(actor.id, NOBODY)))
        rows += [(it.footprint(), it.body.velocity, it.still_s, NOBODY) for it in self._crashes.wrecks]
        return Strangers.of(rows)

    def _hazards(self, actors: Sequence["Actor"], boxes: Array, vehicles: Array) -> Array:
        """All that people must mind, as rows of `VEHICLE`."""
        wrecks = [self._crashes.rows(0.0)] if self._crashes.wrecks else []
        return _joined([_as_vehicles(actors, boxes), vehicles, *wrecks])

    def _walk(self, time_s: float, players: Array, vehicles: Callable[[], Array]) -> None:
        if not len(self._walkers):
            return
        self._people.step(time_s, players, vehicles)
        start, end = self._walkers.end, self._people.rows()
        if (new := start["id"] != end["id"]).any():
            start = start.copy()
            start[new] = end[new]
        self._walkers = Moving(time_s, start, end)

    def _struck(self, vehicle: int) -> None:
        if vehicle >= PARKED_IDS:
            self._unparked |= {vehicle - PARKED_IDS}
        cars = self._fleet.cars
        for row in np.flatnonzero(cars["present"] & (cars["id"] == vehicle)).tolist():
            self._fleet.remove(row)

    def _clear_wrecks(self, players: Array) -> None:
        """Out of sight if it can be, but a street is not left blocked for ever."""
        wrecks = self._crashes.wrecks
        if wrecks:
            unseen = self._population.sight.hidden(
                np.array([it.footprint() for it in wrecks]), players, _UNSEEN_M
            )
            kept = (
                it
                for it, hidden in zip(wrecks, unseen, strict=True)
                if it.still_s < (_CLEARED_S if hidden else _TOWED_S)
            )
            wrecks[:] = [*kept][-_MOST_WRECKS:]


def _joined(tables: list[Array]) -> Array:
    """numpy's own `concatenate` copies such rows a field at a time."""
    return np.frombuffer(b"".join(table.tobytes() for table in tables), VEHICLE)


def _places(actors: Sequence["Actor"]) -> dict[int, _Place]:
    return {it.id: (it.body.position(), math.hypot(*it.body.chassis.world_velocity)) for it in actors}


def _jump_m(before: _Place | None, now: _Place) -> float:
    """How much further it has come than it could have driven."""
    return math.dist(before[0], now[0]) - max(before[1], now[1]) * STEP_S if before else math.inf


def _footprints(actors: Sequence["Actor"]) -> Array:
    bodies = [(actor.body, actor.profile.car.body) for actor in actors]
    rows = [
        (*body.position(), body.chassis.yaw(), size.length_m / 2, size.width_m / 2) for body, size in bodies
    ]
    return np.array(rows).reshape(-1, 6)


def _as_vehicles(actors: Sequence["Actor"], boxes: Array) -> Array:
    """With negative ids, each as the smallest kind that covers it."""
    rows = []
    for actor, (x, y, z, yaw, _, _) in zip(actors, boxes.tolist(), strict=True):
        car, speed_mps = actor.profile.car, actor.speed_mps
        kind = _covering_kind(car.body.length_m, car.body.width_m)
        steer = (
            math.atan(car.wheelbase_m * actor.body.chassis.spin[2] / speed_mps) if abs(speed_mps) > 1 else 0
        )
        rows.append((-1 - actor.id, kind, 0, False, 0, x, y, z, yaw, 0, 0, speed_mps, steer, 0))
    return np.array(rows, VEHICLE)


@cache
def _covering_kind(length_m: float, width_m: float) -> int:
    spare_m = np.minimum(LENGTH_M - length_m, WIDTH_M - width_m)
    return int(np.where(spare_m > -0.15, LENGTH_M, 2 * LENGTH_M.max() - LENGTH_M).argmin())
