"""Works around faults in pyglet 2.1's drag and drop on X11.

It raises when a drag offers few formats or no file, and outside its own loop it never reads the dropped name.
"""

from ctypes import byref
from typing import Any


def mend_drops(window: Any) -> None:
    if not hasattr(window, "_xdnd_atoms"):
        return
    from pyglet.libs.x11 import xlib

    enter, drop, dispatch = window._event_drag_enter, window._event_drag_drop, window.dispatch_events

    def dispatch_events() -> None:
        event = xlib.XEvent()
        if xlib.XCheckTypedWindowEvent(window._x_display, window._window, xlib.SelectionNotify, byref(event)):
            window.dispatch_platform_event(event)
        dispatch()

    def drag_enter(event: Any) -> None:
        source, flags, *formats = event.xclient.data.l
        if flags & 1:  # more than three, in a property
            enter(event)
            return
        files = window._xdnd_atoms["text/uri-list"]
        window._xdnd_source, window._xdnd_version = source, flags >> 24
        window._xdnd_format = files if files in formats else None

    window.dispatch_events, window._event_drag_enter = dispatch_events, drag_enter
    window._event_drag_drop = lambda event: drop(event) if window._xdnd_format else None
