"""The best laps of each course, kept in a JSON file."""

import time
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec

from anywheel_protocol import UserError
from anywheel_protocol.drafts import draft_of
from anywheel_renderer.shell.phrases import say

VERSION = 1
_KEPT = 10


class Lap(msgspec.Struct):
    name: str
    seconds: Annotated[float, msgspec.Meta(gt=0, lt=1e6)]
    day: str = ""


class _Versioned(msgspec.Struct):
    version: int


class _Book(_Versioned):
    courses: dict[str, list[Lap]] = {}
    cleared_by: str = ""


class BestLaps:
    def __init__(self, path: Path, course: str) -> None:
        """Laps compare only within a course: one world, seed and car."""
        self._path, self._course = path, course
        self._book = self._read()
        self._warned = False

    @property
    def laps(self) -> list[Lap]:
        """The fastest first."""
        return self._book.courses.get(self._course, [])

    def add(self, name: str, seconds: float) -> None:
        laps = [*self.laps, Lap(name, round(seconds, 3), date.today().isoformat())]
        self._book.courses[self._course] = sorted(laps, key=lambda lap: lap.seconds)[:_KEPT]
        self._write()

    def clear(self) -> None:
        self._book.courses.pop(self._course, None)
        self._write()

    def clear_once(self, request: str) -> None:
        """Obey each of the host's requests once, even across a restart."""
        if request != self._book.cleared_by:
            self._book.cleared_by = request
            self.clear()

    def _read(self) -> _Book:
        try:
            text = self._path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            if msgspec.json.decode(text, type=_Versioned).version > VERSION:
                raise UserError(
                    f"{self._path} was written by a newer Anywheel. Update, or move the file away."
                )
            return msgspec.json.decode(text, type=_Book)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise UserError(f"Cannot read {self._path}: {error.strerror}. Check its permissions.") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            kept = self._path.with_name(f"{self._path.stem}-damaged-{time.time_ns()}.json")
            try:
                self._path.rename(kept)
            except OSError:
                raise UserError(f"{self._path} is damaged ({error}). Mend it, or move it away.") from None
            print(say("open_day.damaged", cause=error, path=kept))
        return _Book(VERSION)

    def _write(self) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(self._path) as draft:
                draft.write_bytes(msgspec.json.format(msgspec.json.encode(self._book)))
        except OSError as error:
            if not self._warned:
                self._warned = True
                print(say("open_day.unsaved", cause=error.strerror, path=self._path))
