"""The OpenXR calls of every frame. pyopenxr's own make new structures and an exception for each answer."""

import ctypes
from collections.abc import Callable
from typing import Any

import xr
from xr import raw_functions


def _direct(raw: Any) -> Callable[..., int]:
    """It takes the arguments of the C function, raises what pyopenxr would, and returns the result's code."""
    function = ctypes.CFUNCTYPE(ctypes.c_int, *raw.argtypes)(ctypes.cast(raw, ctypes.c_void_p).value or 0)

    def call(*args: object) -> int:
        code: int = function(*args)
        if code not in _USUAL and (result := xr.check_result(xr.Result(code))).is_exception():
            raise result
        return code

    return call


NO_EVENT = int(xr.Result.EVENT_UNAVAILABLE)
_USUAL = (0, NO_EVENT)

poll_event = _direct(raw_functions.xrPollEvent)
wait_frame = _direct(raw_functions.xrWaitFrame)
begin_frame = _direct(raw_functions.xrBeginFrame)
locate_views = _direct(raw_functions.xrLocateViews)
locate_space = _direct(raw_functions.xrLocateSpace)
sync_actions = _direct(raw_functions.xrSyncActions)
get_float = _direct(raw_functions.xrGetActionStateFloat)
get_vector = _direct(raw_functions.xrGetActionStateVector2f)
get_boolean = _direct(raw_functions.xrGetActionStateBoolean)
acquire_image = _direct(raw_functions.xrAcquireSwapchainImage)
wait_image = _direct(raw_functions.xrWaitSwapchainImage)
release_image = _direct(raw_functions.xrReleaseSwapchainImage)
