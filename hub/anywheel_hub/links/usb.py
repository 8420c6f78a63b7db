"""Finds micro:bits and other boards, names them, and says why a port will not open."""

import errno
import getpass
import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Literal

from serial.tools.list_ports_common import ListPortInfo

from anywheel_plumbing.text import printable

MICROBIT_USB_ID = (0x0D28, 0x0204)

_SHORTEST_SERIAL_NUMBER = 6  # cheap USB chips have none, or all have the same, such as 0001


@dataclass(frozen=True)
class Board:
    port: str
    identity: str  # the USB serial number, which survives a change of port; failing that, the port
    make: Literal["microbit", "other", "unknown"] = "microbit"  # unknown if USB does not list it
    name: str = ""  # what another make calls itself
    is_given: bool = field(default=False, compare=False)


def find_boards(given: Sequence[str], listed: Iterable[ListPortInfo]) -> list[Board]:
    """The ports that the user gave, and the listed ones that are micro:bits. Each device comes once."""
    return [board for board in list_devices(given, listed) if board.is_given or board.make == "microbit"]


def list_devices(given: Sequence[str], listed: Iterable[ListPortInfo]) -> list[Board]:
    """The same, and every other USB serial device. Listing opens none."""
    boards = {_device(info.device): _described(info) for info in listed if info.vid is not None}
    for port in given:
        known = boards.get(_device(port), Board(port, port, "unknown"))
        boards[_device(port)] = replace(known, port=port, is_given=True)
    return list(boards.values())


def source_id_for(board: Board, in_use: Collection[str], kind: str = "microbit") -> str:
    """Boards with equal serial numbers are told apart by a suffix."""
    first = f"{kind}:{board.identity}"
    source_id, number = first, 1
    while source_id in in_use:
        number += 1
        source_id = f"{first}#{number}"
    return source_id


def explain(error: Exception) -> str:
    """The key of the phrase that gives the cure."""
    number = getattr(error, "errno", None)
    # On Windows pyserial keeps only the text of the cause, and a port in use is "access denied".
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return "serial.busy"
    if number in (errno.EACCES, errno.EPERM):
        return "serial.denied"
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return "serial.missing"
    return "serial.failed"


def drive_places() -> list[Path]:
    """Where this system would mount a MICROBIT drive."""
    if sys.platform == "win32":
        import ctypes

        kernel, removable = ctypes.windll.kernel32, 2
        kernel.SetThreadErrorMode(1, None)  # no "insert a disk" dialog for an empty card reader
        roots = [f"{letter}:\\" for letter in "DEFGHIJKLMNOPQRSTUVWXYZ"]
        return [Path(root) for root in roots if kernel.GetDriveTypeW(root) == removable]
    return _mount_points()


@cache
def _mount_points() -> list[Path]:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = ""
    return [
        Path(folder, "MICROBIT") for folder in ("/Volumes", "/media", f"/media/{user}", f"/run/media/{user}")
    ]


def has_drive(places: Iterable[Path]) -> bool:
    return any(os.access(place / "MICROBIT.HTM", os.F_OK) for place in places)


def _described(info: ListPortInfo) -> Board:
    if (info.vid, info.pid) == MICROBIT_USB_ID:
        return Board(info.device, info.serial_number or info.device)
    # With no number of its own it is known by its socket, lest a printer with the same chip pass for it.
    number = printable(info.serial_number or "", 64)
    which = f":{number}" if len(number) >= _SHORTEST_SERIAL_NUMBER else f"@{info.location or info.device}"
    # Windows gives only a description, which ends in the port. Linux gives the port's name for want of one.
    words = (info.product, info.description, info.manufacturer)
    name = next((it for it in words if it and it not in ("n/a", info.name)), "")
    name = printable(re.sub(r" *\(.*\)$", "", name), 32)
    return Board(info.device, f"{info.vid:04X}:{info.pid or 0:04X}{which}", "other", name)


def _device(port: str) -> str:
    return port.upper().removeprefix("\\\\.\\") if sys.platform == "win32" else os.path.realpath(port)
