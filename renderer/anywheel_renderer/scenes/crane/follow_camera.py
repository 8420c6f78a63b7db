"""The camera that watches the crane and keeps up with it."""

import math
from dataclasses import dataclass

from anywheel_renderer.scenes.crane.joints import Joints
from anywheel_renderer.scenes.crane.levers import Levers

_TURN_RAD_PER_S = 1.2
_MOVE_MPS = 4.0
_DISTANCE_M = (3.0, 14.0)
_HEIGHT_M = (0.6, 12.0)
_FOLLOW_PER_S = 1.6
_TOWARD_HOOK = 0.5
_LOOK_AT_Z_M = 2.0


def _focus(joints: Joints) -> tuple[float, float]:
    x, y = joints.trolley
    return joints.x + (x - joints.x) * _TOWARD_HOOK, joints.y + (y - joints.y) * _TOWARD_HOOK


@dataclass
class FollowCamera:
    x: float
    y: float
    """Of the point that they look at."""
    followed_yaw: float
    turn: float = math.radians(62)
    """Of their gaze, anticlockwise from the way that the crane drives."""
    distance_m: float = 8.6
    height_m: float = 3.5

    @classmethod
    def of(cls, joints: Joints) -> "FollowCamera":
        return cls(*_focus(joints), joints.yaw)

    @property
    def eye(self) -> tuple[float, float, float]:
        gaze = self.followed_yaw + self.turn
        return (
            self.x - self.distance_m * math.cos(gaze),
            self.y - self.distance_m * math.sin(gaze),
            self.height_m,
        )

    @property
    def target(self) -> tuple[float, float, float]:
        return self.x, self.y, _LOOK_AT_Z_M

    def step(self, joints: Joints, levers: Levers, step_s: float) -> None:
        share, (x, y) = _FOLLOW_PER_S * step_s, _focus(joints)
        self.x += (x - self.x) * share
        self.y += (y - self.y) * share
        self.followed_yaw += (joints.yaw - self.followed_yaw) * share
        self.turn -= levers.camera_turn * _TURN_RAD_PER_S * step_s
        distance_m = self.distance_m - levers.camera_forward * _MOVE_MPS * step_s
        self.distance_m = min(max(distance_m, _DISTANCE_M[0]), _DISTANCE_M[1])
        height_m = self.height_m + levers.camera_rise * _MOVE_MPS * step_s
        self.height_m = min(max(height_m, _HEIGHT_M[0]), _HEIGHT_M[1])
