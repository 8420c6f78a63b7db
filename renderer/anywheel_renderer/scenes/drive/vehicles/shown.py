"""The vehicles of one frame, and the choice of which actors are worth their full model."""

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
_CAR_RADIUS_M = 4.0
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
        self._may_be_full = np.zeros(0, bool)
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
                self._may_be_full = ~np.array(list(map(instances.has_own_shape, profiles)), bool)
                self._fleet.prepare(self._actors["shape"].tolist())
            places = np.array([car.to_world[:3, 3] for car in cars])
            if cars:
                instances.move_actors(self._actors, [car.actor.motion for car in cars], places)

    def seen(self, camera: Camera, without: Car | None, detail: float) -> tuple[list[Car], list[Item]]:
        """The cars to draw in full, the furthest first so that their glass blends rightly; and the rest."""
        if self._lone:
            return [car for car in self._cars if car is not without], []
        offsets = self._actors["place"][:, :3] - camera.position
        shown = (offsets @ camera.forward > -_CAR_RADIUS_M) | ~self._may_be_full
        shown &= np.array([car is not without for car in self._cars], bool)
        full, moving = self._split(offsets, shown, detail * magnification(camera))
        return full, self._fleet.items(camera, moving, detail)

    def casting(self, camera: Camera) -> tuple[list[Car], list[Item]]:
        """The same for the shadow map."""
        if self._lone:
            return list(self._cars), []
        offsets = self._actors["place"][:, :3] - camera.position
        full, moving = self._split(offsets, np.ones(len(offsets), bool), magnification(camera))
        return full, self._fleet.shadow_items(camera, moving)

    def _split(self, offsets: Array, shown: Array, detail: float) -> tuple[list[Car], Array]:
        reach = self._gpu.quality.reach
        metres = np.where(shown & self._may_be_full, np.linalg.norm(offsets, axis=1), np.inf)
        nearest = metres.argsort()
        worth = (metres[nearest] < _FULL_M * reach * detail) & (np.arange(len(metres)) < _MOST_FULL * reach)
        full = nearest[worth | (metres[nearest] < _ALWAYS_FULL_M)]
        shown[full] = False
        return [self._cars[i] for i in full[::-1].tolist()], joined(
            self._driving, self._actors.compress(shown)
        )
