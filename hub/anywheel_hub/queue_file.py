"""Keeps the queue in a file, from a thread of its own, so that a slow disk delays nobody's steering."""

import contextlib
import threading
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from anywheel_hub.pairing import Pairing
from anywheel_hub.saved_queue import SavedQueue, restore_queue, save_queue
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.drafts import open_draft

_LOOK_EVERY_NS = 100_000_000
_REWRITE_EVERY_S = 30.0  # its time tells the next hub how long this one has been gone
_MOST_EARLIER_CODES = 16
_CLOSING_S = 1.0


class QueueFile:
    """Saves and restores the queue. If the file is missing, damaged or unwritable, phones pair again."""

    def __init__(self, path: Path, board: Switchboard, pairing: Pairing) -> None:
        self._path = path
        self._board = board
        self._pairing = pairing
        self._codes: list[str] = []
        self._newest: SavedQueue | None = None
        self._looked_ns = 0
        self._due = threading.Event()
        self._closing = False
        self._writer = threading.Thread(target=self._write_until_closed, name="queue file", daemon=True)
        self._writer.start()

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
        self._closing = True
        self._due.set()
        self._writer.join(_CLOSING_S)

    def _look(self) -> None:
        if self._pairing.code not in self._codes:
            self._codes = [*self._codes, self._pairing.code][-_MOST_EARLIER_CODES:]
        saved = save_queue(self._board, self._pairing, self._codes)
        if saved != self._newest:
            self._newest = saved
            self._due.set()

    def _write_until_closed(self) -> None:
        is_last = False
        while not is_last:
            self._due.wait(_REWRITE_EVERY_S)
            self._due.clear()
            is_last = self._closing
            if self._newest is not None:
                self._write(replace(self._newest, saved_s=time.time()))

    def _write(self, saved: SavedQueue) -> None:
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open_draft(self._path, private=True) as file:
                file.write(msgspec.json.encode(saved))
