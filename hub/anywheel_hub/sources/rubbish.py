"""Notices the bytes that a port makes of text sent at another baud rate."""

import re

_ENOUGH_BYTES = 48
_KEPT_BYTES = 192
_SHARE = 0.25

_NOT_TEXT = re.compile("[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f\ufffd]")


class RubbishWatch:
    def __init__(self) -> None:
        self.is_rubbish = False
        self._unread = b""  # the last that came since a line could be read

    def feed(self, data: bytes, made_a_line: bool) -> None:
        if made_a_line:
            self._unread, self.is_rubbish = b"", False
            return
        self._unread = (self._unread + data)[-_KEPT_BYTES:]
        if len(self._unread) >= _ENOUGH_BYTES and not self.is_rubbish:
            strange = _NOT_TEXT.findall(self._unread.decode(errors="replace"))
            self.is_rubbish = len(strange) >= _SHARE * len(self._unread)
