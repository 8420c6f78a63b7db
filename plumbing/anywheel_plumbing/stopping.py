"""The ways in which a process is asked to stop: Ctrl+C, a signal, a closed terminal, or its parent's end."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_CTRL_CLOSE_EVENT = 2  # logging off and shutting down have higher numbers


def on_stop(stop: Callable[[], object], *more_signals: str) -> ExitStack:
    """From now on, each request to stop calls `stop` on the main thread. Closing the result undoes that."""
    undo = ExitStack()
    for name in (*_SIGNALS, *more_signals):
        number = getattr(signal, name, None)
        if number is None or (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            continue  # `nohup` has asked us to outlive the terminal
        undo.callback(signal.signal, number, signal.signal(number, lambda *_: stop()))
    return undo


def watch_parent(gone: Callable[[], object]) -> None:
    """Calls `gone`, on a thread, when stdin closes. The system closes it even if the parent is killed."""
    # On Windows, loading a library or starting a child hangs while a thread reads the standard input itself.
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)

    def watch() -> None:
        with suppress(OSError):
            while os.read(pipe, 4096):
                pass
        gone()

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


if sys.platform == "win32":
    import ctypes

    @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
    def _on_console_event(event: int) -> int:
        """Windows ends the process when this returns from a closed console, or after five seconds."""
        if event >= _CTRL_CLOSE_EVENT:
            _thread.interrupt_main()
            threading.Event().wait()
        return 0


def outlast_console() -> None:
    """On Windows, makes closing the console window act as Ctrl+C, with time to save the files."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_on_console_event, True)
