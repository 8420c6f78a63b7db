"""Keeps the queue in a file, so that it outlasts a restart."""

import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from anywheel_hub.background_file import BackgroundFile
from anywheel_hub.pairing import Pairing
from anywheel_hub.saved_queue import SavedQueue, restore_queue, save_queue
from anywheel_hub.switchboard import Switchboard

_LOOK_EVERY_NS = 100_000_000
_MOST_EARLIER_CODES = 16


class QueueFile:
    """Saves and restores the queue. If the file is missing, damaged or unwritable, phones pair again."""

    def __init__(self, path: Path, board: Switchboard, pairing: Pairing) -> None:
        self._path = path
        self._board = board
        self._pairing = pairing
        self._codes: list[str] = []
        self._newest: SavedQueue | None = None
        self._looked_ns = 0
        # Its time tells the next hub how long this one has been gone.
        self._file = BackgroundFile(path, keep_fresh=True)

    def restore(self, chosen_code: str | None, now_ns: int) -> None:
        try:
            saved = msgspec.json.decode(self._path.read_bytes(), type=SavedQueue)
        except (OSError, ValueError, RecursionError):
            return
        if saved.suits(chosen_code, time.time()):
            self._pairing.code, self._codes = chosen_code or saved.code, saved.earlier_codes
            restore_queue(saved, self._board, self._pairing, now_ns)

    def tick(self, now_ns: int) -> None:
        if now_ns - self._looked_ns >= _LOOK_EVERY_NS:
            self._looked_ns = now_ns
            self._look()

    def close(self) -> None:
        if self._newest is not None:  # a hub that never ran leaves the file as it was
            self._look()
        self._file.close()

    def _look(self) -> None:
        if self._pairing.code not in self._codes:
            self._codes = [*self._codes, self._pairing.code][-_MOST_EARLIER_CODES:]
        saved = save_queue(self._board, self._pairing, self._codes)
        if saved != self._newest:
            self._newest = saved
            self._file.save(lambda: msgspec.json.encode(replace(saved, saved_s=time.time())))
