"""Prints from a thread of its own, because a click in a Windows console blocks whoever prints."""

import contextlib
import queue
import sys
import threading
from collections.abc import Callable

from anywheel_plumbing.text import printable

_BACKLOG_LINES = 200
_CLOSING_S = 0.5


class Console:
    def __init__(self, write: Callable[[bytes], object], encoding: str) -> None:
        self._write = write
        self._encoding = encoding
        self._lines: queue.Queue[str | None] = queue.Queue(_BACKLOG_LINES)
        self._thread = threading.Thread(target=self._print_lines, name="console", daemon=True)
        self._thread.start()

    @classmethod
    def on_stdout(cls) -> "Console":
        if sys.stdout is None:  # pythonw, or a service
            return cls(len, "utf-8")
        # Unbuffered: a thread stuck inside sys.stdout would hold a lock that Python needs in order to exit.
        raw = open(sys.stdout.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        return cls(raw.write, sys.stdout.encoding)

    def say(self, line: str) -> None:
        """Never blocks: when nobody reads, lines are dropped."""
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait(line)

    def can_print(self, text: str) -> bool:
        return text.encode(self._encoding, "replace").decode(self._encoding) == text

    def close(self) -> None:
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait(None)
        self._thread.join(_CLOSING_S)

    def _print_lines(self) -> None:
        ending = "\r\n" if sys.platform == "win32" else "\n"
        while (line := self._lines.get()) is not None:
            with contextlib.suppress(OSError, ValueError):
                self._write((printable(line) + ending).encode(self._encoding, "replace"))
