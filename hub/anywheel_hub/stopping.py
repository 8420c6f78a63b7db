"""Stops the hub's loop on a signal, or when the program that started it has gone."""

import asyncio
import contextlib
import os
import signal
import threading


def stop_when_asked(loop: asyncio.AbstractEventLoop, watch_stdin: bool) -> None:
    def stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # it has stopped already
            loop.call_soon_threadsafe(loop.stop)

    def stop_at_end_of_stdin() -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                pass
        stop()

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if watch_stdin:
        threading.Thread(target=stop_at_end_of_stdin, name="stdin", daemon=True).start()
