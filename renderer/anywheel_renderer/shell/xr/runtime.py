"""Reaches the OpenXR runtime and its headset, and puts its errors into words."""

import ctypes
import sys
from contextlib import ExitStack, suppress
from typing import Any

import xr

from anywheel_renderer.phrases import say
from anywheel_renderer.shell.xr.library import NoHeadset

_OPENGL = "XR_KHR_opengl_enable"
_kept: list[tuple[Any, set[str]]] = []  # an instance that may not be destroyed, with its extensions


class Explained:
    """Turns the runtime's errors in a `with` block into one line."""

    def __init__(self, otherwise: str) -> None:
        self._otherwise = otherwise

    def __enter__(self) -> None:
        return

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if isinstance(error, xr.RuntimeUnavailableError):
            raise NoHeadset(say("vr.no_runtime")) from None
        if isinstance(error, xr.FormFactorUnavailableError):
            raise NoHeadset(say("vr.no_headset")) from None
        if isinstance(error, xr.XrException):
            raise NoHeadset(say(self._otherwise, cause=type(error).__name__)) from None


def destroy(destructor: Any, handle: Any) -> None:
    with suppress(xr.XrException):  # the runtime may be gone
        destructor(handle)


def destroy_later(stack: ExitStack, destructor: Any, *handles: Any) -> None:
    """Children need it too. OpenXR's validation layer remembers them, and refuses a handle that is reused."""
    for handle in handles:
        stack.callback(destroy, destructor, handle)


def connect(stack: ExitStack, optional: set[str]) -> tuple[Any, Any, set[str]]:
    """The instance, which the stack destroys; the headset's system; and the extensions that are on."""
    instance, extensions = _kept[0] if _kept else _create_instance(stack, optional)
    return instance, xr.get_system(instance, xr.SystemGetInfo(xr.FormFactor.HEAD_MOUNTED_DISPLAY)), extensions


def _create_instance(stack: ExitStack, optional: set[str]) -> tuple[Any, set[str]]:
    offered = {found.extension_name.decode() for found in xr.enumerate_instance_extension_properties()}
    if _OPENGL not in offered:
        raise NoHeadset(say("vr.no_opengl"))
    about = xr.ApplicationInfo(application_name="Anywheel", api_version=xr.Version(1, 0, 34))
    extensions = offered & {_OPENGL, *optional}
    instance = xr.create_instance(
        xr.InstanceCreateInfo(application_info=about, enabled_extension_names=sorted(extensions))
    )
    if sys.platform == "linux" and xr.get_instance_properties(instance).runtime_name.startswith(b"SteamVR"):
        # Its library hangs as it is unloaded, by xrDestroyInstance or at exit (SteamVR-for-Linux 422). So the
        # instance stays, and once Python has finished, the process ends without the C library's clean-up.
        _kept.append((instance, extensions))
        libc = ctypes.CDLL(None)
        libc.on_exit(libc["_exit"], None)
    else:
        destroy_later(stack, xr.destroy_instance, instance)
    return instance, extensions


def describe_runtime() -> str:
    """The names of the headset and the runtime."""
    with ExitStack() as stack, Explained("vr.not_started"):
        instance, system, _ = connect(stack, set())
        names = (
            xr.get_system_properties(instance, system).system_name,
            xr.get_instance_properties(instance).runtime_name,
        )
        return ", ".join(name.decode(errors="replace") for name in names)
