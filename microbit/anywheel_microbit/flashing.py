"""Copies a hex to a board, and learns what the board made of it.

The USB chip programs the board as the file arrives. It then takes the drive away, and brings it back without
the file, and with a FAIL.TXT if it failed. Until then, any FAIL.TXT is about an earlier try.
"""

import os
import time
from collections.abc import Callable

from anywheel_microbit.drives import UsbDrive, read_file
from anywheel_microbit.errors import MicrobitError

FILE_NAME = "anywheel.hex"

_LOOK_EVERY_S = 0.1
_CAUSES = {
    "fail_transfer": ("timed out", "during the transfer", "out of order", "file size"),
    "fail_format": ("hex file", "file format"),
}


def flash(drive: UsbDrive, content: bytes, look: Callable[[], list[UsbDrive]], patience_s: float) -> bool:
    """False if the drive did not come back in time. `look` lists the drives that are there now."""
    others = {each.path for each in look()} - {drive.path}
    earlier_failure = read_file(drive.path, "FAIL.TXT")
    try:
        with (drive.path / FILE_NAME).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or Linux would keep it in its cache for half a minute
    except OSError as error:
        if read_file(drive.path, "DETAILS.TXT") is not None and (
            read_file(drive.path, "FAIL.TXT") == earlier_failure
        ):
            raise MicrobitError("copy", drive=drive.path, reason=error.strerror or error) from None
        # Otherwise the board has taken the drive away already, and will say how it went.
    deadline = time.monotonic() + patience_s
    while time.monotonic() < deadline:
        for again in look():  # it can come back under another name
            if again.unique_id == drive.unique_id and again.path not in others:
                is_taken = read_file(again.path, FILE_NAME) is None
                failure = read_file(again.path, "FAIL.TXT")
                if failure is not None and (is_taken or failure != earlier_failure):
                    raise explain(failure)
                if is_taken and read_file(again.path, "DETAILS.TXT") is not None:  # not just gone again
                    return True
        time.sleep(_LOOK_EVERY_S)
    return False


def explain(failure: str) -> MicrobitError:
    """FAIL.TXT holds `error: ...` and `type: ...`, or on older boards only the sentence."""
    lines = [line.strip() for line in failure.splitlines() if line.strip()]
    said = lines[0].removeprefix("error:").strip() if lines else "?"
    causes = (key for key, signs in _CAUSES.items() if any(sign in said.lower() for sign in signs))
    return MicrobitError(next(causes, "fail_other"), said=said)
