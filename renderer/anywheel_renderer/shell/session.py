"""What lasts while one scene follows another: the window, and the hooks that join every scene's loop."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a scene in a terminal has a session too, and loads no OpenGL
    from anywheel_renderer.shell.display import Display
    from anywheel_renderer.shell.loop_hook import LoopHook


class Session:
    def __init__(self) -> None:
        self.display: Display | None = None
        """Opened by the first scene that draws."""
        self.hooks: list[LoopHook] = []

    def close(self) -> None:
        if self.display:
            self.display.close()
            self.display = None
