"""A car's moving parts, joined up. They turn controls and the body's motion into a force on the body."""

from math import radians
from typing import Final

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics import driver_aids as aids
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import AIR_KG_M3, STEP_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.drivetrain import Drivetrain
from anywheel_renderer.physics.mishaps import Stranding
from anywheel_renderer.physics.pedals import Pedals
from anywheel_renderer.physics.rack import wheel_angles
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import WheelState
from anywheel_renderer.physics.wheel import Wheel, Wrench

_RACK_RAD_S: Final = 4.0


class RunningGear:
    def __init__(self, spec: CarSpec, assists: Assists, chassis: Chassis, wheels: list[Wheel]) -> None:
        """The parts start as suits the chassis's place and speed. The wheels are in `CarState`'s order."""
        self._chassis, self.wheels = chassis, wheels
        self._aids_steering, self._aids_traction = bool(assists.steering), bool(assists.traction)
        self._linkage = spec.steering.ackermann, spec.front.track_m, spec.wheelbase_m
        self._front_brake_n_m, self._rear_brake_n_m = spec.front.brake_n_m, spec.rear.brake_n_m
        self._lock = radians(spec.steering.lock_deg)
        self._rear_m = spec.wheelbase_m * spec.body.front_weight
        self._handbrakes = spec.handbrake_torques()
        self._drag = 0.5 * AIR_KG_M3 * spec.body.drag_area_m2
        self._downforce = 0.5 * AIR_KG_M3 * spec.body.downforce_area_m2
        for index, wheel in enumerate(wheels):
            wheel.settle(chassis)
            if assists.abs:
                wheel.tyre.brake_slip = aids.ABS_FRONT if index < 2 else aids.ABS_REAR
            if assists.traction:
                wheel.tyre.drive_slip = aids.TRACTION_FRONT if index < 2 else aids.TRACTION_REAR
        speed = chassis.velocity[0]
        self._axles = [(wheels[i].suspension, wheels[i + 1].suspension) for i in (0, 2)]
        self.pedals = Pedals(reverse=speed < -1.0)
        self.drivetrain = Drivetrain(spec, [wheel.tyre for wheel in wheels], speed)
        self.steering, self._stability = aids.SteeringAssist(spec), aids.StabilityControl()
        if assists.steering:
            self.steering.step(speed, 0.0)
        self.stranding = Stranding(chassis.position)
        self.input = self._rack = 0.0

    def step(self, controls: Controls, speed: float) -> Wrench:
        """Returns the force on the body in world axes, then the torque in body axes."""
        chassis, pedals = self._chassis, self.pedals
        vx, vy, vz = chassis.velocity
        handbrake = controls.handbrake and controls.live
        slide = aids.tail_slide(chassis, self._rear_m)
        pedals.step(controls, vx)
        self._steer(controls.steer if controls.live else 0.0, speed, slide)
        correction = self._stability.step(slide, handbrake) if self._aids_traction else 0.0
        self._brake(pedals.brake, correction, handbrake)
        self.drivetrain.step(vx, pedals.throttle * (1.0 - abs(correction)), pedals.reverse, handbrake)
        self.stranding.step(chassis.position, chassis.axes[8], 0.0 if handbrake else pedals.throttle)

        drag = -self._drag * speed
        fx, fy, fz = drag * vx, drag * vy, drag * vz - self._downforce * vx * vx
        tx = ty = tz = 0.0
        for left, right in self._axles:
            left.opposite_lift, right.opposite_lift = right.lift, left.lift
        for wheel in self.wheels:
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

    def wheel_states(self, centre: Vec3) -> tuple[WheelState, ...]:
        """`centre` is the centre of mass in the car's frame."""
        return tuple([wheel.state(self._chassis, centre) for wheel in self.wheels])

    def loose_wheels(self) -> int:
        """How many are on gravel or grass."""
        return sum(wheel.is_on_loose_ground for wheel in self.wheels)

    def aids_at_work(self) -> tuple[bool, bool]:
        braking = driving = False
        for wheel in self.wheels:
            if wheel.load_n:
                tyre = wheel.tyre
                braking = braking or (tyre.brake_n_m != 0.0 and tyre.is_at(tyre.brake_slip))
                driving = driving or (tyre.drive_n_m != 0.0 and tyre.is_at(tyre.drive_slip))
        return braking, driving and self.pedals.throttle > 0.0

    def _steer(self, steer: float, speed_mps: float, slide: float) -> None:
        steering, lock = self.steering, self._lock
        self.input = steer = 1.0 if steer > 1.0 else -1.0 if steer < -1.0 else steer
        if self._aids_steering:
            steering.step(speed_mps, slide)
        wanted = steering.centre - steer * steering.reach
        move, most = (
            (lock if wanted > lock else -lock if wanted < -lock else wanted) - self._rack,
            _RACK_RAD_S * STEP_S,
        )
        self._rack += most if move > most else -most if move < -most else move
        ackermann, track_m, wheelbase_m = self._linkage
        self.wheels[0].steer, self.wheels[1].steer = wheel_angles(self._rack, ackermann, track_m, wheelbase_m)

    def _brake(self, pedal: float, correction: float, handbrake: bool) -> None:
        front_left, front_right, rear_left, rear_right = self.wheels
        left = right = pedal
        if correction > 0.0:
            left, right = max(pedal, correction), pedal * (1.0 - correction)
        elif correction < 0.0:
            left, right = pedal * (1.0 + correction), max(pedal, -correction)
        front_left.tyre.brake_n_m = left * self._front_brake_n_m
        front_right.tyre.brake_n_m = right * self._front_brake_n_m
        rear_left.tyre.brake_n_m = rear_right.tyre.brake_n_m = pedal * self._rear_brake_n_m
        front, rear = self._handbrakes if handbrake else (0.0, 0.0)
        front_left.handbrake_n_m = front_right.handbrake_n_m = front
        rear_left.handbrake_n_m = rear_right.handbrake_n_m = rear
