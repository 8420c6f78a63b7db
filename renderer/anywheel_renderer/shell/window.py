"""A desktop window and its keyboard."""

import sys
import time
from pathlib import Path
from typing import Any

import moderngl
import pyglet

from anywheel_protocol import UserError
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.shell import cocoa
from anywheel_renderer.shell.display import DEFAULT_SIZE, USUAL_REFRESH_HZ, Events, no_opengl
from anywheel_renderer.shell.x11_drops import mend_drops

pyglet.options.shadow_window = False
pyglet.options.debug_gl = False

_OWN_KEYS = ("c", "r", "i", "escape", "f1", "f2")
_MENU_KEYS = ("up", "down", "enter")
_SHORTEST_FRAME_S = 1 / 250  # for drivers that ignore vsync
# 3.3 is all that we use. But NVIDIA's drivers give just what is asked for, and SteamVR wants 4.3.
_GL_VERSIONS = ((4, 3), (3, 3))


class Window:
    def __init__(self, title: str, size: tuple[int, int] | None) -> None:
        try:
            screen = pyglet.display.get_display().get_default_screen()
        except Exception as error:  # each platform raises its own
            raise UserError(say("shell.no_display", error=error)) from None
        if size is None:
            width = min(
                max(DEFAULT_SIZE[0], screen.width * 2 // 3), screen.width * 15 // 16, screen.height * 3 // 2
            )
            size = (width, width * 9 // 16)
        try:
            self.native: pyglet.window.BaseWindow = _open_window(title, size)
            self.context = moderngl.create_context(330)
        except Exception as error:
            raise no_opengl(error) from None
        self._events = Events(held=[])
        self._down: dict[int, str] = {}
        self._hidden, self._paced = False, True
        self._in_menu = False
        self._presented_s = 0.0
        self.native.push_handlers(self)
        self._set_vsync()
        mend_drops(self.native)
        if sys.platform == "darwin":
            cocoa.on_quit(self.on_close)
        self._dispatch_events = cocoa.run_one_turn if cocoa.loses_events() else self.native.dispatch_events

    @property
    def size(self) -> tuple[int, int]:
        return (0, 0) if self._hidden else self.native.get_framebuffer_size()

    @property
    def refresh_hz(self) -> float:
        """Virtual displays have no mode, or give a rate of 0 or 1."""
        try:
            rate = float(self.native.screen.get_mode().rate or 0)
        except Exception:  # each platform raises its own
            return USUAL_REFRESH_HZ
        return rate if rate > 1 else USUAL_REFRESH_HZ

    @property
    def full_screen(self) -> bool:
        return self.native.fullscreen

    @full_screen.setter
    def full_screen(self, wanted: bool) -> None:
        self.native.set_fullscreen(wanted)
        self._set_vsync()

    def begin(self, title: str) -> None:
        self.native.set_caption(title)
        self._changed()

    def poll(self, *, in_menu: bool) -> Events:
        self._in_menu = in_menu
        self._dispatch_events()
        events, self._events = self._events, Events(held=[])
        return events

    def present(self, target: Target, *, paced: bool) -> None:
        if paced != self._paced:
            self._paced = paced
            self._set_vsync()
        gl = pyglet.gl
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, target.resolved.glo)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glBlitFramebuffer(0, 0, *target.size, 0, 0, *self.size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        self.native.flip()
        if paced:
            time.sleep(max(self._presented_s + _SHORTEST_FRAME_S - time.perf_counter(), 0))
        self._presented_s = time.perf_counter()

    def close(self) -> None:
        self.native.close()

    # pyglet calls the methods below by name. Returning True keeps it from closing the window itself.

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = _key_name(symbol)
        self._events.pressed.append(name)
        if name == "f11":
            self.full_screen = not self.full_screen
        elif name in _OWN_KEYS or (self._in_menu and name in _MENU_KEYS):
            self._in_menu |= name == "f2"
            self._events.commands.append(name)
        else:
            self._down[symbol] = name
            self._changed()
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if self._down.pop(symbol, None):
            self._changed()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._events.pointer = self._shares(x, y)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        side = {pyglet.window.mouse.LEFT: "left", pyglet.window.mouse.RIGHT: "right"}.get(button)
        if side:
            self._events.clicks.append((side, *self._shares(x, y)))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._events.scrolled += scroll_y - scroll_x

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self._events.dropped = Path(paths[0]) if paths else None

    def on_deactivate(self) -> None:
        self._down.clear()
        self._changed()

    def on_hide(self) -> None:
        self._hidden = True

    def on_show(self) -> None:
        self._hidden = False

    def on_close(self) -> bool:
        self._events.closed = True
        return True

    def _set_vsync(self) -> None:
        """On the context: on Windows, the window's own method turns it off except in full screen."""
        self.native.context.set_vsync(self._paced)  # type: ignore[attr-defined]

    def _shares(self, x: int, y: int) -> tuple[float, float]:
        width, height = self.native.get_size()
        return x / max(width, 1), 1 - y / max(height, 1)

    def _changed(self) -> None:
        assert self._events.held is not None
        self._events.held.append(tuple(self._down.values()))


def _open_window(title: str, size: tuple[int, int]) -> Any:
    for major, minor in _GL_VERSIONS:
        config = pyglet.gl.Config(
            major_version=major, minor_version=minor, double_buffer=True, forward_compatible=True
        )  # type: ignore[abstract]
        try:
            return pyglet.window.Window(*size, title, resizable=True, file_drops=True, config=config)
        except (pyglet.gl.ContextException, pyglet.window.NoSuchConfigException) as error:
            refusal = error
    raise refusal


def _key_name(symbol: int) -> str:
    name = pyglet.window.key.symbol_string(symbol).lower().lstrip("_")
    return "enter" if name in ("return", "num_enter") else name
