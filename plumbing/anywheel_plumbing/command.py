"""Sets up every command: its console's encoding, a user's mistake as one message, and requests to stop."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.interrupt import Interrupt, repeat_ignored_interrupts
from anywheel_plumbing.stopping import on_stop, outlast_console


@contextmanager
def as_command(name: str) -> Iterator[None]:
    """Every request to stop raises KeyboardInterrupt, unless a loop inside has asked to hear of them."""
    interrupted = False

    def interrupt() -> None:
        nonlocal interrupted
        interrupted = True
        raise Interrupt

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    outlast_console()
    repeat_ignored_interrupts()
    on_stop(interrupt)
    try:
        yield
    except Exception as error:
        if interrupted:  # a compiled library that is cut short as it loads reports some other error
            raise KeyboardInterrupt from None
        if not isinstance(error, UserError):
            raise
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(2)
