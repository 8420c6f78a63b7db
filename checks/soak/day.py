"""What the threads of one soak share."""

import contextlib
import random
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import websocket

from anywheel_protocol import Address, HubError

HOST = "127.0.0.1"
CODE = "482913"
SEATS = 4


class Day:
    def __init__(self, folder: Path, port: int, seed: int) -> None:
        self.folder, self.port, self.seed = folder, port, seed
        self.address = Address(HOST, port)
        self.over = threading.Event()
        self.counts: Counter[str] = Counter()
        self.failures: list[str] = []
        self._began_s = time.perf_counter()
        self._counting = threading.Lock()
        self._threads: list[threading.Thread] = []

    @property
    def time_s(self) -> float:
        return time.perf_counter() - self._began_s

    def say(self, text: str) -> None:
        print(f"{self.time_s:6.0f} s  {text}", flush=True)

    def fail(self, text: str) -> None:
        self.failures.append(text)
        self.say(f"FAILED: {text}")

    def count(self, what: str, number: int = 1) -> None:
        with self._counting:
            self.counts[what] += number

    def beats(self, seconds: float, rate_hz: float) -> Iterator[int]:
        """Counts from 1 at this rate, for this long."""
        for beat in range(1, round(seconds * rate_hz) + 1):
            yield beat
            if self.over.wait(1 / rate_hz):
                return

    def repeat(self, act: Callable[["Day", random.Random], None], pause_s: float) -> None:
        """Acts again and again on a thread, with about this pause. The hub may be dead at any moment."""
        dice = random.Random(f"{self.seed} {len(self._threads)}")

        def run() -> None:
            try:
                while not self.over.wait(pause_s * dice.uniform(0.5, 1.5)):
                    with contextlib.suppress(OSError, HubError, websocket.WebSocketException):
                        act(self, dice)
            except Exception:
                self.fail(f"the soak itself broke:\n{traceback.format_exc()}")

        self._threads.append(threading.Thread(target=run, daemon=True))
        self._threads[-1].start()

    def end(self) -> None:
        self.over.set()
        for thread in self._threads:
            thread.join(10)
