"""A gamepad, or a wheel with its pedals."""

from functools import cached_property
from typing import NamedTuple

from anywheel_hub.gamepads.device import Devices, Force
from anywheel_hub.gamepads.layout import STICK_Y, Layout
from anywheel_hub.settings import GamepadShaping
from anywheel_hub.shaping.axis import shape_axis
from anywheel_hub.shaping.torque import WheelTorque
from anywheel_hub.sources.source import Source, known_buttons
from anywheel_protocol import Feedback

CAR_WHEEL_RANGE_DEG = 720.0

_DELIBERATE_TURN = 0.05  # of full lock


class _Pose(NamedTuple):
    """What a layout makes of the devices. It is kept, as they are read on each tick, changed or not."""

    layout: Layout
    devices: Devices
    turn: float
    throttle: float
    brake: float
    buttons: tuple[str, ...]


def _pose_of(layout: Layout, devices: Devices) -> _Pose:
    turn, throttle, brake = (part.read(devices) for part in (layout.steering, layout.throttle, layout.brake))
    down = (button.role for button in layout.buttons if button.is_down(devices))
    return _Pose(layout, devices, turn, throttle, brake, (*devices[layout.steering.device].hat, *down))


class Gamepad(Source):
    kind = "gamepad"
    shaping: GamepadShaping

    _pose: _Pose | None = None
    _left_at: float | None = None  # where the wheel was last turned to

    @cached_property
    def _torque(self) -> WheelTorque:
        return WheelTorque()

    def read(self, layout: Layout, is_wheel: bool, devices: Devices, now_ns: int) -> None:
        shaping, device = self.shaping, devices[layout.steering.device]
        pose = self._pose
        if pose is None or pose.devices is not devices or pose.layout is not layout:
            pose = self._pose = _pose_of(layout, devices)
        turn, throttle, brake, buttons = pose.turn, pose.throttle, pose.brake, pose.buttons
        raw = {"x": turn, "throttle": throttle, "brake": brake}
        throttle = shape_axis(throttle, shaping.pedal_dead_zone)
        brake = shape_axis(brake, shaping.pedal_dead_zone)
        if is_wheel:
            raw["wheel_deg"] = turn * shaping.wheel_range_deg / 2
            # Degree for degree with the car's wheel, unless that would leave full lock out of reach.
            steer = turn * max(1.0, shaping.wheel_range_deg / CAR_WHEEL_RANGE_DEG)
            forward, steering = throttle - brake, self._is_turned(steer)
        else:
            steer = shape_axis(turn, shaping.stick_dead_zone)
            forward, steering = -(device.axis(STICK_Y) or 0.0) + throttle - brake, steer != 0.0
        self._hear(now_ns, self.seq + 1, raw)
        self._aim(steer, throttle, brake)
        directions = self._directions(self.steer.target, forward)
        held = known_buttons(directions, buttons) if directions or buttons else ()
        self._press(held, {}, acting=bool(steering or throttle or brake or buttons))

    def rest(self, now_ns: int) -> None:
        """Stays in its seat, with every control at rest."""
        self._hear(now_ns, self.seq + 1, {})
        self._aim(0.0, 0.0, 0.0)
        self._press((), {}, acting=False)

    @property
    def wheel_deg(self) -> float:
        return float(self.raw.get("wheel_deg", 0.0))

    def force(self, feedback: Feedback, is_wheel: bool, now_ns: int) -> Force:
        shaping = self.shaping
        pace = min(1.0, abs(feedback.speed_mps) / shaping.centring_full_mps) if is_wheel else 0.0
        rumble = max(0.0, min(1.0, feedback.rumble)) * shaping.rumble
        torque = None
        if feedback.torque is not None and is_wheel and shaping.tyre_forces:
            asked = (
                -feedback.torque if shaping.invert else feedback.torque
            )  # the car's right is then our left
            torque = self._torque.step(asked, feedback.speed_mps, self.wheel_deg, shaping, now_ns)
        else:
            self._torque.stop()
        return Force(rumble, pace * shaping.centring, self.raw.get("x", 0.0), torque, shaping.invert_force)

    def _is_turned(self, steer: float) -> bool:
        """Whether the wheel has moved. It stays where it is left, so its angle is no sign of use."""
        is_turned = self._left_at is not None and abs(steer - self._left_at) >= _DELIBERATE_TURN
        if is_turned or self._left_at is None:
            self._left_at = steer
        return is_turned
