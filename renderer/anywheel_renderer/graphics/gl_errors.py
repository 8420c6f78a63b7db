"""Makes OpenGL's errors fatal. It is off unless asked for, because asking stalls a threaded driver."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import moderngl

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

_NONE = "GL_NO_ERROR"
_UNCHECKED = nullcontext()
_MOST_FLAGS = 8  # a driver keeps at most one of each kind, and a lost context reports for ever


class GlErrors:
    def __init__(self, context: moderngl.Context, *, fatal: bool) -> None:
        self._context, self._fatal = context, fatal

    def check(self) -> None:
        if self._fatal and (error := self._context.error) != _NONE:
            raise UserError(say("shell.gl_error", error=error, renderer=self._context.info["GL_RENDERER"]))

    def not_ours(self) -> AbstractContextManager[None]:
        """Ignores the block's errors. A VR runtime shares our context, and SteamVR leaves errors there."""
        return self._forgiving() if self._fatal else _UNCHECKED

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        self.check()
        try:
            yield
        finally:
            for _ in range(_MOST_FLAGS):
                if self._context.error == _NONE:
                    break
