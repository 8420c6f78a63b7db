"""The system's serial ports. Listing is slow, so on Linux the list is kept until a device comes or goes."""

import sys
from collections.abc import Sequence
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

DEVICES = Path("/dev") if sys.platform == "linux" else None

MOST_REUSES = 8  # a folder's time is coarse, and can hide the second of two changes


class PortList:
    def __init__(self) -> None:
        self._ports: Sequence[ListPortInfo] = []
        self._changed_ns: int | None = None
        self._reuses = 0

    def read(self) -> Sequence[ListPortInfo]:
        try:
            changed_ns = DEVICES.stat().st_mtime_ns if DEVICES else None
            if changed_ns is not None and changed_ns == self._changed_ns and self._reuses < MOST_REUSES:
                self._reuses += 1
            else:
                self._ports, self._changed_ns, self._reuses = list_ports.comports(), changed_ns, 0
        except (OSError, TypeError, ValueError):  # unplugged while being listed
            self._ports, self._changed_ns = [], None
        return self._ports
