"""A KeyboardInterrupt that comes again if it is swallowed, as it can be while a library loads."""

import _thread
import sys
import threading
from types import FrameType

_AGAIN_AFTER_S = 0.005  # from a thread, since an exception that is raised in a finaliser is ignored too


class Interrupt(KeyboardInterrupt):
    """Also spares the exit status, which Python overrides once a plain one has passed through `exec`."""

    was_ignored = False

    def __del__(self) -> None:
        """No command handles one in the middle of an import, so one that ends there was swallowed."""
        if self.was_ignored or _is_importing(sys._getframe()):
            again = threading.Timer(_AGAIN_AFTER_S, _thread.interrupt_main)
            again.daemon = True
            again.start()


def repeat_ignored_interrupts() -> None:
    """Python would print and then drop one that is raised in a finaliser or a weak reference's callback."""
    report = sys.unraisablehook

    def hook(ignored: "sys.UnraisableHookArgs") -> None:
        if isinstance(ignored.exc_value, Interrupt):
            ignored.exc_value.was_ignored = True
        else:
            report(ignored)

    sys.unraisablehook = hook


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    return frame is not None
