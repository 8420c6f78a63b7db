"""A cheap car: the kinematic bicycle model. It follows the ground, never slides, and touches nothing."""

from functools import cached_property
from math import atan, atan2, cos, remainder, sin, tan, tau

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.transforms import quaternion
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.state import CarState, WheelState
from anywheel_renderer.physics.vehicle import HEADROOM_M, Vehicle
from anywheel_renderer.physics.wheel import LOOSE
from anywheel_renderer.world.road import Pose

ACCELERATION_MPS2, BRAKING_MPS2 = 3.0, 8.0
"""With the pedal on the floor. With neither pedal down it keeps its speed, and it never reverses."""
_TOP_MPS = 70.0
_LOOK_M = 0.5  # how far it goes on one plane before it looks at the ground again


class KinematicCar(Vehicle):
    def place(self, pose: Pose, speed_mps: float) -> None:
        self._x, self._y, self._z, self._yaw = pose.x, pose.y, pose.z, pose.yaw
        self._speed, self._angle, self._yaw_rate, self._braking = max(speed_mps, 0.0), 0.0, 0.0, False
        self._look()
        vars(self).pop("chassis", None)

    def steer_for(self, road_wheel_angle_rad: float) -> float:
        return min(max(-road_wheel_angle_rad / self._lock, -1.0), 1.0)

    def step(self, controls: Controls) -> None:
        brake = controls.brake if controls.live and not controls.handbrake else 1.0
        gain_mps2 = -BRAKING_MPS2 * brake if brake else ACCELERATION_MPS2 * controls.throttle
        speed = self._speed + gain_mps2 * STEP_S
        self._speed = speed = 0.0 if speed < 0.0 else _TOP_MPS if speed > _TOP_MPS else speed
        self._angle, self._braking = -controls.steer * self._lock if controls.live else 0.0, brake > 0
        turn, metres = tan(self._angle), speed * STEP_S
        self._yaw_rate = speed * turn / self.spec.wheelbase_m
        self._yaw += self._yaw_rate * STEP_S
        c, s = cos(self._yaw), sin(self._yaw)
        # The rear axle goes straight ahead, so the middle also swings to the side.
        east, north = metres * (c - s * turn / 2), metres * (s + c * turn / 2)
        self._x, self._y = self._x + east, self._y + north
        self._z += east * self._rise[0] + north * self._rise[1]
        self.distance_m += metres
        if self.distance_m > self._look_at_m:
            self._look()
        vars(self).pop("chassis", None)

    def position(self) -> Vec3:
        return self._x, self._y, self._z

    @cached_property
    def chassis(self) -> Chassis:  # type: ignore[override]
        """Worked out only when it is asked for."""
        chassis, orientation = Chassis(), quaternion(self._yaw, *self._tilt())
        chassis.read([*self.position(), *orientation], [0.0] * 6, [0.0] * 6)
        velocity = [self._speed * chassis.axes[i] for i in (0, 3, 6)]
        centre = chassis.to_world(*self._centre)
        chassis.read([*centre, *orientation], [*velocity, 0.0, 0.0, self._yaw_rate], [0.0] * 6)
        return chassis

    def state(self) -> CarState:
        spec, chassis, (pitch, roll) = self.spec, self.chassis, self._tilt()
        load_n = spec.body.mass_kg * GRAVITY_MPS2 / 4
        wheels = tuple(
            WheelState(
                centre=(x, y, radius_m),
                steer=self._angle if x > 0 else 0.0,
                spin=self.distance_m / radius_m,
                contact=chassis.to_world(*self.from_centre((x, y, 0.0))),
                surface=self._surface,
                load_n=load_n,
                skid=0.0,
            )
            for x, y, radius_m in self._axle_ends
        )
        return CarState(
            position=self.position(),
            orientation=chassis.orientation,
            velocity=chassis.world_velocity,
            yaw=remainder(self._yaw, tau),
            yaw_rate=self._yaw_rate,
            roll=roll,
            pitch=pitch,
            speed_mps=self._speed,
            rpm=spec.engine.idle_rpm,
            gear=1,
            engine_load=0.0,
            braking=self._braking,
            steering_wheel_deg=-self._angle / self._lock * spec.steering.lock_deg * spec.steering.ratio,
            distance_m=self.distance_m,
            collisions=0,
            impact=0.0,
            off_road=self._surface in LOOSE,
            needs_reset=False,
            wheels=wheels,
        )

    def _look(self) -> None:
        self._z, east, north, up, self._surface = self._ground.under(self._x, self._y, self._z + HEADROOM_M)
        self._rise = -east / up, -north / up
        self._look_at_m = self.distance_m + _LOOK_M

    def _tilt(self) -> tuple[float, float]:
        """Its pitch and roll."""
        (east, north), c, s = self._rise, cos(self._yaw), sin(self._yaw)
        pitch = -atan(east * c + north * s)
        return pitch, atan2((north * c - east * s) * cos(pitch), 1.0)
