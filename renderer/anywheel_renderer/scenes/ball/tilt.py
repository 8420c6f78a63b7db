"""Turns a seat into the board's tilt: measured from the starting pose, and smoothed."""

import math

from anywheel_protocol import SeatState
from anywheel_renderer.scenes.ball.rolling import Point

FULL_AXIS_G = 0.3
"""The tilt that a key or a stick gives at its limit."""
SMOOTHING_S = 0.07
_POSE_S = 0.3  # the pose is a mean over this long, since one noisy sample would leave a slope for good
_MOVED_G = 0.15  # further than noise goes: the player has begun, so the mean ends early


class BoardTilt:
    def __init__(self) -> None:
        self.tilt: Point = (0.0, 0.0)
        """Right and forward, in g."""
        self.sensing = False
        """The seat has a tilt sensor, and so a pose."""
        self._source: str | None = None
        self._pose: Point = (0.0, 0.0)
        self._posed_s = 0.0

    def take_again(self) -> None:
        self._posed_s = 0.0

    def follow(self, seat: SeatState, seconds: float) -> None:
        live = seat.status == "live"
        if live and seat.source != self._source:
            self._source = seat.source
            self.take_again()
        self.sensing = live and seat.tilt is not None
        if not live:
            x = y = 0.0
        elif seat.tilt is None:
            x, y = seat.steer * FULL_AXIS_G, (seat.throttle - seat.brake) * FULL_AXIS_G
        else:
            self._learn_pose(seat.tilt, seconds)
            x, y = seat.tilt[0] - self._pose[0], seat.tilt[1] - self._pose[1]
        shaken = max(math.hypot(x, y), 1.0)  # no slope pulls with more than 1 g
        self.tilt = _toward(self.tilt, (x / shaken, y / shaken), 1 - math.exp(-seconds / SMOOTHING_S))

    def _learn_pose(self, tilt: Point, seconds: float) -> None:
        if self._posed_s and math.dist(tilt, self._pose) > _MOVED_G:
            self._posed_s = _POSE_S
        if self._posed_s < _POSE_S:
            self._posed_s += seconds
            self._pose = _toward(self._pose, tilt, seconds / self._posed_s)


def _toward(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
