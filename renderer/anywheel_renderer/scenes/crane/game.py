"""The rules of the crane: levers move its joints, and the action button picks and drops."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from anywheel_protocol import Feedback, Reading, Vehicle
from anywheel_renderer.drive.reporting.rolling import rolling
from anywheel_renderer.scenes.crane.crates import (
    CRATE_M,
    HALF_CRATE_M,
    Crate,
    fall,
    first_crates,
    highest_under,
    inside_fence,
)
from anywheel_renderer.scenes.crane.follow_camera import FollowCamera
from anywheel_renderer.scenes.crane.joints import Joints
from anywheel_renderer.scenes.crane.levers import MODES, Levers, read_levers
from anywheel_renderer.scenes.crane.load import HIGHEST_HOOK_M, WINCH_MPS, Load

STEP_HZ = 60
MOST_CRATES = 60
Refusal = Literal["on_crate", "on_crane", "outside", "full"]

_STEP_S = 1 / STEP_HZ
_DRIVE_MPS, _TROLLEY_MPS = 0.8, 0.7
_TURN_RAD_PER_S, _SLEW_RAD_PER_S = 0.35, 0.28
_RESPONSE_PER_S = 9.0
_MOST_DRAG_M = 0.25
_FIRST_HOOK_M = 1.7
_CHEER_S = 2.5
_RUMBLE = 0.5


class Crane:
    name = "crane"
    step_hz = STEP_HZ
    telemetry_columns: Sequence[str] = (
        *("x_m", "y_m", "yaw_deg", "speed_mps", "slew_deg", "trolley_m", "rope_m", "mode"),
        *("hook_x_m", "hook_y_m", "hook_z_m", "below_m", "can_pick", "holding"),
        *("crates", "tallest_stack", "last_stack", "camera_x_m", "camera_y_m", "camera_z_m"),
    )

    def __init__(self) -> None:
        self.levers = Levers()
        self.restart()

    def restart(self) -> None:
        self.joints = Joints()
        self.crates = first_crates()
        """All but the one on the hook."""
        self.load = Load(*self.joints.trolley, _FIRST_HOOK_M)
        self.follow_camera = FollowCamera.of(self.joints)
        self.mode = self.picks = 0
        self.last_stack = 0
        """How many crates high the last one to land came to be."""
        self.cheer_s = self.speed_mps = 0.0
        self.begun = self.blocked = False
        self._motors = Levers()
        self.remember()

    def recover(self) -> None:
        """Wind the hook right up, and put the camera back."""
        self.load.z += max(HIGHEST_HOOK_M - self.load.hook[2], 0.0)
        self.follow_camera = FollowCamera.of(self.joints)
        self.remember()

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        seat = reading.seat(0)
        self.mode = (self.mode + seat.presses.get("mode", 0)) % len(MODES)
        self.levers = read_levers(seat, self.mode, hub_info.get("keys", {}))
        self.begun |= any(self.levers)
        if seat.presses.get("reset"):
            self.recover()
        if seat.presses.get("action"):
            self._pick_or_drop()

    def _pick_or_drop(self) -> None:
        if crate := self.load.crate:
            self.load.drop(crate, self.crates)
            self.crates.append(crate)
        elif crate := self.load.pickable(self.crates):
            self.crates.remove(crate)
            self.load.pick(crate)
            self.picks += 1
            self.cheer_s = 0.0

    def place(self, x: float, y: float) -> Refusal | None:
        """Put a new crate on the ground, or say why not."""
        by_load = max(abs(x - self.load.x), abs(y - self.load.y)) < CRATE_M
        if inside_fence(x, y) != (x, y):
            return "outside"
        if highest_under(self.crates, x, y, HALF_CRATE_M):
            return "on_crate"
        if by_load or self.joints.tracks_touch(x, y) or self.joints.jib_covers(x, y):
            return "on_crane"
        if self.crate_count >= MOST_CRATES:
            return "full"
        self.crates.append(Crate(x, y, wood=self.crate_count))
        return None

    @property
    def crate_count(self) -> int:
        return len(self.crates) + bool(self.load.crate)

    @property
    def tallest_stack(self) -> int:
        return max((round(crate.top / CRATE_M) for crate in self.crates if not crate.falling), default=0)

    def pose(self) -> list[float]:
        """What moves smoothly: the joints, then the hook, and the camera's eye and target."""
        joints, follow_camera = self.joints, self.follow_camera
        crane = (joints.x, joints.y, joints.yaw, joints.slew, joints.trolley_m)
        return [*crane, *self.load.hook, *follow_camera.eye, *follow_camera.target]

    def remember(self) -> None:
        self.before = self.pose()

    def step(self) -> None:
        share = _RESPONSE_PER_S * _STEP_S
        pairs = zip(self._motors, self.levers, strict=True)
        motors = self._motors = Levers(*(now + (asked - now) * share for now, asked in pairs))
        was, self.blocked = self.joints, False
        self._move(self.joints.turned(-motors.turn * _TURN_RAD_PER_S * _STEP_S))
        self._move(self.joints.driven(motors.drive * _DRIVE_MPS * _STEP_S))
        self._move(self.joints.slewed(-motors.slew * _SLEW_RAD_PER_S * _STEP_S))
        self._move(self.joints.run_out(motors.trolley * _TROLLEY_MPS * _STEP_S))
        self.speed_mps = math.copysign(math.hypot(self.joints.x - was.x, self.joints.y - was.y), motors.drive)
        self.speed_mps *= STEP_HZ
        self.load.step(self.joints, self.crates, motors.rope * WINCH_MPS, _STEP_S)
        self.follow_camera.step(self.joints, motors, _STEP_S)
        self.cheer_s = max(self.cheer_s - _STEP_S, 0.0)
        for crate in self.crates:
            if crate.falling and fall(crate, self.crates, _STEP_S):
                self.last_stack = round(crate.top / CRATE_M)
                self.cheer_s = _CHEER_S * (self.last_stack > 1)

    def _move(self, to: Joints) -> None:
        """Moves the joints, unless that would run into a crate or pull harder at a snagged load."""
        now, load = self.joints, self.load
        if load.snagged and load.swing_m(to) > max(load.swing_m(now), _MOST_DRAG_M):
            return
        if (to.x, to.y, to.yaw) != (now.x, now.y, now.yaw):
            if any(to.tracks_touch(crate.x, crate.y) for crate in self.crates):
                self.blocked = bool(self.levers.turn or self.levers.drive)
                return
            if to.tracks_touch(load.x, load.y):
                return
        self.joints = to

    def feedback(self) -> Sequence[Feedback]:
        return [Feedback(speed_mps=self.speed_mps, rumble=_RUMBLE * self.blocked)]

    def vehicles(self) -> Sequence[Vehicle]:
        return [rolling(self.joints.x, self.joints.y, self.joints.yaw, self.speed_mps)]

    def telemetry(self) -> Sequence[float]:
        joints, load = self.joints, self.load
        yaw_deg, slew_deg = (math.degrees(math.remainder(a, math.tau)) for a in (joints.yaw, joints.slew))
        return [
            *(
                joints.x,
                joints.y,
                yaw_deg,
                self.speed_mps,
                slew_deg,
                joints.trolley_m,
                load.rope_m,
                self.mode,
            ),
            *(*load.hook, load.landing(self.crates)[2]),
            *(int(bool(load.pickable(self.crates))), int(bool(load.crate))),
            *(self.crate_count, self.tallest_stack, self.last_stack, *self.follow_camera.eye),
        ]

    def stats(self) -> dict[str, object]:
        return {
            "crates": self.crate_count,
            "picks": self.picks,
            "tallest_stack": self.tallest_stack,
            "last_stack": self.last_stack,
        }
