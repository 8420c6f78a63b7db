"""The keys typed at a terminal. It reports no releases, so each is a tap."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_NAMES = {"\r": "enter", "\n": "enter", " ": "space"}
_KEY = re.compile(r"\x1b[\[O][0-?]*[ -/]*(?P<final>[@-~])|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:[\[O][0-?]{0,16})?\Z")


class KeyDecoder:
    def __init__(self) -> None:
        self._waiting = ""

    def feed(self, text: str) -> list[str]:
        """The hub's names for these keys. An arrow's bytes may come in several reads."""
        text = self._waiting + text
        end = cut.start() if (cut := _UNFINISHED.search(text)) else len(text)
        self._waiting = text[end:]
        names = (
            _ARROWS.get(key["final"], "") if key["final"] else _NAMES.get(key[0], key[0].lower())
            for key in _KEY.finditer(text[:end])
        )
        return [name for name in names if name.isascii() and name.isalnum()]


if sys.platform == "win32":
    import msvcrt

    _SCAN_CODES = {"H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}

    def has_keys() -> bool:
        return sys.stdin is not None and sys.stdin.isatty()

    @contextmanager
    def typed_keys() -> Iterator[Callable[[], list[str]]]:
        decoder = KeyDecoder()

        def read() -> list[str]:
            text = ""
            while msvcrt.kbhit():
                letter = msvcrt.getwch()
                text += _SCAN_CODES.get(msvcrt.getwch(), "") if letter in "\x00\xe0" else letter
            return decoder.feed(text)

        yield read

else:
    import select
    import termios
    import tty

    def has_keys() -> bool:
        """Not in a background job, which the system would stop for touching the terminal."""
        if sys.stdin is None or not sys.stdin.isatty():
            return False
        try:
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        except OSError:  # it is not this process's controlling terminal, so there are no jobs
            return True

    @contextmanager
    def typed_keys() -> Iterator[Callable[[], list[str]]]:
        """Yields a call that never blocks, and puts the terminal back as it was."""
        decoder, terminal = KeyDecoder(), sys.stdin.fileno()

        def read() -> list[str]:
            with suppress(OSError):
                if select.select([terminal], [], [], 0)[0]:
                    return decoder.feed(os.read(terminal, 64).decode("latin-1"))
            return []

        before = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal)
            mode = termios.tcgetattr(terminal)
            # Ctrl+Z would leave the shell on the game's screen, with no cursor.
            mode[tty.CC][termios.VSUSP] = os.fpathconf(terminal, "PC_VDISABLE")
            termios.tcsetattr(terminal, termios.TCSANOW, mode)
            yield read
        finally:
            with suppress(termios.error):  # the terminal has been closed
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
