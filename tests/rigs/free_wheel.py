"""A wheel with inertia and no hands on it, in a loop with the real car and the hub's real shaping."""

import math
from collections import deque
from dataclasses import dataclass

from anywheel_hub.settings import GamepadShaping
from anywheel_hub.shaping.torque import WheelTorque
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from tests.rigs.proving import NO_ASSISTS, start

HELD_S = 1.5
_MOTOR_STEPS = 8  # the hub updates a force at most every 20 ms, and polls every 2 ms
_USB_STEPS = 2


@dataclass(frozen=True)
class Wheel:
    """The figures are typical of each class, and were not measured."""

    strength_n_m: float
    inertia_kg_m2: float
    friction_n_m: float
    drag_n_m_s: float


GEARED = Wheel(2.2, 0.02, 0.15, 0.02)
BELT = Wheel(4.0, 0.03, 0.1, 0.02)
DIRECT = Wheel(8.0, 0.04, 0.05, 0.02)
STRONG_DIRECT = Wheel(20.0, 0.06, 0.05, 0.02)


def let_go(
    wheel, kmh, fps, *, car="sport", assists=NO_ASSISTS, from_deg=15.0, delay_s=0.0, seconds=5, **settings
):
    """Holds the wheel at an angle and lets go. Returns its angle, in degrees, at each step from then on."""
    simulation, shaping, torque = start(car, kmh, assists=assists), GamepadShaping(**settings), WheelTorque()
    body, frame_steps = simulation.cars[0], STEP_HZ // fps
    to_car = deque([from_deg] * (1 + round(delay_s * STEP_HZ)))
    to_motor = deque([0.0] * _USB_STEPS)
    angle_deg, rate_rad_s, asked, level, angles = from_deg, 0.0, 0.0, 0.0, []
    for step in range(round((HELD_S + seconds) * STEP_HZ)):
        to_car.append(angle_deg)
        seen_deg, speed_mps = to_car.popleft(), body.chassis.velocity[0]
        if step % frame_steps == 0:
            controls = Controls(seen_deg / 360, min(max(kmh / 3.6 - speed_mps, 0.0), 0.6))
            for _ in range(frame_steps):
                simulation.step([controls])
            coming = body.steering_torque()
        elif step % frame_steps == _USB_STEPS:
            asked = coming
        wanted = torque.step(asked, speed_mps, angle_deg, shaping, step * 10**9 // STEP_HZ)
        level = wanted if step % _MOTOR_STEPS == 0 else level
        to_motor.append(level)
        push = to_motor.popleft() * wheel.strength_n_m - wheel.drag_n_m_s * rate_rad_s
        if step >= HELD_S * STEP_HZ:
            rate_rad_s += push / wheel.inertia_kg_m2 / STEP_HZ
            stopping = wheel.friction_n_m / wheel.inertia_kg_m2 / STEP_HZ
            rate_rad_s = math.copysign(max(abs(rate_rad_s) - stopping, 0.0), rate_rad_s)
            angle_deg += math.degrees(rate_rad_s) / STEP_HZ
            angles.append(angle_deg)
    return angles


def swing_deg(angles):
    """From side to side, in the last second."""
    return max(angles[-STEP_HZ:]) - min(angles[-STEP_HZ:])
