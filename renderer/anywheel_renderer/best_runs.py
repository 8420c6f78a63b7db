"""Each driver's best runs in the time trials of one course, with their ghosts, in a file."""

import hashlib
import time
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from anywheel_plumbing.drafts import replace_file
from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say

VERSION = 1
GHOST_HZ = 10
_KEPT_TODAY, _KEPT_BEFORE = 100, 30

Seconds = Annotated[float, msgspec.Meta(gt=0, lt=1e6)]


class Driver(msgspec.Struct, frozen=True):
    """One person has a best run for each kind of controller and each level."""

    name: str
    short_name: str
    kind: str
    beginner: bool


class Run(msgspec.Struct, frozen=True):
    driver: Driver
    sectors_s: tuple[Seconds, Seconds, Seconds]
    path: bytes
    day: str = ""

    def __post_init__(self) -> None:
        if len(self.poses) < 2 or not (np.abs(self.poses) < 1e6).all():
            raise ValueError("its path is impossible")

    @property
    def seconds(self) -> float:
        return sum(self.sectors_s)

    @property
    def poses(self) -> Array:
        """The car's position and orientation, `GHOST_HZ` times a second from the start."""
        return np.frombuffer(self.path, "<f4").reshape(-1, 7)


class _Versioned(msgspec.Struct):
    version: int


class _Book(_Versioned):
    course: str
    runs: list[Run]


class BestRuns:
    def __init__(self, folder: Path, course: str) -> None:
        self._course = course
        self._path = folder / f"{hashlib.sha256(course.encode()).hexdigest()[:16]}.msgpack"
        self._runs = self._read()

    def best_of(self, driver: Driver) -> Run | None:
        return next((run for run in self._runs if run.driver == driver), None)

    def today(self) -> list[Run]:
        """Each driver's best, the fastest first."""
        return [run for run in self._runs if run.day == date.today().isoformat()]

    def add(self, run: Run) -> None:
        """It is kept if it is its driver's best, today or ever."""
        today = date.today().isoformat()
        with suppress(UserError):
            self._runs += self._read()  # another window may have added some
        best: dict[tuple[Driver, bool], Run] = {}
        for each in sorted([*self._runs, msgspec.structs.replace(run, day=today)], key=lambda it: it.seconds):
            if each.day == today or (each.driver, True) not in best:
                best.setdefault((each.driver, each.day == today), each)
        kept = [it for it in best.values() if it.day == today][:_KEPT_TODAY]
        kept += [it for it in best.values() if it.day != today][:_KEPT_BEFORE]
        self._keep(sorted(kept, key=lambda it: it.seconds))

    def clear(self) -> None:
        self._keep([])

    def _keep(self, runs: list[Run]) -> None:
        self._runs = runs
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(self._path, msgspec.msgpack.encode(_Book(VERSION, self._course, runs)))
        except (OSError, UserError) as error:
            print(say("open_day.unsaved", cause=getattr(error, "strerror", None) or error, path=self._path))

    def _read(self) -> list[Run]:
        try:
            packed = self._path.read_bytes()
            if msgspec.msgpack.decode(packed, type=_Versioned).version > VERSION:
                raise UserError(say("race_hud.newer_file", path=self._path))
            return msgspec.msgpack.decode(packed, type=_Book).runs
        except OSError:
            return []
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            with suppress(OSError):
                kept = self._path.rename(self._path.with_suffix(f".damaged-{time.time_ns()}"))
                print(say("open_day.damaged", cause=error, path=kept))
            return []
