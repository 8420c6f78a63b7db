"""Finds out whether VR can start here, and loads pyopenxr."""

import importlib
import importlib.util
import os
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from anywheel_renderer.phrases import say


class NoHeadset(Exception):
    """VR cannot start or go on. Its text is one line with the cause and the cure."""


def load_library() -> None:
    if sys.platform == "darwin":
        raise NoHeadset(say("vr.no_system"))
    if importlib.util.find_spec("xr") is None:
        raise NoHeadset(say("vr.no_library", command=f'"{sys.executable}" -m pip install pyopenxr'))
    if not _runtime_is_registered():  # asked first, because the import takes half a second
        raise NoHeadset(say("vr.no_runtime"))
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
    # This module serves API layers written in Python, which we do not use. On Windows it loads a DLL
    # that needs Visual Studio's debug runtime, and takes the whole package down with it.
    unused = ModuleType("xr.api_layer.raw_functions")
    vars(unused).update(insertXrApiLayer=None, xrNegotiateLoaderApiLayerInterface=None)
    sys.modules.setdefault(unused.__name__, unused)
    try:
        importlib.import_module("xr")
    except Exception as error:  # it loads native libraries, which fail in many ways
        raise NoHeadset(say("vr.broken_library", cause=error)) from None


def _runtime_is_registered() -> bool:
    """Looks where the OpenXR loader does."""
    if os.environ.get("XR_RUNTIME_JSON"):
        return True
    folders = [os.environ.get("XDG_CONFIG_HOME") or str(Path.home() / ".config"), "/etc", "/usr/local/etc"]
    folders += (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    if sys.platform == "win32":
        import winreg

        with (
            suppress(OSError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Khronos\OpenXR\1") as key,
        ):
            return bool(winreg.QueryValueEx(key, "ActiveRuntime")[0])
    with suppress(OSError):
        return any(any(Path(folder).glob("openxr/1/active_runtime*.json")) for folder in folders)
    return False
