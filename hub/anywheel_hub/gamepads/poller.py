"""Polls SDL, which has nothing to wait on: often while a device is in use, and seldom otherwise.

Starting SDL and opening a device can take a second, so a thread does all of it. macOS delivers joysticks only
to the main thread, so there the thread only imports SDL, and the hub's loop does the asking.
"""

import asyncio
import contextlib
import math
import sys
import threading
import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from anywheel_hub.gamepads.device import Devices, Force
from anywheel_hub.gamepads.sdl_loader import load_sdl

if TYPE_CHECKING:
    from anywheel_hub.gamepads.sdl_joysticks import Joysticks

NEEDS_MAIN_THREAD = sys.platform == "darwin"

_START_AFTER_S = 0.2  # the hub's first answers go first
_IN_USE_S, _IDLE_S, _EMPTY_S = 0.002, 0.05, 0.5  # between two polls
_THOROUGH_S = 0.5
_IN_USE_FOR_S = 5.0
_STIR = 0.02  # a worn axis trembles by less than this
_FORCES_LAPSE_S = 0.15
_CLOSING_S = 0.5


class Poller:
    """Polls the devices and sends their forces. It calls `changed` and `failed` on the event loop."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        changed: Callable[[Devices], None],
        failed: Callable[[Exception], None],
    ) -> None:
        self.polled_s = 0.0  # 0 until SDL has answered
        self._loop, self._changed, self._failed = loop, changed, failed
        self._forces: tuple[dict[str, Force], float] = ({}, 0.0)
        self._used_s = -math.inf
        self._stopping = threading.Event()
        self._polls_on_loop: Generator[float] | None = None
        self._thread = threading.Thread(target=self._run, name="gamepads", daemon=True)
        self._thread.start()

    def push(self, forces: dict[str, Force]) -> None:
        """Sets the forces, which end unless they are set again soon."""
        self._forces = (forces, time.perf_counter())

    def keep_alert(self) -> None:
        self._used_s = time.perf_counter()

    def close(self) -> None:
        self._stopping.set()
        self._thread.join(_CLOSING_S)
        if self._polls_on_loop is not None:
            self._polls_on_loop.close()

    def _run(self) -> None:
        if self._stopping.wait(_START_AFTER_S):
            return
        try:
            polls = self._polls(load_sdl())
            if NEEDS_MAIN_THREAD:
                self._polls_on_loop = polls
                self._on_loop(self._poll_on_loop, polls)
                return
            for wait_s in polls:
                # Windows rounds the wait for an event up to 16 ms, but not a sleep.
                (time.sleep if wait_s < _EMPTY_S else self._stopping.wait)(wait_s)
        except Exception as error:
            self._on_loop(self._failed, error)

    def _poll_on_loop(self, polls: Generator[float]) -> None:
        try:
            if (wait_s := next(polls, None)) is not None:
                self._loop.call_later(wait_s, self._poll_on_loop, polls)
        except Exception as error:
            self._failed(error)

    def _polls(self, start: "type[Joysticks]") -> Generator[float]:
        """Each step polls once, and yields how long to wait."""
        known: Devices = {}
        stirred: Devices = {}
        thorough_s = 0.0
        with contextlib.closing(start()) as joysticks:
            while not self._stopping.is_set():
                now_s = time.perf_counter()
                if thorough := now_s - thorough_s >= _THOROUGH_S:
                    thorough_s = now_s
                devices = joysticks.read(thorough)
                if devices != known:
                    known = devices
                    self._on_loop(self._changed, devices)
                    if _differ(stirred, devices):
                        stirred, self._used_s = devices, now_s
                self.polled_s = now_s
                forces, pushed_s = self._forces
                joysticks.push(forces if now_s - pushed_s < _FORCES_LAPSE_S else {}, now_s)
                yield (
                    _EMPTY_S if not known else _IN_USE_S if now_s - self._used_s < _IN_USE_FOR_S else _IDLE_S
                )

    def _on_loop(self, callback: Callable[..., None], *args: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, *args)


def _differ(before: Devices, after: Devices) -> bool:
    """Whether the devices have changed by more than the jitter of an axis."""
    return before.keys() != after.keys() or any(
        (device.buttons, device.hat) != (before[key].buttons, before[key].hat)
        or any(
            abs((a or 0.0) - (b or 0.0)) > _STIR for a, b in zip(device.axes, before[key].axes, strict=False)
        )
        for key, device in after.items()
    )
