"""A car with full physics: how it stands on the ground, and what can be read from it."""

from math import asin, atan2, cos, hypot, sin

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.physics.aligning import aligning_torque
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import STEP_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.running_gear import RunningGear
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.physics.vehicle import HEADROOM_M, Vehicle
from anywheel_renderer.physics.wheel import Wheel, Wrench
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.road import Pose


class Car(Vehicle):
    def __init__(self, spec: CarSpec, ground: Ground, assists: Assists) -> None:
        super().__init__(spec, ground)
        self.assists, self.chassis = assists, Chassis()
        self._hubs = [self.from_centre(end) for end in self._axle_ends]

    def standing_at(self, pose: Pose) -> tuple[Array, Array]:
        """The centre of mass and the rotation matrix that stand the car on the ground at a pose."""
        c, s = cos(pose.yaw), sin(pose.yaw)
        level = self._ground.under(pose.x, pose.y, pose.z + HEADROOM_M)[0]
        spots = [(x + self._centre[0], y) for x, y, _ in self._hubs]
        heights = [
            self._ground.under(pose.x + c * x - s * y, pose.y + s * x + c * y, level + HEADROOM_M)[0]
            for x, y in spots
        ]
        height, ahead, left = np.linalg.lstsq([(1.0, x, y) for x, y in spots], heights)[0]
        forward = unit(np.array([c, s, ahead]))
        up = unit(np.cross(forward, [-s, c, left]))
        axes = np.column_stack([forward, np.cross(up, forward), up])
        return np.array([pose.x, pose.y, height]) + axes @ self._centre, axes

    def restart(self) -> None:
        """Give the car fresh parts that suit where its chassis is and how fast it goes."""
        spec, speed = self.spec, self.chassis.velocity[0]
        front_n, rear_n = spec.wheel_loads()
        corners = [(spec.front, front_n)] * 2 + [(spec.rear, rear_n)] * 2
        self._wheels = [
            Wheel(axle, hub, load, self._ground, speed)
            for hub, (axle, load) in zip(self._hubs, corners, strict=True)
        ]
        self._gear = RunningGear(spec, self.assists, self.chassis, self._wheels)
        self.set_wetness(self.wetness)

    def set_wetness(self, wetness: float) -> None:
        super().set_wetness(wetness)
        for wheel in self._wheels:
            wheel.set_wetness(wetness)

    def steer_for(self, road_wheel_angle_rad: float) -> float:
        steering = self._gear.steering
        return min(max((steering.centre - road_wheel_angle_rad) / steering.reach, -1.0), 1.0)

    def step(self, controls: Controls) -> Wrench:
        """Returns the force on the body in world axes, then the torque in body axes."""
        speed = hypot(*self.chassis.velocity)
        self.distance_m += speed * STEP_S
        return self._gear.step(controls, speed)

    @property
    def off_road(self) -> bool:
        return self._gear.loose_wheels() >= 2

    @property
    def needs_reset(self) -> bool:
        return self._gear.stranding.needs_reset

    def steering_torque(self) -> float:
        """The tyres' pull on the steering wheel, from -1 (left) to 1."""
        return aligning_torque(self.spec, self.chassis, self._wheels[:2])

    def aids_at_work(self) -> tuple[bool, bool]:
        """Whether ABS is holding back a brake, and whether traction control is holding back the engine."""
        return self._gear.aids_at_work()

    def state(self) -> CarState:
        chassis, drivetrain, steering = self.chassis, self._gear.drivetrain, self.spec.steering
        nose, side, roof = chassis.axes[6:]
        return CarState(
            position=self.position(),
            orientation=chassis.orientation,
            velocity=chassis.world_velocity,
            yaw=chassis.yaw(),
            yaw_rate=nose * chassis.spin[0] + side * chassis.spin[1] + roof * chassis.spin[2],
            roll=atan2(side, roof),
            pitch=asin(min(max(-nose, -1.0), 1.0)),
            speed_mps=chassis.velocity[0],
            rpm=drivetrain.rpm,
            gear=drivetrain.gearbox.gear,
            engine_load=drivetrain.load,
            braking=self._gear.pedals.lights,
            steering_wheel_deg=self._gear.input * steering.lock_deg * steering.ratio,
            distance_m=self.distance_m,
            collisions=self.impacts.count,
            impact=self.impacts.latest_mps,
            off_road=self.off_road,
            needs_reset=self.needs_reset,
            wheels=self._gear.wheel_states(self._centre),
        )
