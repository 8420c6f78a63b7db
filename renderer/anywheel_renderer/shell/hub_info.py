"""Keeps asking the hub about itself, off the thread that draws."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from anywheel_protocol import Address, Client, HubError, KeyRefused

_EVERY_S = 0.5
_PATIENCE_S = 0.3
_MISSES = 4  # in a row, before the hub counts as gone


class HubInfo:
    def __init__(self, address: Address) -> None:
        self.latest: Mapping[str, Any] = {}
        """The answer to `info`, or nothing while there is no hub."""
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._ask, args=(address,), name="hub info", daemon=True)
        self._thread.start()

    def _ask(self, address: Address) -> None:
        misses = 0
        with suppress(KeyRefused), Client(address) as client:  # the scene's own client reports it
            while not self._done.is_set():
                client.latest()  # unread, the client's stream would pile up
                try:
                    self.latest, misses = client.command("info", _PATIENCE_S), 0
                except HubError:
                    misses += 1
                    self.latest = self.latest if misses < _MISSES else {}
                else:
                    self._done.wait(_EVERY_S)

    def close(self) -> None:
        self._done.set()
        self._thread.join()
