"""Heats in traffic, with a picture at 60 frames a simulated second, for `python -m checks.soak --heats`.

The hub's logic, the drive and the screen are the real ones, joined without sockets. A frame is judged by the
main thread's CPU time, which other programs disturb least.
"""

import gc
import os
import tempfile
import time
from array import array
from functools import partial
from statistics import median
from types import SimpleNamespace

import numpy as np
import psutil

from anywheel_protocol import Address
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.screen import Screen
from checks.soak.lives import WARM_S, own_memory_mib
from tests.rigs.crowd import FRAME_S, Day, Visitor

FRAME_HZ = 60
SLOWEST_FRAMES = 2.0  # the 99th percentile, as a multiple of the median
MEMORY_MIB = 15
LONGEST_WAIT_S = 240  # from the start of one heat to that of the next
SHORTEST_MINUTES = 2

_JOIN = {"url": "http://127.0.0.1:8890/?code=482913", "code": "482913"}


class WatchedDay(Day):
    def __init__(self, visitors: list[Visitor], seed: int) -> None:
        super().__init__(visitors, seed, traffic="light")
        self.frames_ms = array("f")
        self._game = DriveGame(self.drive)
        self._link = SimpleNamespace(source=str, forward=lambda *_, **__: None)
        view = partial(DriveView, feed=self._game, camera="chase", shared=self.drive.spec.shares_camera)
        options = ShellOptions(Address(), headless=True, size=(320, 180), quality="low")
        self.screen = Screen(options, "drive", view, self._link)

    def advance_drive(self) -> None:
        self._link.reading, self._link.hub_info = self.reading, self._info | {"join": _JOIN}
        steps = STEP_HZ // FRAME_HZ
        for _ in range(round(FRAME_S * FRAME_HZ)):
            began_s = time.thread_time()
            for step in range(steps):
                if step == steps - 1:
                    self._game.remember()
                self._game.step()
            self.screen.draw(1.0, 1 / FRAME_HZ)
            self.frames_ms.append((time.thread_time() - began_s) * 1e3)


def soak_heats(run_s: float, seed: int) -> list[str]:
    """Prints the figures, and returns the faults."""
    visitors = [Visitor(f"Visitor {it}", arrives_s=it / 2, clumsy=it % 4 == 1) for it in range(12)]
    memory_mib = []
    with tempfile.TemporaryDirectory(prefix="anywheel-soak-") as folder:
        os.environ["ANYWHEEL_CONFIG_DIR"] = folder
        day = WatchedDay(visitors, seed)
        gc.freeze()  # as the shell's loop does
        for second in range(1, round(run_s) + 1):
            day.run_until(lambda: False, second)
            memory_mib.append(own_memory_mib(psutil.Process()))
        day.screen.close()

    warm = memory_mib[WARM_S:]
    rise_mib = median(warm[-(len(warm) // 3) :]) - median(warm[: len(warm) // 3])
    usual_ms, slow_ms, worst_ms = np.percentile(day.frames_ms[1:], (50, 99, 100))  # the first is the loading
    wait_s = np.diff([0, *(heat.started_s for heat in day.heats), run_s]).max()
    times = sum(bool(seconds) for heat in day.heats for seconds in heat.times.values())
    print(f"{len(day.heats)} heats began, at most {wait_s:.0f} s apart, and {times} drivers have a time.")
    print(f"Memory is {memory_mib[-1]:.0f} MiB, and rose by {rise_mib:.1f}; the limit is {MEMORY_MIB}.")
    print(
        f"Of {len(day.frames_ms):,} frames, the median took {usual_ms:.1f} ms, the longest {worst_ms:.1f},"
        f" and the 99th percentile {slow_ms:.1f}, which is {slow_ms / usual_ms:.2f} times the median."
    )
    faults = {
        "the heats stuck": wait_s > LONGEST_WAIT_S,
        "nobody finished": not times,
        "the memory grew": rise_mib > MEMORY_MIB,
        f"the 99th percentile is over {SLOWEST_FRAMES:g} times the median": slow_ms
        > SLOWEST_FRAMES * usual_ms,
    }
    return [fault for fault, found in faults.items() if found]
