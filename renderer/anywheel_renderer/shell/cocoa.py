"""Works around faults of pyglet 2.1 on macOS, for a program that runs a loop of its own."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import pyglet

_TERMINATE_CANCEL = 0


def on_quit(close: Callable[[], object]) -> None:
    """Routes Cmd-Q, the Dock's Quit and pyglet's signal handlers to us. They would exit without saving."""
    cocoa = import_module("pyglet.app.cocoa")

    def applicationShouldTerminate_(delegate: object, application: object) -> int:
        close()
        return _TERMINATE_CANCEL

    cocoa._AppDelegate_Implementation._AppDelegate.method("Q@")(applicationShouldTerminate_)
    loop: Any = pyglet.app.platform_event_loop
    for delegate in (None, loop.appdelegate):  # the application notes a delegate's methods when it is set
        loop.NSApp.setDelegate_(delegate)


def loses_events() -> bool:
    """On an M1, `dispatch_events` begins to lose keys and clicks. pyglet knows, and picks another loop."""
    return type(pyglet.app.event_loop).__name__ == "CocoaAlternateEventLoop"


def run_one_turn() -> None:
    """Takes the waiting events through pyglet's own loop."""
    pyglet.clock.schedule_once(lambda _: pyglet.app.exit(), 0)
    pyglet.app.run(None)
