"""A process that is killed and started again, and the rule for whether its use of the machine is flat.

A life is measured every second, and its first 60 s are left out while caches and connections fill.
- Within a life of 120 s or more: the median of the last third, less that of the first, is its rise.
- Between lives of 75 s or more: the median from 60 to 75 s is its level. Its drift is how far that lies
  above the first such life's.
Neither may pass the process's limit.
"""

import contextlib
import subprocess
from collections.abc import Sequence
from random import Random
from statistics import median
from typing import NamedTuple

import psutil

from checks.soak.day import Day

WARM_S, LEVEL_S, JUDGED_S = 60, 75, 120

_FAULT_SIGNS = ("Traceback", "Exception ignored", "Fatal Python error", "never retrieved", "Warning:")


class Use(NamedTuple):
    memory_mib: float
    threads: float
    handles: float

    def above(self, other: "Use") -> "Use":
        return Use(*(ours - theirs for ours, theirs in zip(self, other, strict=True)))


def own_memory_mib(process: psutil.Process) -> float:
    """Without the pages of files, which Linux may take back at any time, and so hide a leak."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 2**20


def _median(uses: Sequence[Use]) -> Use:
    return Use(*map(median, zip(*uses, strict=True)))


def _most(uses: Sequence[Use]) -> Use | None:
    return Use(*map(max, zip(*uses, strict=True))) if uses else None


class Lives:
    def __init__(self, day: Day, name: str, command: list[str], env: dict[str, str], limit: Use) -> None:
        self.name, self.limit = name, limit
        self.lives: list[list[tuple[float, Use]]] = []
        self.longest_s = 0.0
        self._day, self._command, self._env = day, command, env
        self._dice = Random(f"{day.seed} {name}")
        self._log = day.folder / f"{name}.txt"
        self._process: psutil.Popen | None = None
        self._born_s = self._due_s = 0.0

    @property
    def is_due(self) -> bool:
        return self._day.time_s >= self._due_s

    def start(self, run_s: float) -> psutil.Popen:
        """The first life is short and the second long; from then on it is chance."""
        is_long = len(self.lives) == 1 or (len(self.lives) > 1 and self._dice.random() < 0.4)
        long_s = self._dice.uniform(JUDGED_S + 10, min(max(run_s / 3, JUDGED_S + 20), 420))
        self._born_s = self._day.time_s
        self._due_s = self._born_s + (long_s if is_long else self._dice.uniform(3, 25))
        self.lives.append([])
        with self._log.open("wb") as log:
            self._process = psutil.Popen(
                self._command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=self._env
            )
        return self._process

    def measure(self, day: Day, _: Random) -> None:
        process, life, age_s = self._process, self.lives[-1], day.time_s - self._born_s
        if process is None:
            return
        if process.poll() is not None and process is self._process:
            day.over.set()  # `end` says why
        with contextlib.suppress(psutil.Error):
            use = Use(own_memory_mib(process), process.num_threads(), process.num_fds())
            if process is self._process:
                life.append((age_s, use))

    def end(self, *, gently: bool = False) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        day, age_s = self._day, self._day.time_s - self._born_s
        self.longest_s = max(self.longest_s, age_s)
        if process.poll() is not None:
            day.fail(f"the {self.name} ended by itself, with status {process.returncode}")
        elif gently:
            process.terminate()
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(30)
            if process.returncode != 0:
                day.fail(f"the {self.name} did not stop cleanly when asked: status {process.returncode}")
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate()
        output = self._log.read_text("utf-8", "replace")
        if any(sign in output for sign in _FAULT_SIGNS):
            day.fail(f"the {self.name} printed a fault:\n{output[-6000:]}")
        day.say(f"{self.name} {'stopped' if gently else 'killed'} after {age_s:.0f} s")

    def levels(self) -> list[Use]:
        return [
            _median([use for _, use in [each for each in life if each[0] >= WARM_S][: LEVEL_S - WARM_S]])
            for life in self._lasting(LEVEL_S)
        ]

    def worst_rise(self) -> Use | None:
        warm = [[use for age_s, use in life if age_s >= WARM_S] for life in self._lasting(JUDGED_S)]
        thirds = [(uses, max(len(uses) // 3, 1)) for uses in warm]
        return _most([_median(uses[-third:]).above(_median(uses[:third])) for uses, third in thirds])

    def worst_drift(self) -> Use | None:
        levels = self.levels()
        return _most([level.above(levels[0]) for level in levels[1:]])

    def _lasting(self, seconds: float) -> list[list[tuple[float, Use]]]:
        return [life for life in self.lives if life and life[-1][0] >= seconds]
