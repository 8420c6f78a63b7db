"""The images that one eye's pictures reach the runtime in, and the binding of the window's GL context."""

import sys
from ctypes import byref, c_uint32, cast
from importlib import import_module
from typing import Any

import xr
from pyglet import gl

from anywheel_renderer.graphics.gpu import Gpu, Stopwatch
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.xr import direct
from anywheel_renderer.shell.xr.library import NoHeadset


def graphics_binding() -> Any:
    """For the GL context that is current. pyglet's and pyopenxr's pointer types differ, hence the casts."""
    context: Any = gl.current_context
    if sys.platform == "win32":
        from pyglet.gl import wgl

        kind, handles = (
            xr.GraphicsBindingOpenGLWin32KHR,
            {"h_dc": wgl.wglGetCurrentDC(), "h_glrc": wgl.wglGetCurrentContext()},
        )
        numbers = {}
    else:
        glx = import_module("pyglet.gl.glx")

        kind = xr.GraphicsBindingOpenGLXlibKHR
        handles = {
            "x_display": context.x_display,
            "glx_fbconfig": context.config.fbconfig,
            "glx_context": glx.glXGetCurrentContext(),
        }
        numbers = {
            "visualid": context.config.get_visual_info().visualid,
            "glx_drawable": glx.glXGetCurrentDrawable(),
        }
    types = dict(kind._fields_)
    return kind(**numbers, **{name: cast(handle, types[name]) for name, handle in handles.items()})


class Swapchain:
    def __init__(self, session: Any, size: tuple[int, int], *, software: bool) -> None:
        # Our pixels are already sRGB. They are copied unconverted into an image that is declared as such.
        if gl.GL_SRGB8_ALPHA8 not in xr.enumerate_swapchain_formats(session):
            raise NoHeadset(say("vr.no_opengl"))
        usage = xr.SwapchainUsageFlags
        self.handle = xr.create_swapchain(
            session,
            xr.SwapchainCreateInfo(
                usage_flags=usage.COLOR_ATTACHMENT_BIT | usage.SAMPLED_BIT | usage.TRANSFER_DST_BIT,
                format=gl.GL_SRGB8_ALPHA8,
                sample_count=1,
                width=size[0],
                height=size[1],
                face_count=1,
                array_size=1,
                mip_count=1,
            ),
        )
        self._textures = [
            image.image for image in xr.enumerate_swapchain_images(self.handle, xr.SwapchainImageOpenGLKHR)
        ]
        self._software = software
        self._framebuffer = gl.GLuint()
        gl.glGenFramebuffers(1, byref(self._framebuffer))
        self._acquire, self._release = xr.SwapchainImageAcquireInfo(), xr.SwapchainImageReleaseInfo()
        self._wait = xr.SwapchainImageWaitInfo(timeout=xr.INFINITE_DURATION)

    def show(self, target: Target, gpu: Gpu, in_xr: Stopwatch) -> None:
        with gpu.errors.not_ours(), in_xr:
            direct.acquire_image(self.handle, self._acquire, index := c_uint32())
            texture = self._textures[index.value]
            direct.wait_image(self.handle, self._wait)
        with gpu.in_gl:
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, target.resolved.glo)
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer)
            gl.glFramebufferTexture2D(
                gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0
            )
            gl.glDisable(gl.GL_FRAMEBUFFER_SRGB)
            gl.glDisable(gl.GL_SCISSOR_TEST)
            gl.glBlitFramebuffer(
                0, 0, *target.size, 0, 0, *target.size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST
            )
            gl.glFramebufferTexture2D(gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, 0, 0)
            if self._software:  # it has no fences to share with the compositor
                gl.glFinish()
        with gpu.errors.not_ours(), in_xr:
            direct.release_image(self.handle, self._release)

    def close(self) -> None:
        gl.glDeleteFramebuffers(1, byref(self._framebuffer))
