"""Mends pyglet 2.1's drag and drop on X11, which raises when a drag offers few formats, or no file."""

from typing import Any


def mend_drops(window: Any) -> None:
    if not hasattr(window, "_xdnd_atoms"):
        return
    enter, drop = window._event_drag_enter, window._event_drag_drop

    def drag_enter(event: Any) -> None:
        source, flags, *formats = event.xclient.data.l
        if flags & 1:  # more than three, in a property
            enter(event)
            return
        files = window._xdnd_atoms["text/uri-list"]
        window._xdnd_source, window._xdnd_version = source, flags >> 24
        window._xdnd_format = files if files in formats else None

    window._event_drag_enter = drag_enter
    window._event_drag_drop = lambda event: drop(event) if window._xdnd_format else None
