"""A serial port that a test writes to, and can unplug: a pty behind a name that stays the same."""

import contextlib
import os
import sys
import threading
from pathlib import Path
from typing import Self

from tests.rigs.availability import require


class SerialLine:
    def __init__(self, path: Path) -> None:
        require(sys.platform != "win32", "a pty")
        self.path = path
        self._ends: tuple[int, int] | None = None
        self._repeated = b""
        self._writing = threading.RLock()
        self._closed = threading.Event()
        self._repeater = threading.Thread(target=self._repeat, daemon=True)

    def __enter__(self) -> Self:
        self.plug()
        self._repeater.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._repeater.join()
        self.unplug()

    def plug(self) -> None:
        import tty

        board, port = os.openpty()
        tty.setraw(port)
        os.set_blocking(board, False)
        self.path.symlink_to(os.ttyname(port))
        self._ends = (board, port)

    def unplug(self) -> None:
        with self._writing:
            self.path.unlink(missing_ok=True)
            for end in self._ends or ():
                os.close(end)
            self._ends = None

    def write(self, data: bytes) -> int:
        """Returns how much fitted. Like a real board, it drops what nobody reads."""
        with self._writing, contextlib.suppress(BlockingIOError):
            if self._ends is not None:
                return os.write(self._ends[0], data)
        return 0

    def read(self) -> bytes:
        """What has been written to the board since the last call."""
        with self._writing, contextlib.suppress(BlockingIOError):
            if self._ends is not None:
                return os.read(self._ends[0], 65536)
        return b""

    def hold(self, data: bytes) -> None:
        """Writes this 50 times a second from now on. Empty bytes are silence."""
        with self._writing:
            self._repeated = data

    def _repeat(self) -> None:
        while not self._closed.wait(0.02):
            with self._writing:
                self.write(self._repeated)
