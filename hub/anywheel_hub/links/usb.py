"""Finds micro:bits, names them, and says why a port will not open."""

import errno
import getpass
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports_common import ListPortInfo

MICROBIT_USB_ID = (0x0D28, 0x0204)


@dataclass(frozen=True)
class Board:
    port: str
    identity: str  # the USB serial number, which survives a change of port; failing that, the port


def find_boards(given: Sequence[str], listed: Iterable[ListPortInfo]) -> list[Board]:
    """The ports that the user gave, and the listed ones that are micro:bits. Each device comes once."""
    boards = {
        _device(info.device): Board(info.device, info.serial_number or info.device)
        for info in listed
        if (info.vid, info.pid) == MICROBIT_USB_ID
    }
    for port in given:
        known = boards.get(_device(port))
        boards[_device(port)] = Board(port, known.identity if known else port)
    return list(boards.values())


def source_id_for(board: Board, in_use: Collection[str]) -> str:
    """Boards with equal serial numbers are told apart by a suffix."""
    source_id, number = f"microbit:{board.identity}", 1
    while source_id in in_use:
        number += 1
        source_id = f"microbit:{board.identity}#{number}"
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
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = ""
    return [
        Path(folder, "MICROBIT") for folder in ("/Volumes", "/media", f"/media/{user}", f"/run/media/{user}")
    ]


def has_drive(places: Iterable[Path]) -> bool:
    return any(os.access(place / "MICROBIT.HTM", os.F_OK) for place in places)


def _device(port: str) -> str:
    return port.upper().removeprefix("\\\\.\\") if sys.platform == "win32" else os.path.realpath(port)
