"""The file in which the menu remembers. No fault in it stops the menu, and none is written over."""

import json
import time
from pathlib import Path
from typing import Any

import msgspec

from anywheel_plumbing.decoding import decode
from anywheel_plumbing.drafts import replace_file
from anywheel_renderer.phrases import say

VERSION = 1


class _Versioned(msgspec.Struct):
    version: int


class _Contents(_Versioned):
    choices: dict[str, Any] = {}
    maps: list[str] = []
    """The user's own, the latest first."""


class Memory:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._writable = True
        self.trouble = ""
        """What went wrong with the file, for the user to read."""
        self._saved = self._read()
        self.choices, self.maps = dict(self._saved.choices), list(self._saved.maps)

    def save(self) -> None:
        contents = _Contents(VERSION, dict(self.choices), list(self.maps))
        if self._writable and contents != self._saved:
            self._saved = contents
            try:
                replace_file(self._path, json.dumps(msgspec.to_builtins(contents), indent=2).encode())
            except OSError as error:
                self.trouble = say("menu.file.unsaved", path=self._path, cause=error.strerror)

    def _read(self) -> _Contents:
        try:
            found = json.loads(decode(self._path.read_bytes()) or "")
            if msgspec.convert(found, _Versioned).version <= VERSION:
                return msgspec.convert(found, _Contents)
            self._leave_alone(say("menu.file.newer", path=self._path))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._leave_alone(say("menu.file.unsaved", path=self._path, cause=error.strerror))
        except (ValueError, RecursionError):
            self._set_aside()
        return _Contents(VERSION)

    def _set_aside(self) -> None:
        kept = self._path.with_name(f"{self._path.stem}-damaged-{time.time_ns()}.json")
        try:
            self._path.rename(kept)
            self.trouble = say("menu.file.damaged", path=kept)
        except OSError as error:
            self._leave_alone(say("menu.file.unsaved", path=self._path, cause=error.strerror))

    def _leave_alone(self, trouble: str) -> None:
        self._writable, self.trouble = False, trouble
