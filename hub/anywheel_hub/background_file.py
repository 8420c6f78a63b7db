"""Saves a file from a thread of its own, so that a slow disk delays nobody's steering."""

import threading
from collections.abc import Callable
from pathlib import Path

from anywheel_plumbing.drafts import replace_file

_CLOSING_S = 1.0
_REWRITE_EVERY_S = 30.0


class BackgroundFile:
    """Only its owner may read the file. A write that fails is tried again."""

    def __init__(self, path: Path, *, keep_fresh: bool = False) -> None:
        """With `keep_fresh`, it is written every half minute, and on closing, even if nothing is new."""
        self.error = ""  # why the last write failed
        self._path, self._keep_fresh = path, keep_fresh
        self._encode: Callable[[], bytes] | None = None
        self._due = threading.Event()
        self._closing = False
        self._writer = threading.Thread(target=self._write_until_closed, name=path.name, daemon=True)
        self._writer.start()

    def save(self, encode: Callable[[], bytes]) -> None:
        """`encode` is called on the other thread. Of several that come in a hurry, only the last is."""
        self._encode = encode
        self._due.set()

    def close(self) -> None:
        self._closing = True
        self._due.set()
        self._writer.join(_CLOSING_S)

    def _write_until_closed(self) -> None:
        is_last, written = False, None
        while not is_last:
            self._due.wait(_REWRITE_EVERY_S)
            self._due.clear()
            is_last, encode = self._closing, self._encode
            if encode is not None and (self._keep_fresh or encode is not written):
                try:
                    replace_file(self._path, encode(), private=True)
                    self.error, written = "", encode
                except OSError as error:
                    self.error = f"{self._path}: {error.strerror or error}"
