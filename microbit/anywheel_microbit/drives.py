"""Finds a board's USB drive, by the files that its USB chip (DAPLink) keeps there."""

import contextlib
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from anywheel_microbit.errors import MicrobitError

_LABELS = ("MICROBIT", "MAINTENANCE")
_UNIQUE_ID = re.compile(r"^Unique ID:\s*(\w+)", re.MULTILINE)
_BOOTLOADER = re.compile(r"^Daplink Mode:\s*Bootloader", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class UsbDrive:
    """The drive as which a plugged-in micro:bit appears."""

    path: Path
    unique_id: str  # also the USB serial number of its port; empty on the oldest boards
    maintenance: bool  # a file copied now would replace the USB chip's own program


def read_file(folder: Path, name: str) -> str | None:
    """Some systems show a FAT drive's names in lower case."""
    for spelling in (name, name.lower()):
        with contextlib.suppress(OSError), (folder / spelling).open("rb") as file:
            return file.read(4096).decode("utf-8-sig", "replace")
    return None


def drive_at(path: Path) -> UsbDrive | None:
    details = read_file(path, "DETAILS.TXT")
    maintenance = path.name.upper().startswith("MAINTENANCE") or bool(_BOOTLOADER.search(details or ""))
    is_labelled = path.name.upper().startswith(_LABELS) and details is not None
    if not (is_labelled or maintenance or read_file(path, "MICROBIT.HTM") is not None):
        return None
    unique_id = _UNIQUE_ID.search(details or "")
    return UsbDrive(path, unique_id[1].lower() if unique_id else "", maintenance)


def drives_in(places: Iterable[Path]) -> list[UsbDrive]:
    return [drive for place in places if (drive := drive_at(place))]


def places_under(folder: Path) -> list[Path]:
    """A second board is MICROBIT1 on Linux and "MICROBIT 1" on macOS."""
    try:
        return sorted(path for path in folder.iterdir() if path.name.upper().startswith(_LABELS))
    except OSError:
        return []


def system_places() -> list[Path]:
    """Where this system has mounted something that may be a board."""
    if sys.platform == "win32":
        import ctypes

        kernel, removable = ctypes.windll.kernel32, 2
        kernel.SetThreadErrorMode(1, None)  # no "insert a disk" dialog for an empty card reader
        roots = [f"{letter}:\\" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
        return [Path(root) for root in roots if kernel.GetDriveTypeW(root) == removable]
    try:
        return fat_mounts(Path("/proc/mounts").read_text("utf-8", "replace")) + places_under(
            Path("/mnt/chromeos/removable")
        )
    except OSError:
        return places_under(Path("/Volumes"))


def fat_mounts(table: str) -> list[Path]:
    """From Linux's table of mounts, which writes a space in a name as an octal escape."""
    rows = (line.split() for line in table.splitlines())
    names = (row[1] for row in rows if len(row) > 2 and row[2] in ("vfat", "msdos"))
    return [Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), name)) for name in names]


def choose_drive(drives: list[UsbDrive]) -> UsbDrive:
    """The drive of the only board. It refuses to choose among several, since flashing wipes a program."""
    ready = [drive for drive in drives if not drive.maintenance]
    if len(ready) > 1:
        raise MicrobitError(
            "several", drives=", ".join(str(each.path) for each in ready), first=ready[0].path
        )
    if not ready:
        raise MicrobitError("maintenance" if drives else "none")
    return ready[0]
