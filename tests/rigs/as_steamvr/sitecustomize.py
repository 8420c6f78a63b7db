"""On PYTHONPATH, this gives Monado the faults that are reported of SteamVR on Linux."""

import ctypes
import importlib
import os
import threading

del os.environ["PYTHONPATH"]  # importing xr starts another Python
xr = importlib.import_module("xr")

_properties, _needs, _end_frame = (
    xr.get_instance_properties,
    xr.get_opengl_graphics_requirements_khr,
    xr.end_frame,
)


def get_instance_properties(instance):
    properties = _properties(instance)
    properties.runtime_name = b"SteamVR/OpenXR"
    return properties


def get_opengl_graphics_requirements_khr(instance, system):
    needs = _needs(instance, system)
    needs.min_api_version_supported = xr.Version(4, 3, 0)
    return needs


def end_frame(*arguments):
    _end_frame(*arguments)
    ctypes.CDLL("libGL.so.1").glEnable(0xDEAD)


for replacement in (get_instance_properties, get_opengl_graphics_requirements_khr, end_frame):
    setattr(xr, replacement.__name__, replacement)
xr.destroy_instance = lambda _: threading.Event().wait()
_libc = ctypes.CDLL(None)
_libc.on_exit(_libc.pause, None)
