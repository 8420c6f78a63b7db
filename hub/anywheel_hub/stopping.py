"""Stops the hub's loop on a signal, or when the program that started it has gone."""

import asyncio
import contextlib

from anywheel_plumbing.stopping import on_stop, watch_parent


def stop_when_asked(loop: asyncio.AbstractEventLoop, watch_stdin: bool) -> None:
    def stop() -> None:
        with contextlib.suppress(RuntimeError):  # it has stopped already
            loop.call_soon_threadsafe(loop.stop)

    on_stop(stop)
    if watch_stdin:
        watch_parent(stop)
