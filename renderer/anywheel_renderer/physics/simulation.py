"""Cars, cones and obstacles, advanced in fixed steps. The same controls always give the same result."""

import struct
from collections.abc import Sequence

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.bodies import Bodies
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.cones import Cones
from anywheel_renderer.physics.constants import STEP_HZ, STEP_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.kinematic import KinematicCar
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.surroundings import ObstacleIndex
from anywheel_renderer.physics.vehicle import Vehicle
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose

__all__ = ["STEP_HZ", "Simulation"]

_ALL_ASSISTS = Assists()
_WRENCH = struct.Struct("6d")


class Simulation:
    def __init__(
        self,
        ground: Ground,
        obstacles: Obstacles,
        cars: Sequence[tuple[CarSpec, Pose]],
        assists: Assists = _ALL_ASSISTS,
    ) -> None:
        self.assists, self._ground, self.obstacles = assists, ground, ObstacleIndex(obstacles)
        self.steps, self._outdated = 0, False
        self.wetness = 0.0
        """Of the ground, from 0 to 1."""
        self.cars: list[Car | KinematicCar] = []
        self._bodies = Bodies([], ground, self.obstacles)
        self._cones = Cones(obstacles.cones, ground, self.obstacles)
        for spec, pose in cars:
            self.add(spec, pose)

    @property
    def time_s(self) -> float:
        return self.steps / STEP_HZ

    @property
    def cones_hit(self) -> int:
        """How many cones have been moved since they were last set up."""
        return len(self._cones.hit)

    def add(self, spec: CarSpec, pose: Pose, speed_mps: float = 0.0, *, kinematic: bool = False) -> Vehicle:
        """A car with full physics makes the next step compile MuJoCo's scenes, which takes milliseconds."""
        car = KinematicCar(spec, self._ground) if kinematic else Car(spec, self._ground, self.assists)
        self.cars.append(car)
        self._outdated |= not kinematic
        self.place(len(self.cars) - 1, pose, speed_mps)
        car.set_wetness(self.wetness)
        return car

    def remove(self, i: int) -> None:
        self._outdated |= isinstance(self.cars.pop(i), Car)

    def set_touchable(self, i: int, touchable: bool) -> None:
        """Like adding a car, it makes the next step compile."""
        self.cars[i].touchable, self._outdated = touchable, True

    def step(self, controls: Sequence[Controls]) -> None:
        """Advance by 1 / STEP_HZ seconds, with one `Controls` for each car."""
        if self._outdated:
            self._compile()
        forces = self._bodies.forces
        for car, asked in zip(self.cars, controls, strict=True):
            if car.wetness != self.wetness:
                car.set_wetness(self.wetness)
            if wrench := car.step(asked):
                _WRENCH.pack_into(forces[car], 0, *wrench)
        self._cones.step(self.steps, self._bodies)
        self._bodies.step(self.steps)
        self.steps += 1

    def place(self, i: int, pose: Pose, speed_mps: float = 0.0) -> None:
        """Stand a car on the ground, rolling at a speed. Its distance and its collisions keep counting."""
        car = self.cars[i]
        if isinstance(car, KinematicCar):
            car.place(pose, speed_mps)
        else:
            self._bodies.place(car, pose, speed_mps)
            car.restart()

    def set_obstacles(self, obstacles: Obstacles) -> None:
        """What the cars can hit. It makes the next step compile."""
        self.obstacles, self._outdated = ObstacleIndex(obstacles), True

    def shove(self, car: Car, velocity: complex, spin: float) -> None:
        """A blow from something that MuJoCo does not know: the change in east + i north, and in yaw rate."""
        self._bodies.shove(car, velocity, spin)
        car.impacts.feel(self.steps, velocity.real / STEP_S, velocity.imag / STEP_S, 0.0)

    def reset_cones(self) -> None:
        self._cones.reset()

    def cone_poses(self) -> Array:
        """(n, 7): the middle of each cone's base, then its orientation as w, x, y, z."""
        return self._cones.poses()

    def _compile(self) -> None:
        cars = [car for car in self.cars if isinstance(car, Car)]
        before, self._bodies = self._bodies, Bodies(cars, self._ground, self.obstacles)
        self._bodies.continue_from(before)
        if cars != before.cars:
            self._cones.meet(cars)
        self._outdated = False
