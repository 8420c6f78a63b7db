"""Cars, cones and obstacles, advanced in fixed steps. The same controls always give the same result."""

from collections.abc import Sequence
from dataclasses import dataclass

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.bodies import Bodies
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.cones import Cones
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.physics.surroundings import ObstacleIndex
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose

__all__ = ["MAX_CARS", "STEP_HZ", "Intervention", "Simulation"]

MAX_CARS = 4
_ALL_ASSISTS = Assists()


@dataclass(frozen=True, slots=True)
class Intervention:
    """A car was put down or, with no pose, the cones were set up again."""

    after_steps: int
    pose: Pose | None = None
    car: int = 0
    speed_mps: float = 0.0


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
        self.applied: Sequence[Controls] = ()
        """The controls of the last step."""
        self.interventions: list[Intervention] | None = None
        """Give it a list, and all that changes the simulation between steps is added to it."""
        self._shown_cones: tuple[Array, int] | None = None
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
        return self._shown_cones[1] if self._shown_cones else len(self._cones.hit)

    def step(self, controls: Sequence[Controls]) -> None:
        """Advance by 1 / STEP_HZ seconds, with one `Controls` for each car."""
        for car, force, asked in zip(self.cars, self._bodies.forces, controls, strict=True):
            force[:] = car.step(asked)
        self._cones.step(self.steps, self._bodies)
        self._bodies.step(self.steps)
        self.steps += 1
        self.applied = controls

    def place(self, i: int, pose: Pose, speed_mps: float = 0.0) -> None:
        """Stand a car on the ground, rolling at a speed. Its distance and its collisions keep counting."""
        self._bodies.place(i, pose, speed_mps)
        self.cars[i].restart()
        self._note(Intervention(self.steps, pose, i, speed_mps))

    def reset_cones(self) -> None:
        self._cones.reset()
        self._note(Intervention(self.steps))

    def cone_poses(self) -> Array:
        """(n, 7): the middle of each cone's base, then its orientation as w, x, y, z."""
        return self._shown_cones[0] if self._shown_cones else self._cones.poses()

    def show(self, steps: int, cars: Sequence[CarState], cone_poses: Array, cones_hit: int) -> None:
        """From now on, report this moment of another run. It is for drawing, and cannot be stepped from."""
        self.steps, self._shown_cones = steps, (cone_poses, cones_hit)
        for car, state in zip(self.cars, cars, strict=True):
            car.shown = state

    def _note(self, intervention: Intervention) -> None:
        if self.interventions is not None:
            self.interventions.append(intervention)
