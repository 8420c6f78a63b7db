"""A car: its parts, joined up. It turns controls and the body's motion into a force on the body."""

from math import asin, atan2, cos, hypot, sin

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.physics import assists as aids
from anywheel_renderer.physics.aligning import aligning_torque
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import AIR_KG_M3, STEP_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.drivetrain import Drivetrain
from anywheel_renderer.physics.mishaps import Stranding
from anywheel_renderer.physics.pedals import Pedals
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState, WheelState
from anywheel_renderer.physics.steering import wheel_angles
from anywheel_renderer.physics.vehicle import HEADROOM_M, LOOSE, Vehicle
from anywheel_renderer.physics.wheel import Wheel, Wrench
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.road import Pose

_RACK_RAD_S = 4.0


class Car(Vehicle):
    def __init__(self, spec: CarSpec, ground: Ground, assists: aids.Assists) -> None:
        super().__init__(spec, ground)
        self.assists, self.chassis = assists, Chassis()
        self._rear_m = spec.wheelbase_m * spec.body.front_weight
        self._handbrakes = spec.handbrake_torques()
        self._drag = 0.5 * AIR_KG_M3 * spec.body.drag_area_m2
        self._downforce = 0.5 * AIR_KG_M3 * spec.body.downforce_area_m2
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
        for index, wheel in enumerate(self._wheels):
            wheel.settle(self.chassis)
            wheel.set_wetness(self.wetness)
            if self.assists.abs:
                wheel.tyre.brake_slip = aids.ABS_FRONT if index < 2 else aids.ABS_REAR
            if self.assists.traction:
                wheel.tyre.drive_slip = aids.TRACTION_FRONT if index < 2 else aids.TRACTION_REAR
        self._axles = [(self._wheels[i].suspension, self._wheels[i + 1].suspension) for i in (0, 2)]
        self._pedals = Pedals(reverse=speed < -1.0)
        self._drivetrain = Drivetrain(spec, [wheel.tyre for wheel in self._wheels], speed)
        self._steering, self._stability = aids.SteeringAssist(spec), aids.StabilityControl()
        if self.assists.steering:
            self._steering.step(speed, 0.0)
        self._stranding = Stranding(self.chassis.position)
        self._input = self._rack = 0.0

    def set_wetness(self, wetness: float) -> None:
        super().set_wetness(wetness)
        for wheel in self._wheels:
            wheel.set_wetness(wetness)

    def steer_for(self, road_wheel_angle_rad: float) -> float:
        return min(max((self._steering.centre - road_wheel_angle_rad) / self._steering.reach, -1.0), 1.0)

    def step(self, controls: Controls) -> Wrench:
        """Returns the force on the body in world axes, then the torque in body axes."""
        chassis, pedals = self.chassis, self._pedals
        vx, vy, vz = chassis.velocity
        speed = hypot(vx, vy, vz)
        handbrake = controls.handbrake and controls.live
        slide = aids.tail_slide(chassis, self._rear_m)
        pedals.step(controls, vx)
        self._steer(controls.steer if controls.live else 0.0, speed, slide)
        correction = self._stability.step(slide, handbrake) if self.assists.traction else 0.0
        self._brake(pedals.brake, correction, handbrake)
        self._drivetrain.step(vx, pedals.throttle * (1.0 - abs(correction)), pedals.reverse, handbrake)
        self._stranding.step(chassis.position, chassis.axes[8], 0.0 if handbrake else pedals.throttle)
        self.distance_m += speed * STEP_S

        drag = -self._drag * speed
        fx, fy, fz = drag * vx, drag * vy, drag * vz - self._downforce * vx * vx
        tx = ty = tz = 0.0
        for left, right in self._axles:
            left.opposite_lift, right.opposite_lift = right.lift, left.lift
        for wheel in self._wheels:
            x, y, z, roll, pitch, yaw = wheel.step(chassis)
            fx, fy, fz, tx, ty, tz = fx + x, fy + y, fz + z, tx + roll, ty + pitch, tz + yaw
        xx, xy, xz, yx, yy, yz, zx, zy, zz = chassis.axes
        return (
            xx * fx + xy * fy + xz * fz,
            yx * fx + yy * fy + yz * fz,
            zx * fx + zy * fy + zz * fz,
            tx,
            ty,
            tz,
        )

    @property
    def off_road(self) -> bool:
        return sum([wheel.surface in LOOSE for wheel in self._wheels]) >= 2

    @property
    def needs_reset(self) -> bool:
        return self._stranding.needs_reset

    def steering_torque(self) -> float:
        """The tyres' pull on the steering wheel, from -1 (left) to 1."""
        return aligning_torque(self.spec, self.chassis, self._wheels[:2])

    def aids_at_work(self) -> tuple[bool, bool]:
        """Whether ABS is holding back a brake, and whether traction control is holding back the engine."""
        tyres = [wheel.tyre for wheel in self._wheels if wheel.load_n]
        return (
            any(tyre.brake_n_m and tyre.is_at(tyre.brake_slip) for tyre in tyres),
            self._pedals.throttle > 0
            and any(tyre.drive_n_m and tyre.is_at(tyre.drive_slip) for tyre in tyres),
        )

    def state(self) -> CarState:
        chassis, drivetrain, steering = self.chassis, self._drivetrain, self.spec.steering
        wheels = tuple(map(self._wheel_state, self._wheels))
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
            braking=self._pedals.lights,
            steering_wheel_deg=self._input * steering.lock_deg * steering.ratio,
            distance_m=self.distance_m,
            collisions=self.impacts.count,
            impact=self.impacts.latest_mps,
            off_road=self.off_road,
            needs_reset=self.needs_reset,
            wheels=wheels,
        )

    def _wheel_state(self, wheel: Wheel) -> WheelState:
        x, y, z = wheel.hub
        return WheelState(
            centre=(x + self._centre[0], y, z + self._centre[2] + wheel.suspension.lift),
            steer=wheel.steer,
            spin=wheel.tyre.angle,
            contact=wheel.contact(self.chassis),
            surface=wheel.surface,
            load_n=wheel.load_n,
            skid=wheel.tyre.skid() if wheel.load_n else 0.0,
        )

    def _steer(self, steer: float, speed_mps: float, slide: float) -> None:
        spec, steering, lock = self.spec, self._steering, self._lock
        self._input = steer = 1.0 if steer > 1.0 else -1.0 if steer < -1.0 else steer
        if self.assists.steering:
            steering.step(speed_mps, slide)
        wanted = steering.centre - steer * steering.reach
        move, most = (
            (lock if wanted > lock else -lock if wanted < -lock else wanted) - self._rack,
            _RACK_RAD_S * STEP_S,
        )
        self._rack += most if move > most else -most if move < -most else move
        self._wheels[0].steer, self._wheels[1].steer = wheel_angles(
            self._rack, spec.steering.ackermann, spec.front.track_m, spec.wheelbase_m
        )

    def _brake(self, pedal: float, correction: float, handbrake: bool) -> None:
        front_left, front_right, rear_left, rear_right = self._wheels
        left = right = pedal
        if correction > 0.0:
            left, right = max(pedal, correction), pedal * (1.0 - correction)
        elif correction < 0.0:
            left, right = pedal * (1.0 + correction), max(pedal, -correction)
        front_left.tyre.brake_n_m = left * self.spec.front.brake_n_m
        front_right.tyre.brake_n_m = right * self.spec.front.brake_n_m
        rear_left.tyre.brake_n_m = rear_right.tyre.brake_n_m = pedal * self.spec.rear.brake_n_m
        front, rear = self._handbrakes if handbrake else (0.0, 0.0)
        front_left.handbrake_n_m = front_right.handbrake_n_m = front
        rear_left.handbrake_n_m = rear_right.handbrake_n_m = rear
