"""Runs macOS's run loop, through which it announces gamepads. Normally only a window would run it."""

import ctypes
from functools import cache

_LIBRARY = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"


@cache
def _core_foundation() -> ctypes.CDLL:
    library = ctypes.CDLL(_LIBRARY)
    library.CFRunLoopRunInMode.argtypes = (ctypes.c_void_p, ctypes.c_double, ctypes.c_bool)
    return library


def turn_run_loop() -> None:
    """One pass, which does not wait."""
    library = _core_foundation()
    library.CFRunLoopRunInMode(ctypes.c_void_p.in_dll(library, "kCFRunLoopDefaultMode"), 0.0, False)
