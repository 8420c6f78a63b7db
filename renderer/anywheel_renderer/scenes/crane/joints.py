"""The crane's size, where its joints stand, and the ground that it takes up."""

import math
from dataclasses import dataclass, replace

from anywheel_renderer.scenes.crane.crates import HALF_CRATE_M

HALF_LENGTH_M, HALF_WIDTH_M = 1.0, 0.75
JIB_Z_M, JIB_M, TAIL_M = 4.3, 4.5, 1.9
TROLLEY_M = (1.7, 4.2)
RANGE_X_M, RANGE_Y_M = 5.0, 3.0
"""How far the tower may go from the middle of the yard. From there the hook stays inside the fence."""

_HALF_JIB_WIDTH_M = 0.2


@dataclass(frozen=True)
class Joints:
    x: float = -2.2
    y: float = 0.0
    yaw: float = 0.0
    """Anticlockwise from east."""
    slew: float = 0.0
    """Anticlockwise from straight ahead."""
    trolley_m: float = 3.0

    @property
    def bearing(self) -> float:
        """Of the jib."""
        return self.yaw + self.slew

    @property
    def trolley(self) -> tuple[float, float]:
        return (
            self.x + self.trolley_m * math.cos(self.bearing),
            self.y + self.trolley_m * math.sin(self.bearing),
        )

    def driven(self, metres: float) -> "Joints":
        x, y = self.x + metres * math.cos(self.yaw), self.y + metres * math.sin(self.yaw)
        return replace(self, x=min(max(x, -RANGE_X_M), RANGE_X_M), y=min(max(y, -RANGE_Y_M), RANGE_Y_M))

    def turned(self, angle: float) -> "Joints":
        return replace(self, yaw=self.yaw + angle)

    def slewed(self, angle: float) -> "Joints":
        return replace(self, slew=self.slew + angle)

    def run_out(self, metres: float) -> "Joints":
        return replace(self, trolley_m=min(max(self.trolley_m + metres, TROLLEY_M[0]), TROLLEY_M[1]))

    def tracks_touch(self, x: float, y: float) -> bool:
        """Would a crate here overlap the undercarriage?"""
        return _overlaps(x - self.x, y - self.y, self.yaw, HALF_LENGTH_M, HALF_WIDTH_M)

    def jib_covers(self, x: float, y: float) -> bool:
        """Would a crate here lie under the jib, seen from above?"""
        middle = (JIB_M - TAIL_M) / 2
        dx, dy = x - self.x - middle * math.cos(self.bearing), y - self.y - middle * math.sin(self.bearing)
        return _overlaps(dx, dy, self.bearing, JIB_M - middle, _HALF_JIB_WIDTH_M)


def _overlaps(dx: float, dy: float, yaw: float, half_length: float, half_width: float) -> bool:
    """A crate at this offset from a turned rectangle, by the separating axis theorem."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    crate = HALF_CRATE_M * (abs(cos) + abs(sin))
    return (
        abs(dx * cos + dy * sin) < half_length + crate
        and abs(dy * cos - dx * sin) < half_width + crate
        and abs(dx) < HALF_CRATE_M + half_length * abs(cos) + half_width * abs(sin)
        and abs(dy) < HALF_CRATE_M + half_length * abs(sin) + half_width * abs(cos)
    )
