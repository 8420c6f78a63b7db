"""Keeps Mesa's software GL, llvmpipe, from corrupting the heap.

Its threads mark the end of each pass on a fence, under that fence's lock. The thread that draws reads the
mark without the lock, and frees the fence. If the system pauses a marking thread before it unlocks, it then
writes to freed memory, which on a busy core can end an open day within minutes. A GL sync object keeps the
newest pass's fence alive, so one is made after each pass, and deleted many frames later. The driver
still ends passes by itself at a new texture's first use and, above `low`, when it reads the shadow map.
"""

import ctypes
from collections import deque
from collections.abc import Callable
from typing import Any

import moderngl

_SYNC_GPU_COMMANDS_COMPLETE = 0x9117
_TEXTURE_2D, _TEXTURE_BASE_LEVEL = 0x0DE1, 0x813C
_KEPT = 256


def is_llvmpipe(context: moderngl.Context) -> bool:
    return "llvmpipe" in context.info["GL_RENDERER"]


def gl_function(context: moderngl.Context, name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """One that moderngl does not offer, with its ctypes types."""
    return ctypes.CFUNCTYPE(result, *arguments)(context.mglo._context.load_opengl_function(name))


class Fences:
    def __init__(self, context: moderngl.Context) -> None:
        self._needed = is_llvmpipe(context)
        self._syncs: deque[int] = deque()
        if self._needed:
            pointer, number = ctypes.c_void_p, ctypes.c_uint
            self._make = gl_function(context, "glFenceSync", pointer, number, number)
            self._delete = gl_function(context, "glDeleteSync", None, pointer)
            self._set = gl_function(context, "glTexParameteri", None, number, number, number)

    def end_pass(self) -> None:
        """Call it before a change of framebuffer, a copy, an upload, or reading what was just drawn."""
        if self._needed:
            self._syncs.append(self._make(_SYNC_GPU_COMMANDS_COMPLETE, 0))
            if len(self._syncs) > _KEPT:
                self._delete(self._syncs.popleft())

    def build_mipmaps(self, texture: moderngl.Texture, levels: int) -> None:
        """Each level is a pass."""
        levels = min(levels, max(texture.size).bit_length() - 1)  # the last is one texel
        if not self._needed:
            texture.build_mipmaps(max_level=levels)
            return
        for level in range(levels):
            self.end_pass()
            texture.build_mipmaps(level, level + 1)
        self.end_pass()
        self._set(_TEXTURE_2D, _TEXTURE_BASE_LEVEL, 0)  # moderngl has left the texture bound
