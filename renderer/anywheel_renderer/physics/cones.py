"""Traffic cones.

They have a MuJoCo scene of their own, in which the cars are moving ploughs. So a cone can never trip a car,
and costs nothing while it stands still: only those near a car or in motion borrow one of the scene's bodies.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, hypot, sqrt

import mujoco
import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.physics.bodies import Bodies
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
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import CONE_HALF_BASE_M, CONE_HEIGHT_M

_BODIES = 16
_MASS_KG = 3.0
_CENTRE_M = 0.2
_AIR_DAMPING = (3.5, 3.5, 2.0, 0.08, 0.08, 0.08)  # N s/m along each axis, then N m s about each
_RADIUS_M = 0.75
_GROUND = Touch(friction=0.8, settle_s=0.01, damping=0.7)
_OBSTACLE = Touch(friction=0.0, settle_s=0.006)
_CAR = Touch(friction=0.0, settle_s=0.012, damping=0.4)
_LOOK_STEPS = 6
_REST_LOOKS = 10
_STILL = 0.05  # m/s and rad/s
_HIT_M = 0.05
_HEADROOM_M = 0.6
_ROUNDING_M = 1e-6


@dataclass(slots=True)
class _Body:
    number: int
    pose: Array
    velocity: Array
    slab: Slab
    obstacles: NearbyObstacles
    still_looks: int = 0


class Cones:
    def __init__(self, spots: Array, ground: Ground, index: ObstacleIndex) -> None:
        self._spots, self._ground, self._index = np.reshape(spots, (-1, 3)), ground, index
        self._cars: Sequence[Car] = ()
        self._bodies: list[_Body] = []
        self.reset()

    def meet(self, cars: Sequence[Car]) -> None:
        """Build the scene anew for these cars. Cones that are in motion go on as they were."""
        if not len(self._spots):
            return
        moving, self._resting, self._cars = self._awake, self.poses(), cars
        self._model = model = _scene(cars, min(len(self._spots), _BODIES)).compile()
        model.dof_damping.reshape(-1, 6)[len(cars) :] = _AIR_DAMPING
        self._data = mujoco.MjData(model)
        self._poses, self._velocities = self._data.qpos.reshape(-1, 7), self._data.qvel.reshape(-1, 6)
        self._bodies = [
            _Body(
                i,
                pose,
                velocity,
                Slab(model, f"cone {i}"),
                NearbyObstacles(model, f"cone {i}", 1, self._index, _RADIUS_M),
            )
            for i, (pose, velocity) in enumerate(
                zip(self._poses[len(cars) :], self._velocities[len(cars) :], strict=True)
            )
        ]
        self._park_all()
        for cone, body in moving.items():
            self._wake(cone)
            self._awake[cone].velocity[:] = body.velocity
        self._lay_surroundings()

    def reset(self) -> None:
        self._resting = np.array([self._standing(*spot) for spot in self._spots.tolist()]).reshape(-1, 7)
        self._homes = self._resting[:, :3].copy()
        self.hit: set[int] = set()
        self._park_all()

    def _park_all(self) -> None:
        self._awake: dict[int, _Body] = {}
        self._spare: list[_Body] = []
        for body in self._bodies:
            self._park(body)
        self._clear = [((0.0, 0.0, 0.0), 0.0)] * len(self._cars)

    def poses(self) -> Array:
        poses = self._resting.copy()
        for cone, body in self._awake.items():
            poses[cone] = body.pose
        return poses

    def step(self, number: int, cars: Bodies) -> None:
        if number % _LOOK_STEPS == 0 and self._bodies:
            self._look()
        if not self._awake:
            return
        for i in range(len(self._cars)):
            self._poses[i], self._velocities[i] = cars.poses[i], cars.velocities[i]
        mujoco.mj_step(self._model, self._data)

    def _look(self) -> None:
        threatened = [cone for i in range(len(self._cars)) for cone in self._beside_car(i)]
        flying = []
        for cone, body in list(self._awake.items()):
            self._resting[cone] = body.pose
            position, velocity = body.pose[:3].tolist(), body.velocity.tolist()
            if dist(position, self._homes[cone]) > _HIT_M:
                self.hit.add(cone)
            body.still_looks = body.still_looks + 1 if hypot(*velocity) < _STILL else 0
            if hypot(*velocity[:3]) > 1.0:
                flying.append(position)
            if body.still_looks > _REST_LOOKS and cone not in threatened:
                self._settle(cone)
        for cone in threatened:
            if cone not in self._awake:
                self._wake(cone)
        for cone in self._beside_cones(flying) if flying else ():
            if cone not in self._awake and self._spare:
                self._wake(cone)
        if self._awake:
            self._clear = [((0.0, 0.0, 0.0), 0.0)] * len(self._cars)
        self._lay_surroundings()

    def _lay_surroundings(self) -> None:
        for body in self._awake.values():
            x, y, z = body.pose[:3].tolist()
            body.slab.lay(x, y, self._ground.under(x, y, z + _HEADROOM_M), hypot(*body.velocity[:3].tolist()))
            body.obstacles.follow((x, y, z))

    def _beside_cones(self, points: list[list[float]]) -> list[int]:
        offsets = self._resting[:, None, :3] - np.array(points)
        found: list[int] = np.flatnonzero((offsets * offsets).sum(axis=2).min(axis=1) < _RADIUS_M**2).tolist()
        return found

    def _beside_car(self, i: int) -> list[int]:
        """The cones that a car could touch before the next look."""
        chassis, body = self._cars[i].chassis, self._cars[i].spec.body
        travel = hypot(*chassis.velocity) * _LOOK_STEPS * STEP_S
        spot, clear_m = self._clear[i]
        if dist(spot, chassis.position) + travel < clear_m:
            return []
        middle = chassis.to_world(*self._cars[i].from_centre((0.0, 0.0, 0.0)))
        offsets = self._resting[:, :3] - middle
        nearest_m = sqrt(np.add.reduce(offsets * offsets, axis=1).min())
        half: Vec3 = (body.length_m / 2 + _RADIUS_M, body.width_m / 2 + _RADIUS_M, body.height_m + _RADIUS_M)
        self._clear[i] = chassis.position, nearest_m - hypot(*half) - 1.0
        if nearest_m > hypot(*half) + travel + _ROUNDING_M:
            return []
        local = np.abs(offsets @ np.reshape(chassis.axes, (3, 3)))
        reach = half + np.abs(chassis.velocity) * (_LOOK_STEPS * STEP_S)
        found: list[int] = np.flatnonzero((local < reach).all(axis=1)).tolist()
        return found if travel > 1e-4 else []

    def _wake(self, cone: int) -> None:
        if not self._spare:
            self._settle(max(self._awake, key=self._distance_from_cars))
        body = self._awake[cone] = self._spare.pop()
        body.pose[:], body.velocity[:], body.still_looks = self._resting[cone], 0.0, 0
        self._model.body_gravcomp[1 + len(self._cars) + body.number] = 0.0

    def _distance_from_cars(self, cone: int) -> float:
        return min(dist(self._resting[cone, :3], car.chassis.position) for car in self._cars)

    def _settle(self, cone: int) -> None:
        """Take a cone's body from it. One that is still in flight is stood on the ground below."""
        body = self._awake.pop(cone)
        if not body.still_looks:
            self._resting[cone] = self._standing(*body.pose[:3].tolist())
        self._park(body)

    def _park(self, body: _Body) -> None:
        """Hang an unused body in the sky, away from the others."""
        body.pose[:], body.velocity[:] = (10.0 * body.number, 0.0, 1e5, 1.0, 0.0, 0.0, 0.0), 0.0
        body.slab.remove()
        self._model.body_gravcomp[1 + len(self._cars) + body.number] = 1.0
        self._spare.append(body)

    def _standing(self, x: float, y: float, z: float) -> list[float]:
        height, nx, ny, nz, _ = self._ground.under(x, y, z + _HEADROOM_M)
        size = hypot(1.0 + nz, nx, ny)
        return [x, y, height, (1.0 + nz) / size, -ny / size, nx / size, 0.0]


def _scene(cars: Sequence[Car], cones: int) -> mujoco.MjSpec:
    scene = new_scene()
    for i, car in enumerate(cars):
        spec = car.spec.body
        body = scene.worldbody.add_body(
            explicitinertial=True, mass=spec.mass_kg, inertia=spec.inertia(), ipos=(0, 0, 0)
        )
        body.add_freejoint()
        add_convex(scene, body, f"car {i}", [car.from_centre(corner) for corner in spec.plough()])
    corners = [
        (i * half, j * half, z)
        for half, z in ((CONE_HALF_BASE_M, 0.0), (0.025, CONE_HEIGHT_M))
        for i in (1, -1)
        for j in (1, -1)
    ]
    for i in range(cones):
        name = f"cone {i}"
        body = scene.worldbody.add_body(
            name=name,
            explicitinertial=True,
            mass=_MASS_KG,
            inertia=(0.1, 0.1, 0.05),
            ipos=(0, 0, _CENTRE_M),
            gravcomp=1,
        )
        body.add_freejoint()
        add_convex(scene, body, name, corners)
        Slab.add(scene, name, _GROUND)
        NearbyObstacles.add(scene, name, 1, _OBSTACLE)
        for car_number in range(len(cars)):
            add_pair(scene, name, f"car {car_number}", _CAR)
        for other in range(i):
            add_pair(scene, name, f"cone {other}", _GROUND)
    return scene
