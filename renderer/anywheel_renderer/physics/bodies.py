"""The cars' bodies in MuJoCo, which integrates them and resolves their collisions."""

from collections.abc import Sequence
from itertools import combinations, compress
from math import hypot
from typing import Final

import mujoco
import numpy as np

from anywheel_renderer.physics.body import SKID_RADIUS_M
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.constants import STEP_S
from anywheel_renderer.physics.surroundings import (
    NearbyObstacles,
    ObstacleIndex,
    Slab,
    Touch,
    add_convex,
    add_pair,
    new_scene,
)
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.road import Pose

_OBSTACLE: Final = Touch(friction=0.0, settle_s=0.006)
_CAR: Final = Touch(friction=0.0, settle_s=0.008)
_GROUND: Final = Touch(friction=0.5, settle_s=0.02)
_SCRAPE: Final = 0.3  # the friction of sliding bodywork
_BARRIER_SCRAPE: Final = 0.9  # more, so that steering round a circuit is quicker than leaning on its walls
_STEADYING: Final = 0.8  # of its rates of roll and pitch, what a car on a barrier keeps in a step
_SLOTS: Final = 14
_NEAR_GROUND_M: Final = 0.1
_HEADROOM_M: Final = 0.3


class _Skids:
    """The corners of one body, each with a slab. A corner is looked at again when it could have touched."""

    def __init__(self, model: mujoco.MjModel, name: str, car: Car, ground: Ground) -> None:
        self._chassis, self._ground = car.chassis, ground
        self._corners = [car.from_centre(corner) for corner in car.spec.body.skids()]
        self._slabs = [Slab(model, f"{name} skid {i}") for i in range(len(self._corners))]
        self._radius = max(hypot(*corner) for corner in self._corners)
        self._laid = [False] * len(self._corners)
        self.forget()

    def forget(self) -> None:
        self._swept = self._next = 0.0
        self._due = [0.0] * len(self._corners)

    def follow(self) -> None:
        chassis = self._chassis
        (vx, vy, vz), (wx, wy, wz) = chassis.velocity, chassis.spin
        self._swept += (hypot(vx, vy, vz) + hypot(wx, wy, wz) * self._radius) * STEP_S
        if self._swept < self._next:
            return
        for i, due in enumerate(self._due):
            if due > self._swept:
                continue
            x, y, z = chassis.to_world(*self._corners[i])
            ground = self._ground.under(x, y, max(z, chassis.position[2]) + _HEADROOM_M)
            clearance = (z - ground[0]) * ground[3] - SKID_RADIUS_M
            near = clearance < _NEAR_GROUND_M
            self._due[i] = self._swept + (0.0 if near else min(1.5 * clearance, 1.0))
            if near:
                self._slabs[i].lay(x, y, ground, hypot(*chassis.velocity))
            elif self._laid[i]:
                self._slabs[i].remove()
            self._laid[i] = near
        self._next = min(self._due)


class Bodies:
    def __init__(self, cars: Sequence[Car], ground: Ground, index: ObstacleIndex) -> None:
        names = [f"car {i}" for i in range(len(cars))]
        scene = new_scene()
        for name, car in zip(names, cars, strict=True):
            _add_body(scene, name, car)
        for first, second in combinations(compress(names, [car.touchable for car in cars]), 2):
            add_pair(scene, first, second, _CAR)
        self._model = model = scene.compile()
        self._data = data = mujoco.MjData(model)
        self.cars, self._ground = cars, ground
        self._skids = [_Skids(model, name, car, ground) for name, car in zip(names, cars, strict=True)]
        self._obstacles = [
            NearbyObstacles(
                model, name, _SLOTS, index, max(hypot(*car.from_centre(p)) for p in car.spec.body.hull())
            )
            for name, car in zip(names, cars, strict=True)
        ]
        self.poses = list(data.qpos.reshape(-1, 7))
        self.velocities = list(data.qvel.reshape(-1, 6))
        rows = [row.data for row in data.qfrc_applied.reshape(-1, 6)]
        self.forces: dict[Vehicle, memoryview] = dict(zip(cars, rows, strict=True))
        """The memory of each car's `Wrench`."""
        self._motions = dict(zip(cars, zip(self.poses, self.velocities, strict=True), strict=True))
        motions = zip(self.poses, self.velocities, data.qacc.reshape(-1, 6), strict=True)
        self._parts = [
            (i, cars[i].chassis, self._skids[i], self._obstacles[i], it) for i, it in enumerate(motions)
        ]
        self._contact_forces = list(data.qfrc_constraint.reshape(-1, 6))

    def continue_from(self, before: "Bodies") -> None:
        """Take over the motion of each car from the scene that this one replaces."""
        for car, (pose, velocity) in self._motions.items():
            pose[:], velocity[:] = before._motions[car]

    def place(self, car: Car, pose: Pose, speed_mps: float) -> None:
        """A car that is not in this scene yet is kept for the next one."""
        place, velocity = self._motions.setdefault(car, (np.zeros(7), np.zeros(6)))
        place[:3], axes = car.standing_at(pose)
        mujoco.mju_mat2Quat(place[3:], axes.ravel())
        velocity[:] = np.concatenate([axes[:, 0] * speed_mps, np.zeros(3)])
        car.chassis.read(place.tolist(), velocity.tolist(), [0.0] * 6)
        if car in self.cars:
            self._skids[self.cars.index(car)].forget()

    def shove(self, car: Car, velocity: complex, spin: float) -> None:
        pose, own = self._motions[car]
        own += velocity.real, velocity.imag, 0.0, 0.0, 0.0, spin
        car.chassis.read(pose.tolist(), own.tolist(), [0.0] * 6)

    def step(self, number: int) -> None:
        """Advance under `forces`, and tell each car where it is and what hit it."""
        for _, chassis, skids, obstacles, _ in self._parts:
            skids.follow()
            obstacles.follow(chassis.position)
        mujoco.mj_step(self._model, self._data)
        touching = self._data.ncon
        for i, chassis, _, _, (pose, velocity, acceleration) in self._parts:
            chassis.read(pose.tolist(), velocity.tolist(), acceleration.tolist())
            if touching:
                self._touch(i, number)

    def _touch(self, i: int, number: int) -> None:
        """Coulomb friction, at the centre of mass, so that scraping slows a car and never trips it."""
        car = self.cars[i]
        push = self._contact_forces[i][:3] / car.spec.body.mass_kg
        size = hypot(*push.tolist())
        if size < 1e-6:
            return
        car.impacts.feel(number, *push.tolist())
        scrape = _SCRAPE
        if self._obstacles[i].touches_barrier(self._data):
            scrape = _BARRIER_SCRAPE
            self._hold_down(i)
        velocity = self.velocities[i][:3]
        sliding = velocity - push * (velocity @ push / size**2)
        speed = hypot(*sliding.tolist())
        if speed > 1.0:
            velocity -= sliding * min(scrape * size * STEP_S / speed, 0.5)

    def _hold_down(self, i: int) -> None:
        """Or an upright wall would throw a car off a banked bend, and roll it over."""
        velocity, up = self.velocities[i], np.array(self._ground.under(*self.cars[i].chassis.position)[1:4])
        velocity[:3] -= up * max(velocity[:3] @ up, 0.0)
        velocity[3:5] *= _STEADYING


def _add_body(scene: mujoco.MjSpec, name: str, car: Car) -> None:
    spec = car.spec.body
    body = scene.worldbody.add_body(
        explicitinertial=True, mass=spec.mass_kg, inertia=spec.inertia(), ipos=(0, 0, 0)
    )
    body.add_freejoint()
    add_convex(scene, body, name, [car.from_centre(corner) for corner in spec.hull()])
    NearbyObstacles.add(scene, name, _SLOTS, _OBSTACLE)
    for i, corner in enumerate(spec.skids()):
        body.add_geom(name=f"{name} skid {i}", size=(SKID_RADIUS_M, 0, 0), pos=car.from_centre(corner))
        Slab.add(scene, f"{name} skid {i}", _GROUND)
