"""The name by which the hub knows this window's keyboard and headset."""

import secrets
import socket
import zlib
from contextlib import ExitStack, suppress

from filelock import FileLock, Timeout

from anywheel_plumbing.folders import cache_folder

_MOST_WINDOWS = 32


def claim_window_id() -> tuple[str, ExitStack]:
    """An id that no other open window has, and the claim on it, to be closed at the end.

    A restarted window gets its old id, and with it the seat that the hub kept. The system drops the
    lock however the process ends.
    """
    claim = ExitStack()
    folder = cache_folder() / "windows"
    machine = zlib.crc32(f"{socket.gethostname()} {folder}".encode(errors="replace"))
    with suppress(OSError, NotImplementedError):
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, _MOST_WINDOWS + 1):
            with suppress(Timeout):
                claim.enter_context(FileLock(folder / f"{number}.lock", timeout=0))
                return f"{machine:08x}-{number}", claim
    return secrets.token_hex(4), claim
