"""Engine, clutch, gearbox and differential, joined to the driven wheels."""

from collections.abc import Sequence
from typing import Final

from anywheel_renderer.physics.constants import RPM_PER_RAD_S, STEP_S
from anywheel_renderer.physics.engine import Engine
from anywheel_renderer.physics.gearbox import Gearbox
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.tyre import Tyre

# At full throttle, the clutch slips until the engine is this far from idle to redline.
_LAUNCH_SHARE: Final = 0.4
_REVERSE_MPS: Final = 8.0
_FOLLOW: Final = STEP_S / 0.06  # the needle and the sound take 60 ms to follow


class Drivetrain:
    def __init__(self, spec: CarSpec, tyres: Sequence[Tyre], speed_mps: float) -> None:
        self._efficiency, self._inertia_kg_m2 = spec.gearbox.efficiency, spec.engine.inertia_kg_m2
        self._locking, self._drives_rear = spec.differential.locking, spec.differential.drive != "front"
        self._engine = Engine(spec.engine)
        self.gearbox = Gearbox(spec.gearbox, self._engine)
        front, rear = (tyres[0], tyres[1]), (tyres[2], tyres[3])
        self._axles = {"front": [front], "rear": [rear], "all": [front, rear]}[spec.differential.drive]
        self._radius = self._axles[0][0].radius
        self.gearbox.match(speed_mps / self._radius)
        self.rpm = max(spec.engine.idle_rpm, speed_mps / self._radius * self.gearbox.ratio * RPM_PER_RAD_S)
        self.load = 0.0

    def step(self, speed_mps: float, throttle: float, reverse: bool, handbrake: bool) -> None:
        """Set the torque and the added inertia on each driven wheel."""
        engine, gearbox, axles = self._engine, self.gearbox, self._axles
        gearbox.step(abs(speed_mps) / self._radius, throttle, reverse)
        if reverse:
            throttle *= min(max(0.5 * (_REVERSE_MPS + speed_mps), 0.0), 0.6)
        ratio, count = gearbox.ratio, len(axles)
        spin = 0.0
        for left, right in axles:
            spin += left.rad_s + right.rad_s
        geared_rpm = spin / (2 * count) * ratio * RPM_PER_RAD_S
        launch_rpm = engine.idle_rpm + throttle * _LAUNCH_SHARE * (engine.redline_rpm - engine.idle_rpm)
        rpm = max(geared_rpm, launch_rpm)
        torque = inertia = 0.0
        if gearbox.open_s > 0.0:
            throttle = 0.0
        elif not (handbrake and self._drives_rear):
            torque = engine.torque(rpm, throttle) * ratio * self._efficiency / count
            if geared_rpm >= launch_rpm:
                inertia = self._inertia_kg_m2 * ratio * ratio / (2 * count)
            elif torque * ratio < 0.0:  # a slipping clutch cannot brake
                torque = 0.0
        for left, right in axles:
            left.drive_n_m, right.drive_n_m = _split(
                torque, self._locking, left.rad_s - right.rad_s, left.inertia + inertia
            )
            left.engine_inertia = right.engine_inertia = inertia
        self.rpm += (min(rpm, engine.redline_rpm) - self.rpm) * _FOLLOW
        self.load += (throttle - self.load) * _FOLLOW


def _split(torque: float, locking: float, left_gain_rad_s: float, inertia: float) -> tuple[float, float]:
    """The left and right shares of an axle's torque, when the left wheel is faster by `left_gain_rad_s`."""
    most = 0.5 * locking * abs(torque)
    moved = 0.25 * inertia * left_gain_rad_s / STEP_S  # half of what would level the speeds in a step
    moved = most if moved > most else -most if moved < -most else moved
    return 0.5 * torque - moved, 0.5 * torque + moved
