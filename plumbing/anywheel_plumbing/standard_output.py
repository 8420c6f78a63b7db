"""`-` as the name of an output."""

import io
import os
import sys
from functools import cache
from pathlib import Path

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.phrases import say


def is_standard_output(path: Path | str) -> bool:
    return str(path) == "-"


def output_name(path: Path | str) -> str:
    """What messages call an output."""
    return say("output.standard") if is_standard_output(path) else str(path)


@cache
def reserve_standard_output() -> int:
    """Returns its descriptor. From now on, all that this process and its children print goes to stderr."""
    try:
        sys.stdout.flush()
        reserved = os.dup(1)
        os.dup2(2, 1)
    except (AttributeError, OSError):  # pythonw, a service, or `>&-`
        raise UserError(say("output.no_standard")) from None
    sys.stdout = sys.stderr
    return reserved


def open_standard_output() -> io.FileIO:
    """Unbuffered, and with no translation of line ends."""
    return io.FileIO(os.dup(reserve_standard_output()), "wb")


def refuse_terminal(path: Path | str, what: str) -> None:
    """Refuses to send an output that is not text to a terminal, which its bytes would garble."""
    if is_standard_output(path) and os.isatty(reserve_standard_output()):
        raise UserError(say("output.not_text", what=what))
