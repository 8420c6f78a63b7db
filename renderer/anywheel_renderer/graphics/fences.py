"""Keeps Mesa's software GL, llvmpipe, from corrupting the heap.

Its threads mark the end of each pass on a fence, under that fence's lock. The thread that draws reads the
mark without the lock, and frees the fence. If the system pauses a marking thread before it unlocks, it then
writes to freed memory, which on a busy core can end an open day within minutes. A GL sync object keeps the
newest pass's fence alive, so one is made after each pass, and deleted many frames later. Passes that the
driver begins by itself, such as the levels of a texture's mipmaps, are not covered.
"""

import ctypes
from collections import deque

import moderngl

_SYNC_GPU_COMMANDS_COMPLETE = 0x9117
_KEPT = 256


class Fences:
    def __init__(self, context: moderngl.Context) -> None:
        self.needed = "llvmpipe" in context.info["GL_RENDERER"]
        self._syncs: deque[int] = deque()
        if self.needed:
            address = context.mglo._context.load_opengl_function  # moderngl has no sync objects
            pointer, number = ctypes.c_void_p, ctypes.c_uint
            self._make = ctypes.CFUNCTYPE(pointer, number, number)(address("glFenceSync"))
            self._delete = ctypes.CFUNCTYPE(None, pointer)(address("glDeleteSync"))

    def end_pass(self) -> None:
        """Call it between any two passes: a change of framebuffer, a copy or a mipmap level begins one."""
        if self.needed:
            self._syncs.append(self._make(_SYNC_GPU_COMMANDS_COMPLETE, 0))
            if len(self._syncs) > _KEPT:
                self._delete(self._syncs.popleft())
