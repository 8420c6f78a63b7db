"""The beginner's level: a speed limit, and help with the brake and the steering."""

from anywheel_renderer.drive.racing.following import aiming_s, pedals_for, planned_mps, steer_to
from anywheel_renderer.drive.racing.racing_line import SIDES
from anywheel_renderer.drive.racing.tracking import TRACK_HZ, Progress, Tracker
from anywheel_renderer.physics.controls import Controls

TOP_MPS = 100 / 3.6
STREET_MPS = 40 / 3.6
"""Where there is no course, and so no telling which way the driver will turn."""

_GRIP_SHARE = 0.7
_PULL = 0.3  # the share of the steering that follows the course, however the driver steers
_FULL_HELP = 0.12  # of the steering's travel
_HELP_COST = 0.27  # of the speed
_HELP_RISE_S, _HELP_FADE_S = 0.3, 1.5


class BeginnerHelp:
    """The driver steers freely between the edges, and the car turns by itself before it would cross one.

    That costs speed, so whoever steers well still wins.
    """

    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._helping = tracker, 0.0
        if isinstance(tracker, Progress):
            plans = (tracker.line.speeds(tracker.actor.profile.car, _GRIP_SHARE, side) for side in SIDES)
            self._speeds: list[float] = list(map(min, *plans))
        self.update()

    def update(self) -> None:
        """Call it after the tracker's."""
        tracker, wanted_mps = self._tracker, STREET_MPS
        self._steering: tuple[float, ...] = ()
        if isinstance(tracker, Progress):
            if tracker.actor.speed_mps > -0.5 and tracker.facing > 0.0:
                self._steering = _steering_range(tracker)
            pulled, steer = self._steer(tracker.actor.asked.steer)
            change = min(abs(steer - pulled) / _FULL_HELP, 1.0) - self._helping
            self._helping += change / (_HELP_RISE_S if change > 0 else _HELP_FADE_S) / TRACK_HZ
            wanted_mps = min(planned_mps(tracker, self._speeds), TOP_MPS) * (1.0 - _HELP_COST * self._helping)
        self._most_throttle, self._least_brake = pedals_for(tracker.actor.speed_mps, wanted_mps)

    def govern(self, asked: Controls) -> Controls:
        """The handbrake does nothing."""
        if not asked.live:
            return asked
        _, steer = self._steer(asked.steer)
        return Controls(steer, min(asked.throttle, self._most_throttle), max(asked.brake, self._least_brake))

    def _steer(self, asked: float) -> tuple[float, float]:
        """Pulled a little towards the course's direction, and then also kept from the edges."""
        if not self._steering:
            return asked, asked
        leftmost, onward, rightmost = self._steering
        pulled = asked + _PULL * (onward - asked)
        return pulled, min(max(pulled, leftmost), rightmost)


def _steering_range(progress: Progress) -> tuple[float, ...]:
    """The inputs that lead to the left edge, straight along the course, and to the right edge."""
    right_m, left_m = progress.line.bounds(aiming_s(progress))
    offsets = left_m, min(max(progress.offset_m, right_m), left_m), right_m
    return tuple(steer_to(progress, offset) for offset in offsets)
