"""How the hub treats each kind of source."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.keyboard import Keyboard
from anywheel_hub.sources.script import Script
from anywheel_hub.sources.source import Source
from anywheel_hub.sources.xr import Xr


@dataclass(frozen=True)
class Kind:
    forwarded: type[ForwardedSource] | None = None  # what reads its ZeroMQ samples, if it may send any
    guest: bool = False  # a visitor's own: it queues for a seat, and is called when it has one
    in_pin_cycle: Literal["always", "if_connected", "never"] = "always"

    def is_pinnable(self, is_connected: bool) -> bool:
        return self.in_pin_cycle == "always" or (self.in_pin_cycle == "if_connected" and is_connected)


# In the order that pinning steps through.
KIND_TABLE = {
    "keyboard": Kind(forwarded=Keyboard),
    "xr": Kind(forwarded=Xr),
    "microbit": Kind(),
    "phone": Kind(guest=True),
    "gamepad": Kind(),
    "script": Kind(forwarded=Script, in_pin_cycle="never"),
    "board": Kind(in_pin_cycle="if_connected"),
}


def is_guest(source: Source) -> bool:
    return KIND_TABLE[source.kind].guest


def next_pin(pinned: str | None, connected: Collection[str] = ()) -> str | None:
    """The kind after this one. None, for automatic, comes after the last."""
    cycle = [None, *(name for name, kind in KIND_TABLE.items() if kind.is_pinnable(name in connected)), None]
    return cycle[cycle.index(pinned) + 1] if pinned in cycle else None
