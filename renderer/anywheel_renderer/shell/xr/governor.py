"""Lowers the picture's quality rather than miss the headset's frames."""

import math

STEPS = ((1.0, 1.0), (0.9, 0.7), (0.75, 0.5), (0.6, 0.35))
"""From best to cheapest: shares of the headset's resolution, and of the distance at which detail is kept."""

_WINDOW_S = 1.0
_TOLERATED = 0.1  # of a window's frames may come late
_FIRST_PATIENCE_S = 15.0


class Governor:
    def __init__(self) -> None:
        self.step = 0
        self._period_s = math.inf
        self._patience_s = _FIRST_PATIENCE_S
        self._window_s = self._smooth_s = 0.0
        self._frames = self._late = 0
        self._on_trial = False

    def frame(self, interval_s: float, period_s: float) -> None:
        """Note the time between the last two frames' display, and the period that the runtime reports."""
        # A runtime that gives up on the full rate reports a longer period, so the shortest is the true one.
        self._period_s = min(self._period_s, period_s)
        self._frames += 1
        self._late += interval_s > 1.5 * self._period_s
        self._window_s += min(interval_s, _WINDOW_S / 4)  # one long hitch is not a slow machine
        if self._window_s < _WINDOW_S:
            return
        if self._late > _TOLERATED * self._frames:
            self.step, self._smooth_s = min(self.step + 1, len(STEPS) - 1), 0.0
            self._patience_s *= 2 if self._on_trial else 1
            self._on_trial = False
        else:
            self._smooth_s += self._window_s
            if self._smooth_s > self._patience_s and self.step > 0:
                self.step, self._smooth_s, self._on_trial = self.step - 1, 0.0, True
        self._window_s, self._frames, self._late = 0.0, 0, 0
