"""Holds samples back for a time that may wander, and keeps their order."""

import random
from collections import deque
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from anywheel_hub.settings import Shaping

MOST_WAITING = 4096  # beyond this the oldest leave early, so that a flood cannot fill the memory

Item = TypeVar("Item")


def delay_ns(shaping: Shaping, elapsed_ns: int) -> int:
    """The delay at this time after the first sample.

    Jitter moves in straight lines between uniform draws. They are twice the jitter apart, so the delay never
    falls faster than time passes. Drawing for each sample instead, and then keeping the order, would add to
    the mean, and would add more for a device that sends more often.
    """
    delay, jitter = shaping.delay_ms * 1e6, shaping.jitter_ms * 1e6
    if jitter >= 1:
        draw, share = divmod(elapsed_ns / (2 * jitter), 1)
        before, after = (_draw(shaping.jitter_seed, int(draw) + step) for step in (0, 1))
        delay += jitter * (before + (after - before) * share)
    return max(round(delay), 0)


@lru_cache(256)
def _draw(seed: int, number: int) -> float:
    return random.Random(seed << 64 | number).uniform(-1.0, 1.0)


class _Held(NamedTuple, Generic[Item]):
    came_ns: int
    due_ns: int
    item: Item


class DelayLine(Generic[Item]):
    def __init__(self) -> None:
        self._waiting: deque[_Held[Item]] = deque()
        self._released: _Held[Item] | None = None
        self._first_ns: int | None = None
        self._last_due_ns = 0

    @property
    def due_ns(self) -> int | None:
        """When the next item leaves."""
        return self._waiting[0].due_ns if self._waiting else None

    def put(self, item: Item, now_ns: int, shaping: Shaping) -> None:
        if self._first_ns is None:
            self._first_ns = now_ns
        self._last_due_ns = max(now_ns + delay_ns(shaping, now_ns - self._first_ns), self._last_due_ns)
        self._waiting.append(_Held(now_ns, self._last_due_ns, item))

    def release(self, now_ns: int) -> list[Item]:
        """The items that are due, oldest first."""
        items = []
        while self._waiting and (self._waiting[0].due_ns <= now_ns or len(self._waiting) > MOST_WAITING):
            self._released = self._waiting.popleft()
            items.append(self._released.item)
        return items

    def waiting(self) -> list[Item]:
        return [held.item for held in self._waiting]

    def present(self, now_ns: int) -> tuple[Item, int] | None:
        """The last item released, and the earlier moment at which to read its ramps now."""
        if (last := self._released) is None:
            return None
        moment_ns = last.came_ns + max(now_ns - last.due_ns, 0)
        return last.item, min(moment_ns, self._waiting[0].came_ns) if self._waiting else moment_ns
