"""Ends a trial's simulator when its runner ends, however that happens."""

import os
import threading
from contextlib import suppress


def end_with_runner() -> None:
    """The runner holds the other end of stdin, and the system closes it even after a kill."""
    # On Windows, loading a library hangs while a thread reads the standard input itself.
    lifeline, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)

    def watch() -> None:
        with suppress(OSError):
            while os.read(lifeline, 1):
                pass
        os._exit(1)  # at once: a tidy end could write into the next attempt's folder

    threading.Thread(target=watch, name="tether", daemon=True).start()
