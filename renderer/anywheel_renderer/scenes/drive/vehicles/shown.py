"""The vehicles of one frame, and the choice of which actors are worth their full model."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from anywheel_renderer.drive.state import ActorState
from anywheel_renderer.drive.traffic.state import TRAFFIC_HZ, Moving, TrafficState
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.scenes.drive.vehicles import instances
from anywheel_renderer.scenes.drive.vehicles.fleet import Fleet, magnification
from anywheel_renderer.scenes.drive.vehicles.instances import ActorRow
from anywheel_renderer.world.vehicle_kinds import KINDS

_FULL_M = 20.0  # at the lowest quality, as is the next
_MOST_FULL = 3
_ALWAYS_FULL_M = 9.0  # a chase camera's own car is nearer than this
_BEYOND_THE_NOSE_M = 1.5  # a ball about a vehicle that reaches this far holds its roof and its shade


class Placed(Protocol):
    actor: ActorState
    position: Vec3
    to_world: Array
    paint: Vec3


Car = TypeVar("Car", bound=Placed)


class ShownVehicles(Generic[Car]):
    """A lone car with no traffic costs nothing here."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._cars: Sequence[Car] = ()
        self._ids: list[int] = []
        self._actors: list[ActorRow] = []
        self._may_be_full: list[bool] = []
        self._rows: dict[int, bytes] = {}
        self._unparked: frozenset[int] | None = None
        self._lone = True
        self._traffic: Moving | None = None

    @cached_property
    def _fleet(self) -> Fleet:
        return Fleet(self._gpu)

    def update(self, cars: Sequence[Car], traffic: TrafficState | None, time_s: float) -> None:
        self._cars, profiles = cars, [car.actor.profile for car in cars]
        self._lone = not traffic and len(cars) < 2 and not any(map(instances.has_own_shape, profiles))
        if traffic:
            if traffic.unparked != self._unparked:
                self._unparked = traffic.unparked
                self._fleet.prepare(range(len(KINDS)))
                self._fleet.park(instances.of_parked(np.delete(traffic.parked, list(traffic.unparked))))
            if (moving := traffic.vehicles) is not self._traffic:
                rows = instances.of_traffic(moving.start, round(time_s * TRAFFIC_HZ) / TRAFFIC_HZ)
                self._fleet.move(rows, instances.changes_of(moving.start, moving.end))
            self._fleet.share = moving.share(time_s)
        self._traffic = traffic.vehicles if traffic else None
        if not self._lone:
            if (ids := [profile.id for profile in profiles]) != self._ids:
                self._ids = ids
                self._actors = [ActorRow(car.actor.profile, car.paint) for car in cars]
                self._may_be_full = [not instances.has_own_shape(profile) for profile in profiles]
                self._fleet.prepare(actor.shape for actor in self._actors)
            self._rows = {}

    def seen(self, camera: Camera, without: Car | None, detail: float) -> tuple[list[Car], list[Item]]:
        """The cars to draw in full, the furthest first so that their glass blends rightly; and the rest."""
        if self._lone:
            return [car for car in self._cars if car is not without], []
        shown = [
            i
            for i, car in enumerate(self._cars)
            if car is not without
            and camera.sees(car.position, self._actors[i].half_length_m + _BEYOND_THE_NOSE_M)
        ]
        full, cheap = self._split(camera, shown, detail)
        rows = [(metres, self._actors[i], self._row(i)) for metres, i in cheap]
        items = self._fleet.actor_items(camera, rows, detail) if rows else []
        if self._traffic is not None:
            items += self._fleet.items(camera, detail)
        return full, items

    def casting(self, camera: Camera) -> tuple[list[Car], list[Item]]:
        """The same for the shadow map."""
        if self._lone:
            return list(self._cars), []
        full, cheap = self._split(camera, range(len(self._cars)), 1.0)
        return full, self._fleet.shadow_items(camera, b"".join(self._row(i) for _, i in cheap))

    def _split(
        self, camera: Camera, shown: Sequence[int], detail: float
    ) -> tuple[list[Car], list[tuple[float, int]]]:
        """Some of the cars as those worth their full model, and the distance and index of each other one."""
        reach = self._gpu.quality.reach
        worth_m = _FULL_M * reach * detail * magnification(camera)
        full: list[Car] = []
        cheap = []
        for metres, i in sorted([(math.dist(self._cars[i].position, camera.eye), i) for i in shown]):
            is_near = metres < _ALWAYS_FULL_M or (metres < worth_m and len(full) < _MOST_FULL * reach)
            if is_near and self._may_be_full[i]:
                full.insert(0, self._cars[i])
            else:
                cheap.append((metres, i))
        return full, cheap

    def _row(self, i: int) -> bytes:
        """Made once a frame, and only for a car that some view shows."""
        if i not in self._rows:
            self._rows[i] = self._actors[i].at(self._cars[i].position, self._cars[i].actor.motion)
        return self._rows[i]
