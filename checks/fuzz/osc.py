"""OSC datagrams, through to the controls that the source gives the hub."""

import math
from pathlib import Path

from anywheel_hub.osc.packets import write_bundles
from anywheel_hub.osc.senders import Senders
from anywheel_hub.sources.channels import is_channel_name
from checks.fuzz.mutation import BREAK, Dice, in_parts, in_text

WATCHED = ("anywheel_hub.osc", "pythonosc")
WORDS = ("#bundle\0", "/anywheel", "/seat/1", "/button", "/steer", "/action", ",ifsb", ",hdTFNI", "\0\0\0\0")

_VALUES = {
    "/anywheel/steer": -0.5,
    "/anywheel/seat/1/brake": 1,
    "/action": 1,
    "/xy": (0.5, 2.0),
    "/say": "hi",
}
_HOLD_S = 2


def seeds(folder: Path) -> list[bytes]:
    (bundle,) = write_bundles(_VALUES, "hub")
    unmarked = bundle.replace(b"/anywheel/hub", b"/anywheel/bus")
    return [unmarked, BREAK.join((b"/action\0,\0\0\0", bundle, unmarked))]


def mutate(data: bytes, dice: Dice) -> bytes:
    return in_parts(data, dice, in_text)


def run(data: bytes, folder: Path) -> None:
    senders = Senders(_HOLD_S)
    for datagram in data.split(BREAK):
        senders.take(datagram, "127.0.0.1", 0)
    for controls in senders.news(0):
        assert abs(controls.steer) <= 1 and 0 <= controls.throttle <= 1 and 0 <= controls.brake <= 1
        assert all(is_channel_name(name) and math.isfinite(it) for name, it in controls.channels.items())
    for controls in senders.news(_HOLD_S * 10**9):
        assert not (controls.steer or controls.throttle or controls.brake or controls.held)
