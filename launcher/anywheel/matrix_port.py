"""Sends frames to an LED matrix's serial port from a thread, so that the game never waits for it."""

import os
import sys
import threading
from collections import deque
from contextlib import suppress
from time import perf_counter
from typing import Self

import serial

from anywheel.local_hub import hub_seats
from anywheel.phrases import say
from anywheel_plumbing.text import printable
from anywheel_protocol import Address, Client, HubError, UserError

_BAUD = 115200
_KEPT_FRAMES = 16
_REPEAT_S = 0.5  # a still picture is sent again, for a board that restarted or lost a byte
_GAP_S = 0.015  # a V1 board has room for only two frames
_LEASE_S = 5.0  # short, so that the hub gets the port back even if this process is killed
_OPENING_S, _CLOSING_S = 8.0, 1.5
_FIRST_TRIES = 3  # a hub may take a moment to let go


class MatrixPort:
    """An LED matrix's serial port.

    Entering raises `UserError` if the port cannot be opened. After that, it is reopened as need be.
    """

    def __init__(self, name: str, hub: Address) -> None:
        self._name, self._hub = name, hub
        self._frames: deque[bytes] = deque(maxlen=_KEPT_FRAMES)
        self._last = b""
        self._port: serial.Serial | None = None
        self._failure: Exception | None = None
        self._released: set[str] = set()
        self._renew_s = 0.0
        self._wake, self._tried, self._closing = threading.Event(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="matrix", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        if self._tried.wait(_OPENING_S) and (failure := self._failure):
            self.__exit__()
            code = getattr(failure, "errno", None)
            raise UserError(self._words("unopened", reason=os.strerror(code) if code else failure))
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._wake.set()
        self._thread.join(_CLOSING_S)

    def send(self, frame: bytes) -> None:
        """Never blocks. A port that falls behind misses the oldest frames."""
        self._frames.append(frame)
        self._wake.set()

    def _run(self) -> None:
        with Client(self._hub) as client:
            self._open_first(client)
            while not self._closing.is_set():
                self._wake.wait(_REPEAT_S)
                self._wake.clear()
                self._renew_release(client)
                if self._port is None:
                    if not self._open():
                        self._closing.wait(_REPEAT_S)
                        continue
                    print(self._words("back"), file=sys.stderr, flush=True)
                    self._skip_to_newest()
                self._write()
            if self._frames:
                self._skip_to_newest()
                self._write()
            self._drop_port()
            for name in self._released:
                client.post("release_port", port=name, seconds=0)

    def _names(self) -> set[str]:
        """What the hub may call the port. A hub on another computer has ports of its own."""
        if self._hub.host != "localhost" and not self._hub.host.startswith("127."):
            return set()
        if sys.platform == "win32":
            return {self._name, self._name.upper()}
        return {self._name, os.path.realpath(self._name)}

    def _open_first(self, client: Client) -> None:
        if self._names() and hub_seats(self._hub):
            self._released = self._names()
            for name in self._released:
                with suppress(HubError):
                    client.command("release_port", timeout_s=2.0, port=name, seconds=_LEASE_S)
        for _ in range(_FIRST_TRIES):
            if self._open() or self._closing.wait(0.2):
                break
        else:
            self._closing.set()
        self._tried.set()

    def _renew_release(self, client: Client) -> None:
        """Asks the hub again to leave the port alone, even if it is unplugged or the hub starts later."""
        client.latest()  # unread, the client's stream would pile up
        if perf_counter() >= self._renew_s:
            self._renew_s = perf_counter() + _REPEAT_S
            self._released = self._names()
            for name in self._released:
                client.post("release_port", port=name, seconds=_LEASE_S)

    def _open(self) -> bool:
        try:
            self._port = serial.Serial(self._name, _BAUD, write_timeout=_REPEAT_S, exclusive=True)
        except Exception as error:  # drivers raise more than SerialException, such as termios.error
            self._failure = error
        else:
            self._failure = None
        return self._failure is None

    def _skip_to_newest(self) -> None:
        while len(self._frames) > 1:
            self._frames.popleft()

    def _write(self) -> None:
        if self._port is None:
            return
        if self._frames:
            self._last = self._frames.popleft()
        try:
            self._port.write(self._last)
        except serial.SerialTimeoutException:
            self._skip_to_newest()
            with suppress(Exception):
                self._port.reset_output_buffer()
        except Exception:
            self._drop_port()
            print(self._words("lost"), file=sys.stderr, flush=True)
        self._closing.wait(_GAP_S)
        if self._frames:
            self._wake.set()

    def _drop_port(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            with suppress(Exception):
                port.close()

    def _words(self, key: str, reason: object = "") -> str:
        return say(f"matrix.{key}", port=printable(self._name, 200), reason=printable(str(reason), 200))
