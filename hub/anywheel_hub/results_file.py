"""Keeps the day's results in a file, so that they outlast the hub."""

import time
from pathlib import Path

import msgspec

from anywheel_hub.background_file import BackgroundFile
from anywheel_hub.results import Results
from anywheel_hub.switchboard import Switchboard


class ResultsFile:
    def __init__(self, path: Path, board: Switchboard) -> None:
        """Loads it. One that is damaged, or a newer Anywheel's, is renamed and kept."""
        self.kept_as: Path | None = None
        self._board, self._unreadable = board, ""
        try:
            board.results = self._read(path).as_of(time.time())
        except OSError as error:
            self._unreadable = f"{path}: {error.strerror or error}"
        self._saved = board.results
        self._file = BackgroundFile(path)

    @property
    def error(self) -> str:
        """Why the results are not being saved, if they are not."""
        return self._unreadable or self._file.error

    def tick(self, now_ns: int = 0) -> None:
        if (results := self._board.results) is not self._saved and not self._unreadable:
            self._saved = results
            self._file.save(lambda: msgspec.json.encode(results))

    def close(self) -> None:
        self.tick()
        self._file.close()

    def _read(self, path: Path) -> Results:
        try:
            return msgspec.json.decode(path.read_text("utf-8-sig"), type=Results)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (ValueError, RecursionError):
            self.kept_as = path.rename(path.with_stem(f"{path.stem}-unread-{time.time_ns()}"))
        return Results()
