"""The beginner's level: a speed limit, and help with the brake and the steering."""

from anywheel_renderer.drive.racing.following import aiming_s, pedals_for, planned_mps, steer_to
from anywheel_renderer.drive.racing.racing_line import SIDES
from anywheel_renderer.drive.racing.tracking import Progress, Tracker
from anywheel_renderer.physics.controls import Controls

TOP_MPS = 90 / 3.6
STREET_MPS = 40 / 3.6
"""Where there is no course, and so no telling which way the driver will turn."""

_GRIP_SHARE = 0.6
_PULL = 0.3  # the share of the steering that follows the course, however the driver steers
_EDGE_M = 0.3  # further from the edge than a rival keeps


class BeginnerHelp:
    """The driver steers freely between the edges, and the car turns by itself before it would cross one."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        if isinstance(tracker, Progress):
            plans = (tracker.line.speeds(tracker.actor.profile.car, _GRIP_SHARE, side) for side in SIDES)
            self._speeds: list[float] = list(map(min, *plans))
        self.update()

    def update(self) -> None:
        """Call it after the tracker's."""
        tracker, wanted_mps = self._tracker, STREET_MPS
        self._steering: tuple[float, float, float] | None = None
        if isinstance(tracker, Progress):
            wanted_mps = min(planned_mps(tracker, self._speeds), TOP_MPS)
            if tracker.actor.speed_mps > -0.5 and tracker.facing > 0.0:
                right_m, left_m = tracker.line.bounds(aiming_s(tracker))
                inset_m = min(_EDGE_M, (left_m - right_m) / 2)
                right_m, left_m = right_m + inset_m, left_m - inset_m
                offsets = left_m, min(max(tracker.offset_m, right_m), left_m), right_m
                leftmost, onward, rightmost = (steer_to(tracker, offset) for offset in offsets)
                self._steering = leftmost, onward, rightmost
        self._most_throttle, self._least_brake = pedals_for(tracker.actor.speed_mps, wanted_mps)

    def govern(self, asked: Controls) -> Controls:
        if not asked.live:
            return asked
        steer = asked.steer
        if self._steering:
            leftmost, onward, rightmost = self._steering
            steer = min(max(steer + _PULL * (onward - steer), leftmost), rightmost)
        return Controls(steer, min(asked.throttle, self._most_throttle), max(asked.brake, self._least_brake))
