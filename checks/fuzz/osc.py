"""OSC datagrams, through to the controls that the source gives the hub."""

import math
from pathlib import Path

from anywheel_hub.osc.packets import write_bundles
from anywheel_hub.osc.senders import Senders
from anywheel_hub.sources.channels import is_channel_name
from checks.fuzz.mutation import BREAK, Dice, in_parts

WATCHED = ("anywheel_hub.osc", "pythonosc")
WORDS = ("#bundle\0", "/anywheel", "/seat/1", "/button", "/steer", "/action", ",ifsb", ",hdTFNI", "\0\0\0\0")

_VALUES = {
    "/anywheel/steer": -0.5,
    "/anywheel/seat/1/brake": 1,
    "/action": 1,
    "/xy": (0.5, 2.0),
    "/say": "hi",
}
_FIELDS = [bytes.fromhex(each) for each in ("00000000", "fffffffc", "7fffffff", "7f800000", "2c620000")]
_HOLD_S = 2


def seeds(folder: Path) -> list[bytes]:
    (bundle,) = write_bundles(_VALUES, "hub")
    unmarked = bundle.replace(b"/anywheel/hub", b"/anywheel/bus")
    return [unmarked, BREAK.join((b"/action\0,\0\0\0", bundle, unmarked))]


def mutate(data: bytes, dice: Dice) -> bytes:
    return in_parts(data, dice, _in_fields)


def _in_fields(datagram: bytes, dice: Dice) -> bytes:
    """Changes one field of four bytes, which keeps the rest readable."""
    if dice.random() < 0.3:
        return dice.mutate_bytes(datagram)
    at = dice.randrange(0, len(datagram) + 1, 4)
    return datagram[:at] + dice.choice(_FIELDS) + datagram[at + 4 :]


def run(data: bytes, folder: Path) -> None:
    senders = Senders(_HOLD_S)
    for datagram in data.split(BREAK):
        senders.take(datagram, "127.0.0.1", 0)
    for controls in senders.news(0):
        assert abs(controls.steer) <= 1 and 0 <= controls.throttle <= 1 and 0 <= controls.brake <= 1
        assert all(is_channel_name(name) and math.isfinite(it) for name, it in controls.channels.items())
    for controls in senders.news(_HOLD_S * 10**9):
        assert not (controls.steer or controls.throttle or controls.brake or controls.held)
