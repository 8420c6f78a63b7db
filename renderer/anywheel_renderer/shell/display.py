"""Where frames go: the interface, and the offscreen kind."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import moderngl

from anywheel_protocol import UserError
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say

DEFAULT_SIZE = (1280, 720)
USUAL_REFRESH_HZ = 60.0


@dataclass(slots=True)
class Events:
    closed: bool = False
    commands: list[str] = field(default_factory=list)
    """The window's own keys: c, r, i, escape, f1 and f2; in a menu, also up, down and enter."""
    pressed: list[str] = field(default_factory=list)
    """Every key that went down, the window's own included."""
    scrolled: float = 0.0
    """Notches of the mouse's wheel, away from the user."""
    pointer: tuple[float, float] | None = None
    """Where the mouse has moved to, as shares of the width and height from the top left."""
    clicks: list[tuple[str, float, float]] = field(default_factory=list)
    """The button, left or right, and where."""
    dropped: Path | None = None
    held: list[tuple[str, ...]] | None = None
    """The other keys that were down after each change, in order. None where there is no keyboard."""


class Display(Protocol):
    context: moderngl.Context
    full_screen: bool

    @property
    def size(self) -> tuple[int, int]:
        """In pixels. A side is 0 while there is nothing to draw on."""

    @property
    def refresh_hz(self) -> float: ...

    def begin(self, title: str) -> None:
        """A scene takes it over, and is told of the keys that are already down."""

    def poll(self, *, in_menu: bool) -> Events: ...

    def present(self, target: Target, *, paced: bool) -> None:
        """Show a frame. Unless `paced`, do not wait for the monitor: a headset sets the pace."""

    def close(self) -> None: ...


def no_opengl(cause: object) -> UserError:
    cure = say.get(f"no_opengl.{sys.platform}", say("no_opengl.other"))
    return UserError(say("no_opengl.cause", cause=str(cause).strip() or type(cause).__name__, cure=cure))


class Offscreen:
    full_screen = False
    refresh_hz = USUAL_REFRESH_HZ

    def __init__(self, size: tuple[int, int] | None) -> None:
        self.size = size or DEFAULT_SIZE
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self.context = moderngl.create_context(330, standalone=True, **backend)  # type: ignore[arg-type]
        except Exception as error:  # glcontext raises the bare class
            raise no_opengl(error) from None

    def begin(self, title: str) -> None:
        return

    def poll(self, *, in_menu: bool) -> Events:
        return Events()

    def present(self, target: Target, *, paced: bool) -> None:
        self.context.finish()

    def close(self) -> None:
        self.context.release()
