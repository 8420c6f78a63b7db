"""A UDP socket that never blocks the screen, and notes when each message arrives."""

import contextlib
import select
import socket
import threading
from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from anywheel_phone import wire
from anywheel_phone.address import HubAddress


class Arrival(NamedTuple):
    message: wire.FromHub
    sender: HubAddress
    time_s: float


class Channel:
    """To one hub, or, given none, to whoever hears a broadcast."""

    def __init__(self, hub: HubAddress | None = None) -> None:
        self._hub = hub
        self._resolved: HubAddress | None = None
        self._arrivals: deque[Arrival] = deque(maxlen=256)
        self._closed = threading.Event()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, hub is None)
        # Reading once a frame would add up to a frame to the round trip, and a name's look-up can take long.
        threading.Thread(target=self._listen, name="channel", daemon=True).start()

    def send(self, data: bytes, to: HubAddress | None = None) -> None:
        if target := to or self._resolved:
            with contextlib.suppress(OSError):  # no Wi-Fi just now: as good as lost on the way
                self._socket.sendto(data, target)

    def arrivals(self) -> Iterator[Arrival]:
        for _ in range(len(self._arrivals)):
            yield self._arrivals.popleft()

    def close(self) -> None:
        self._closed.set()

    def _listen(self) -> None:
        with self._socket:
            while not self._closed.is_set():
                try:
                    if self._hub and not self._resolved:
                        self._resolved = self._hub._replace(host=socket.gethostbyname(self._hub.host))
                    if select.select([self._socket], [], [], 0.2)[0]:
                        self._read()
                except (OSError, UnicodeError):  # an unknown name; on Windows, also a hub that is down
                    self._closed.wait(0.01 if self._resolved else 1.0)

    def _read(self) -> None:
        data, sender = self._socket.recvfrom(4096)
        now_s = perf_counter()
        # Only the port is compared: a hub with several adapters may answer from another of its addresses.
        if (self._hub is None or sender[1] == self._hub.port) and (message := wire.decode(data)):
            self._arrivals.append(Arrival(message, HubAddress(*sender), now_s))
