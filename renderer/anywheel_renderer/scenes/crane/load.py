"""What hangs from the trolley: the hook, and perhaps a crate."""

import math
from collections.abc import Sequence

from anywheel_renderer.scenes.crane.crates import (
    CRATE_M,
    GRAVITY_MPS2,
    HALF_CRATE_M,
    TOUCH_M,
    Crate,
    highest_under,
    inside_fence,
    landing,
)
from anywheel_renderer.scenes.crane.joints import HALF_LENGTH_M, HALF_WIDTH_M, JIB_Z_M, Joints

SLING_M = 0.25
HIGHEST_HOOK_M = JIB_Z_M - 0.8
PICK_GAP_M = 0.45
WINCH_MPS = 0.9

_HALF_HOOK_M = 0.22  # generous, since a hook that would touch a crate can also pick it
_CLEAR_OF_TOWER_M = math.hypot(HALF_LENGTH_M, HALF_WIDTH_M) + math.hypot(HALF_CRATE_M, HALF_CRATE_M) + 0.01
_DAMPING_RATIO = 0.3
_FIRST_LIFT_M = 0.2
_EASE_PER_S = 12.0


class Load:
    """A damped pendulum of small angles, so its height depends on the winch alone."""

    def __init__(self, x: float, y: float, z: float) -> None:
        self.x, self.y, self.z = x, y, z
        """`z` is of its lowest point."""
        self.crate: Crate | None = None
        self.snagged = False
        """It is pressed against the side of a crate."""
        self._vx = self._vy = self._to_lift_m = 0.0
        self._top = x, y
        self._ease = (0.0, 0.0, 0.0)

    @property
    def _hook_above_m(self) -> float:
        return CRATE_M + SLING_M if self.crate else 0.0

    @property
    def _half_m(self) -> float:
        return HALF_CRATE_M if self.crate else _HALF_HOOK_M

    @property
    def rope_m(self) -> float:
        return JIB_Z_M - self.z - self._hook_above_m

    @property
    def hook(self) -> tuple[float, float, float]:
        """It glides to the crate that it has just picked."""
        dx, dy, dz = self._ease
        return self.x + dx, self.y + dy, self.z + self._hook_above_m + dz

    def swing_m(self, joints: Joints) -> float:
        return math.dist(joints.trolley, (self.x, self.y))

    def landing(self, crates: Sequence[Crate]) -> tuple[float, float, float]:
        return landing(crates, self.x, self.y, self._half_m)

    def pickable(self, crates: Sequence[Crate]) -> Crate | None:
        under = None if self.crate else highest_under(crates, self.x, self.y, _HALF_HOOK_M)
        return under if under and not under.falling and self.z - under.top <= PICK_GAP_M else None

    def pick(self, crate: Crate) -> None:
        x, y, z = self.hook
        self._ease = (x - crate.x, y - crate.y, z - crate.top - SLING_M)
        self.crate, self.x, self.y, self.z = crate, crate.x, crate.y, crate.z
        self._vx = self._vy = 0.0
        self._to_lift_m = _FIRST_LIFT_M

    def drop(self, crate: Crate, crates: Sequence[Crate]) -> None:
        crate.x, crate.y, _ = self.landing(crates)
        crate.z, crate.slide, crate.falling = self.z, (self.x - crate.x, self.y - crate.y), True
        self.z += self._hook_above_m
        self.crate, self._to_lift_m = None, 0.0

    def step(self, joints: Joints, crates: Sequence[Crate], winch_mps: float, step_s: float) -> None:
        self._swing(joints, crates, step_s)
        if self.snagged or self._to_lift_m > 0:  # the winch helps the load off the ground, and over crates
            winch_mps = WINCH_MPS
            self._to_lift_m -= WINCH_MPS * step_s
        z = min(self.z + winch_mps * step_s, HIGHEST_HOOK_M - self._hook_above_m)
        self.z = max(z, self.landing(crates)[2])
        kept = math.exp(-_EASE_PER_S * step_s)
        self._ease = (self._ease[0] * kept, self._ease[1] * kept, self._ease[2] * kept)

    def _swing(self, joints: Joints, crates: Sequence[Crate], step_s: float) -> None:
        stiffness = GRAVITY_MPS2 / self.rope_m
        damping = 2 * _DAMPING_RATIO * math.sqrt(stiffness)
        top_x, top_y = joints.trolley
        # Damped against the trolley, not the air, so that a steady load hangs under it and is easy to aim.
        top_vx, top_vy = (top_x - self._top[0]) / step_s, (top_y - self._top[1]) / step_s
        self._top = top_x, top_y
        self._vx += (stiffness * (top_x - self.x) + damping * (top_vx - self._vx)) * step_s
        self._vy += (stiffness * (top_y - self.y) + damping * (top_vy - self._vy)) * step_s
        dx, dy = self.x + self._vx * step_s - joints.x, self.y + self._vy * step_s - joints.y
        away = math.hypot(dx, dy)
        out = min(max(_CLEAR_OF_TOWER_M - away, 0.0), 2.0 * step_s) / away
        x, y = inside_fence(joints.x + dx * (1 + out), joints.y + dy * (1 + out))
        self.snagged = landing(crates, x, y, self._half_m)[2] > self.z + TOUCH_M
        if self.snagged or joints.tracks_touch(x, y):
            self._vx = self._vy = 0.0
        else:
            self.x, self.y = x, y
