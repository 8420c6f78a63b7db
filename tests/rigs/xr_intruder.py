"""Another VR program, which takes the headset until it is killed. With `--invalid` it makes one bad call."""

import contextlib
import ctypes
import sys
import time

import pyglet
import xr
from pyglet.gl import glx


def graphics_binding(window):
    binding = xr.GraphicsBindingOpenGLXlibKHR()
    binding.x_display = ctypes.cast(window.context.x_display, type(binding.x_display))
    binding.glx_fbconfig = ctypes.cast(window.config.fbconfig, type(binding.glx_fbconfig))
    binding.glx_context = ctypes.cast(glx.glXGetCurrentContext(), type(binding.glx_context))
    binding.glx_drawable = glx.glXGetCurrentDrawable()
    return binding


def main():
    instance = xr.create_instance(xr.InstanceCreateInfo(enabled_extension_names=["XR_KHR_opengl_enable"]))
    if "--invalid" in sys.argv:
        with contextlib.suppress(xr.ValidationFailureError):
            xr.get_system(instance, xr.SystemGetInfo(type=xr.StructureType.VIEW))
        xr.destroy_instance(instance)
        return
    system = xr.get_system(instance, xr.SystemGetInfo())
    xr.get_opengl_graphics_requirements_khr(instance, system)
    window = pyglet.window.Window(16, 16, visible=False)
    binding = graphics_binding(window)
    session = xr.create_session(instance, xr.SessionCreateInfo(system_id=system, next=binding))
    xr.begin_session(session, xr.SessionBeginInfo(xr.ViewConfigurationType.PRIMARY_STEREO))
    while True:
        shown_at = xr.wait_frame(session).predicted_display_time
        xr.begin_frame(session)
        xr.end_frame(session, xr.FrameEndInfo(shown_at, xr.EnvironmentBlendMode.OPAQUE))
        time.sleep(0.1)


if __name__ == "__main__":
    main()
