"""The best laps of each course, kept in a JSON file that several simulators may share."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock

from anywheel_plumbing.drafts import replace_file
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

VERSION = 1
_KEPT = 10
_KEPT_CLEARINGS = 50
_LOCK_WAIT_S = 2.0


class Lap(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    seconds: Annotated[float, msgspec.Meta(gt=0, lt=1e6)]
    day: str = ""
    short_name: str = ""
    """The hub's name for the phone, shown if no font has the letters of `name`."""
    beginner: bool = False
    """It was driven on the beginner's level."""


class _Versioned(msgspec.Struct):
    version: int


class _Book(_Versioned):
    courses: dict[str, list[Lap]] = {}
    digests: dict[str, str] = {}
    """For a course that is made of a user's files: the digest of those that its laps were driven with."""
    cleared: list[tuple[str, str]] = []
    """The host's latest requests to clear, each with a course that has obeyed it."""
    cleared_by: str = ""
    """The same in older files, which name one request and no course."""


class BestLaps:
    """Each change is made to the file as it is at that moment, under a lock."""

    def __init__(self, path: Path, course: str, digest: str = "") -> None:
        """Laps compare only within a course: one world, seed and car.

        If the course's name is taken by files with another digest, these get a board beside theirs.
        """
        self._path, self._course, self._digest = path, course, digest
        self._stamp = self._file_stamp()
        self._book = self._read()
        self._unsaved: list[Callable[[_Book], None]] = []
        self._obeyed = {self._book.cleared_by, *(request for request, _ in self._book.cleared)}
        self._warned = False

    @property
    def course(self) -> str:
        """Its name, which differs for files that differ."""
        return f"{self._course}#{self._digest}" if self._digest else self._course

    @property
    def laps(self) -> list[Lap]:
        """The fastest first, those of other simulators included."""
        if self._file_stamp() not in (self._stamp, None):
            self._synchronise()
        return self._book.courses.get(self._key(self._book), [])

    def add(self, name: str, seconds: float, short_name: str = "", *, beginner: bool = False) -> None:
        lap = Lap(name, round(seconds, 3), date.today().isoformat(), short_name, beginner)

        def add_to(book: _Book) -> None:
            key = self._key(book)
            book.courses[key] = sorted([*book.courses.get(key, []), lap], key=lambda it: it.seconds)[:_KEPT]
            if self._digest and key == self._course:
                book.digests[key] = self._digest

        self._change(add_to)

    def clear(self) -> None:
        self._change(self._clear_in)

    def clear_once(self, request: str) -> None:
        """Obey each of the host's requests once, even across a restart or in two windows."""

        def obey(book: _Book) -> None:
            if (clearing := (request, self._key(book))) not in book.cleared:
                book.cleared = [*book.cleared, clearing][-_KEPT_CLEARINGS:]
                self._clear_in(book)

        if request not in self._obeyed:
            self._obeyed.add(request)
            self._change(obey)

    def _clear_in(self, book: _Book) -> None:
        book.courses.pop(self._key(book), None)

    def _key(self, book: _Book) -> str:
        is_ours = book.digests.get(self._course, self._digest) == self._digest
        return self._course if is_ours else f"{self._course}#{self._digest}"

    def _change(self, change: Callable[[_Book], None]) -> None:
        """It is shown at once, and if it cannot be saved it is tried again with the next."""
        change(self._book)
        self._unsaved.append(change)
        self._synchronise()

    def _synchronise(self) -> None:
        self._stamp = self._file_stamp()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with ExitStack() as stack:
                with suppress(NotImplementedError):  # some network disks have no locks
                    stack.enter_context(FileLock(f"{self._path}.lock", timeout=_LOCK_WAIT_S))
                self._book = self._read()
                for change in self._unsaved:
                    change(self._book)
                if self._unsaved:
                    replace_file(self._path, msgspec.json.format(msgspec.json.encode(self._book)))
                    self._unsaved.clear()
                self._stamp = self._file_stamp()
        except (OSError, UserError) as error:
            if self._unsaved and not self._warned:
                self._warned = True
                print(
                    say("open_day.unsaved", cause=getattr(error, "strerror", None) or error, path=self._path)
                )

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            facts = self._path.stat()
        except OSError:
            return None
        return facts.st_ino, facts.st_size, facts.st_mtime_ns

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
            except FileNotFoundError:  # another simulator has just set it aside
                return _Book(VERSION)
            except OSError:
                raise UserError(f"{self._path} is damaged ({error}). Mend it, or move it away.") from None
            print(say("open_day.damaged", cause=error, path=kept))
        return _Book(VERSION)
