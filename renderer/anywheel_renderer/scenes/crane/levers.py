"""Turns a seat's two axes, and the keyboard's own keys, into a lever for each movement."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from anywheel_protocol import SeatState


class Levers(NamedTuple):
    """The position of each lever, from -1 to 1. Positive is right, forward, outward or up."""

    turn: float = 0.0
    drive: float = 0.0
    slew: float = 0.0
    trolley: float = 0.0
    rope: float = 0.0
    camera_turn: float = 0.0
    camera_forward: float = 0.0
    camera_rise: float = 0.0


MODES = (("turn", "drive"), ("slew", "trolley"), ("slew", "rope"))
"""What the sideways and the forward axis move."""

KEYS = {
    "turn": ("z", "x"),
    "drive": ("v", "f"),
    "slew": ("q", "e"),
    "trolley": ("g", "t"),
    "rope": ("h", "y"),
    "camera_turn": ("j", "l"),
    "camera_forward": ("k", "o"),
    "camera_rise": ("n", "u"),
}
"""For each lever, the negative key and the positive one."""


def read_levers(seat: SeatState, mode: int, bindings: Mapping[str, Sequence[str]]) -> Levers:
    """A key that the hub's settings bind to a button does only that."""
    if seat.status != "live":
        return Levers()
    held = set(seat.raw.get("keys", ())).difference(*bindings.values())
    values = {lever: float((more in held) - (less in held)) for lever, (less, more) in KEYS.items()}
    for lever, axis in zip(MODES[mode], (seat.steer, seat.throttle - seat.brake), strict=True):
        values[lever] = min(max(values[lever] + axis, -1.0), 1.0)
    return Levers(**values)
