"""Cars, cones and obstacles, advanced in fixed steps. The same controls always give the same result."""

from collections.abc import Sequence

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.bodies import Bodies
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.cones import Cones
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.surroundings import ObstacleIndex
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose

__all__ = ["MAX_CARS", "STEP_HZ", "Simulation"]

MAX_CARS = 4
_ALL_ASSISTS = Assists()


class Simulation:
    def __init__(
        self,
        ground: Ground,
        obstacles: Obstacles,
        cars: Sequence[tuple[CarSpec, Pose]],
        assists: Assists = _ALL_ASSISTS,
    ) -> None:
        if not 1 <= len(cars) <= MAX_CARS:
            raise ValueError(f"A simulation holds 1 to {MAX_CARS} cars, not {len(cars)}.")
        self.assists = assists
        self.steps = 0
        self.cars = [Car(spec, ground, assists) for spec, _ in cars]
        index = ObstacleIndex(obstacles)
        self._bodies = Bodies(self.cars, ground, index)
        self._cones = Cones(obstacles.cones, self.cars, ground, index)
        for i, (_, pose) in enumerate(cars):
            self.place(i, pose)

    @property
    def time_s(self) -> float:
        return self.steps / STEP_HZ

    @property
    def cones_hit(self) -> int:
        """How many cones have been moved since they were last set up."""
        return len(self._cones.hit)

    def step(self, controls: Sequence[Controls]) -> None:
        """Advance by 1 / STEP_HZ seconds, with one `Controls` for each car."""
        for car, force, asked in zip(self.cars, self._bodies.forces, controls, strict=True):
            force[:] = car.step(asked)
        self._cones.step(self.steps, self._bodies)
        self._bodies.step(self.steps)
        self.steps += 1

    def place(self, i: int, pose: Pose, speed_mps: float = 0.0) -> None:
        """Stand a car on the ground, rolling at a speed. Its distance and its collisions keep counting."""
        self._bodies.place(i, pose, speed_mps)
        self.cars[i].restart()

    def reset_cones(self) -> None:
        self._cones.reset()

    def cone_poses(self) -> Array:
        """(n, 7): the middle of each cone's base, then its orientation as w, x, y, z."""
        return self._cones.poses()
