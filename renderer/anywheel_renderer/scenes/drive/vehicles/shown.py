"""The vehicles of one frame, and the choice of which actors are worth their full model."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from anywheel_renderer.drive.state import ActorState
from anywheel_renderer.drive.traffic.state import TrafficState
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.scenes.drive.vehicles import instances
from anywheel_renderer.scenes.drive.vehicles.fleet import Fleet, magnification
from anywheel_renderer.scenes.drive.vehicles.instances import INSTANCE, joined
from anywheel_renderer.world.vehicle_kinds import KINDS

_FULL_M = 20.0  # at the lowest quality, as is the next
_MOST_FULL = 3
_ALWAYS_FULL_M = 9.0  # a chase camera's own car is nearer than this
_BEYOND_THE_NOSE_M = 1.5  # a ball about a vehicle that reaches this far holds its roof and its shade
_NONE = np.zeros(0, INSTANCE)


class Placed(Protocol):
    actor: ActorState
    to_world: Array
    paint: Vec3


Car = TypeVar("Car", bound=Placed)


class ShownVehicles(Generic[Car]):
    """A lone car with no traffic costs nothing here."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._cars: Sequence[Car] = ()
        self._ids: list[int] = []
        self._driving = self._actors = _NONE
        self._may_be_full: list[bool] = []
        self._radii_m: list[float] = []
        self._places: list[list[float]] = []
        self._unparked: frozenset[int] | None = None
        self._lone = True
        self.traffic: Array | None = None
        """Rows of `VEHICLE`, as they stand in this frame."""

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
            self.traffic = traffic.vehicles.at(time_s)
            self._driving = instances.of_traffic(self.traffic, time_s)
        if not self._lone:
            if (ids := [profile.id for profile in profiles]) != self._ids:
                self._ids = ids
                self._actors = joined(*(instances.of_actor(car.actor.profile, car.paint) for car in cars))
                self._may_be_full = [not instances.has_own_shape(profile) for profile in profiles]
                self._radii_m = (self._actors["shade"][:, 0] + _BEYOND_THE_NOSE_M).tolist()
                self._fleet.prepare(self._actors["shape"].tolist())
            self._places = [car.to_world[:3, 3].tolist() for car in cars]
            if cars:
                instances.move_actors(
                    self._actors, [car.actor.motion for car in cars], np.array(self._places)
                )

    def seen(self, camera: Camera, without: Car | None, detail: float) -> tuple[list[Car], list[Item]]:
        """The cars to draw in full, the furthest first so that their glass blends rightly; and the rest."""
        if self._lone:
            return [car for car in self._cars if car is not without], []
        shown = [
            i
            for i, car in enumerate(self._cars)
            if car is not without and camera.sees(self._places[i], self._radii_m[i])
        ]
        full, moving = self._split(camera, shown, detail)
        if self.traffic is None and not len(moving):
            return full, []
        return full, self._fleet.items(camera, moving, detail)

    def casting(self, camera: Camera) -> tuple[list[Car], list[Item]]:
        """The same for the shadow map."""
        if self._lone:
            return list(self._cars), []
        full, moving = self._split(camera, range(len(self._cars)), 1.0)
        return full, self._fleet.shadow_items(camera, moving)

    def _split(self, camera: Camera, shown: Sequence[int], detail: float) -> tuple[list[Car], Array]:
        """Some of the cars as those worth their full model, and rows for the rest and for the traffic."""
        reach, eye = self._gpu.quality.reach, camera.position.tolist()
        worth_m = _FULL_M * reach * detail * magnification(camera)
        nearest = sorted((math.dist(self._places[i], eye), i) for i in shown if self._may_be_full[i])
        full = [
            i
            for rank, (metres, i) in enumerate(nearest)
            if metres < _ALWAYS_FULL_M or (metres < worth_m and rank < _MOST_FULL * reach)
        ]
        cheap = [i for i in shown if i not in full]
        moving = joined(self._driving, self._actors.take(cheap)) if cheap else self._driving
        return [self._cars[i] for i in reversed(full)], moving
