"""Turns frames of any length into fixed steps."""

LONGEST_FRAME_S = 0.25
"""A frame that took longer counts as this, so that the scene slows down instead of leaping ahead."""


class Pacer:
    def __init__(self, step_hz: int, seconds: float | None) -> None:
        self.steps = 0
        self._step_hz = step_hz
        self._last_step = None if seconds is None else max(round(seconds * step_hz), 1)
        self._owed = 0.0

    @property
    def finished(self) -> bool:
        return self.steps == self._last_step

    @property
    def between(self) -> float:
        """How far the clock is past the last step, as a share of one."""
        return max(self._owed, 0.0)

    def due(self, elapsed_s: float) -> range:
        """The numbers, from 1, of the steps to take for a frame of this length."""
        self._owed += elapsed_s * self._step_hz
        count = int(self._owed + 1e-9)
        self._owed -= count
        first = self.steps + 1
        self.steps = (
            self.steps + count if self._last_step is None else min(self.steps + count, self._last_step)
        )
        return range(first, self.steps + 1)
