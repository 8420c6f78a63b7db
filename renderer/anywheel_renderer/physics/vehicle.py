"""What a car with full physics and a kinematic one have in common."""

from abc import ABC, abstractmethod
from math import radians

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.mishaps import Impacts
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.physics.wheel import grip_share
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.road import Pose

HEADROOM_M = 1.0  # a pose this far below the road still puts the car on it


class Vehicle(ABC):
    chassis: Chassis

    def __init__(self, spec: CarSpec, ground: Ground) -> None:
        self.spec, self._ground = spec, ground
        self.distance_m, self.impacts = 0.0, Impacts()
        self.wetness = 0.0
        self.touchable = True
        """If not, other cars pass through it. `Simulation.set_touchable` changes it."""
        self._centre = spec.centre_of_mass()
        self._lock = radians(spec.steering.lock_deg)
        self._axle_ends = [
            (end * spec.wheelbase_m / 2, side * axle.track_m / 2, axle.radius_m)
            for axle, end in ((spec.front, 1), (spec.rear, -1))
            for side in (1, -1)
        ]

    @abstractmethod
    def steer_for(self, road_wheel_angle_rad: float) -> float:
        """The input that gives this angle (positive to the left) now, or the nearest within reach."""

    @abstractmethod
    def state(self) -> CarState: ...

    def set_wetness(self, wetness: float) -> None:
        """Of the ground, from 0 to 1."""
        self.wetness = wetness

    @property
    def road_grip(self) -> float:
        """As a share of a dry road's. Speeds that are planned for a dry road hold times its square root."""
        return grip_share(Surface.ASPHALT, self.wetness)

    def from_centre(self, point: Vec3) -> Vec3:
        """A point of the car's frame, measured from the centre of mass."""
        return point[0] - self._centre[0], point[1], point[2] - self._centre[2]

    def position(self) -> Vec3:
        """Of the origin of the car's frame."""
        return self.chassis.to_world(-self._centre[0], 0.0, -self._centre[2])

    def pose(self) -> Pose:
        return Pose(*self.position(), self.chassis.yaw())
