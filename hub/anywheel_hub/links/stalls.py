"""Notices that the hub was frozen or asleep, so that the samples that piled up meanwhile are ignored."""

import time
from collections.abc import Callable

_STALL_S = 1.0
_BACKLOG_S = 0.25
_LONGEST_TICK_S = 0.05


class StallWatch:
    """Detects stalls by the wall clock, since on Linux and macOS the monotonic one stops during sleep."""

    def __init__(self, on_stall: Callable[[], None], clock: Callable[[], float] = time.time) -> None:
        self._on_stall = on_stall
        self._clock = clock
        self._ticked_s: float | None = None
        self._backlog_left_s = 0.0

    def tick(self) -> None:
        """Only time in which the hub ran counts towards reading the backlog."""
        is_behind, now_s = self.is_behind(), self._clock()
        if is_behind and self._ticked_s is not None:
            self._backlog_left_s -= min(abs(now_s - self._ticked_s), _LONGEST_TICK_S)
        self._ticked_s = now_s

    def is_behind(self) -> bool:
        if self._ticked_s is not None and (now_s := self._clock()) - self._ticked_s > _STALL_S:
            self._ticked_s, self._backlog_left_s = now_s, _BACKLOG_S
            self._on_stall()
        return self._backlog_left_s > 0
