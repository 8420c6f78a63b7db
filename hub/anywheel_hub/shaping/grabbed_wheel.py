"""A steering wheel turned by tracked hands. Angles are in degrees, clockwise as the driver sees them."""

import math
from collections.abc import Mapping

from anywheel_hub.settings import XrShaping
from anywheel_hub.shaping.ramp import Ramp
from anywheel_protocol import HandPose

Point = tuple[float, float]  # in the wheel's plane

_FURTHEST_M = 10.0  # a hand beyond this is a tracking fault


class GrabbedWheel:
    def __init__(self) -> None:
        self._angle = Ramp()
        self._holds: dict[str, Point | None] = {}  # where each holding hand was; None while untracked

    @property
    def hands(self) -> list[str]:
        """Those that hold the wheel."""
        return list(self._holds)

    @property
    def rests_from_ns(self) -> int:
        """When a wheel that was let go reaches the centre."""
        return self._angle.arrives_ns

    def angle_deg(self, now_ns: int) -> float:
        return self._angle.at(now_ns)

    def reset(self) -> None:
        """Lets go and centres at once."""
        self._holds = {}
        self._angle.jump(0.0)

    def update(self, poses: Mapping[str, HandPose], rim_m: float, now_ns: int, rules: XrShaping) -> None:
        """Only a hand that held the wheel both last time and now turns it, so a grab never jumps."""
        before = self._holds
        self._holds = {
            hand: pose.position[:2] if _is_seen(pose) else None
            for hand, pose in poses.items()
            if (pose.grip > rules.let_go_at if hand in before else _grabs(pose, rim_m, rules))
        }
        if not self._holds:
            if rules.return_deg_per_s:
                self._angle.aim(0.0, now_ns, 0.0, rules.return_deg_per_s)
            return
        moves = (_turn_deg(before.get(hand), point, rules.centre_m) for hand, point in self._holds.items())
        turns = [turn for turn in moves if turn is not None]
        angle = self.angle_deg(now_ns) + (sum(turns) / len(turns) if turns else 0.0)
        self._angle.jump(max(-rules.full_lock_deg, min(rules.full_lock_deg, angle)))


def _is_seen(pose: HandPose) -> bool:
    return pose.tracked and max(map(abs, pose.position)) < _FURTHEST_M


def _grabs(pose: HandPose, rim_m: float, rules: XrShaping) -> bool:
    if pose.grip < rules.grab_at or not _is_seen(pose):
        return False
    x, y, z = pose.position
    return not rules.reach_m or math.hypot(math.hypot(x, y) - rim_m, z) <= rules.reach_m


def _turn_deg(start: Point | None, end: Point | None, centre_m: float) -> float | None:
    """The angle that a hand swept. None if it was unseen, or came so near the centre that it has no angle."""
    if start is None or end is None or _nearest_to_centre_m(start, end) <= centre_m:
        return None
    (x0, y0), (x1, y1) = start, end
    return math.degrees(math.atan2(y0 * x1 - x0 * y1, x0 * x1 + y0 * y1))


def _nearest_to_centre_m(start: Point, end: Point) -> float:
    """Along the whole straight path, since a quick hand can cross the centre between two samples."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    length_squared = dx * dx + dy * dy
    along = max(0.0, min(1.0, -(x * dx + y * dy) / length_squared)) if length_squared else 0.0
    return math.hypot(x + along * dx, y + along * dy)
