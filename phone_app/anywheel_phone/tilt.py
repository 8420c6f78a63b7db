"""Turns an accelerometer's readings into steering. No I/O, and no clock."""

import math

Vector = tuple[float, float, float]

_FULL_LOCK_RAD, _DEAD_ZONE_RAD = math.radians(40), math.radians(1.5)  # as in the browser controller
_WEAKEST_MPS2, _STRONGEST_MPS2 = 3.0, 30.0  # beyond these the phone is falling or being shaken
_SMOOTHING_S = 0.05
_STALE_AFTER_S = 0.5


def angles(reading: Vector, quarter_turns: int) -> tuple[float, float] | None:
    """How far the screen leans right and forward, in radians; None if the reading does not tell.

    The reading is Android's: m/s² in the device's own axes, pointing up at rest. `quarter_turns` is the
    display's rotation, which counts the device's turns anticlockwise.
    """
    if not _WEAKEST_MPS2 < math.hypot(*reading) < _STRONGEST_MPS2:  # false for NaN too
        return None
    x, y, out = reading
    right, up = ((x, y), (-y, x), (-x, -y), (y, -x))[quarter_turns % 4]
    # Measured from the horizon. The angle within the screen's plane would spin when the phone lies flat.
    return math.atan2(-right, math.hypot(up, out)), math.atan2(out, up)


class Tilt:
    def __init__(self) -> None:
        self._lean: tuple[float, float] | None = None
        self._level = (0.0, math.radians(45))  # as most people hold a phone
        self._read_s = 0.0

    def read(self, reading: Vector | None, quarter_turns: int, now_s: float) -> None:
        lean = angles(reading, quarter_turns) if reading else None
        if now_s - self._read_s > _STALE_AFTER_S:
            self._lean = None
        if lean is not None:
            right, forward = self._lean or lean
            share = 1 - math.exp(-max(0.0, now_s - self._read_s) / _SMOOTHING_S)
            self._lean = (
                right + (lean[0] - right) * share,
                forward + math.remainder(lean[1] - forward, math.tau) * share,
            )
            self._read_s = now_s

    def set_level(self) -> bool:
        """Takes the present pose as straight ahead. False if there is no reading to take."""
        self._level = self._lean or self._level
        return self._lean is not None

    @property
    def steer(self) -> float:
        right = self._lean[0] - self._level[0] if self._lean else 0.0
        share = (abs(right) - _DEAD_ZONE_RAD) / (_FULL_LOCK_RAD - _DEAD_ZONE_RAD)
        return math.copysign(min(share, 1.0), right) if share > 0 else 0.0

    @property
    def in_g(self) -> tuple[float, float] | None:
        """Right and forward of level, as the protocol's `tilt`."""
        if self._lean is None:
            return None
        right, forward = (now - level for now, level in zip(self._lean, self._level, strict=True))
        return round(math.sin(right), 3), round(math.sin(forward), 3)
