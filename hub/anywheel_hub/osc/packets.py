"""OSC datagrams, written and read with python-osc's types.

Its own reader of bundles is not used, because an element of negative size makes it loop for ever.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pythonosc.parsing import osc_types

from anywheel_hub.osc.addresses import HUB, Value

MAX_BYTES = 4096
MAX_DEPTH = 4  # of bundles within bundles
MAX_MESSAGES = 64  # in a datagram
MAX_ARGUMENTS = 16

SENT_BYTES = 1400  # so that no datagram is cut up on its way

Message = tuple[str, list[float]]  # an address, and those of its arguments that are numbers

_BUNDLE = b"#bundle\0"
_BUNDLE_START = _BUNDLE + osc_types.write_date(osc_types.IMMEDIATELY)
_LARGEST_FLOAT = 3.4e38
_NUMBERS: dict[str, Callable[[bytes, int], tuple[Any, int]]] = {
    "i": osc_types.get_int,
    "h": osc_types.get_int64,
    "f": osc_types.get_float,
    "d": osc_types.get_double,
    "T": lambda _, at: (1, at),
    "F": lambda _, at: (0, at),
}
_SKIPPED_BYTES = {"N": 0, "I": 0, "[": 0, "]": 0, "c": 4, "r": 4, "m": 4, "t": 8}


class BadPacket(Exception):
    """Not OSC, or past a limit."""


def write_bundles(values: Mapping[str, Value], hub: str) -> Iterator[bytes]:
    bundle = start = _BUNDLE_START + _element(HUB, hub)
    for address, value in values.items():
        element = _element(address, value)
        if len(bundle) + len(element) > SENT_BYTES:
            yield bundle
            bundle = start
        bundle += element
    if values:
        yield bundle


def _element(address: str, value: Value) -> bytes:
    tags, data = zip(*map(_argument, value if isinstance(value, tuple) else (value,)), strict=True)
    message = b"".join((osc_types.write_string(address), osc_types.write_string(f",{''.join(tags)}"), *data))
    return osc_types.write_int(len(message)) + message


def _argument(value: float | str) -> tuple[str, bytes]:
    if isinstance(value, str):
        return "s", osc_types.write_string(value.replace("\0", ""))
    if isinstance(value, int):
        return "i", osc_types.write_int(min(value, 2**31 - 1))
    return "f", osc_types.write_float(max(-_LARGEST_FLOAT, min(_LARGEST_FLOAT, value)))


def read_packet(datagram: bytes) -> list[Message]:
    """Its messages in order. Time tags are ignored."""
    if len(datagram) > MAX_BYTES:
        raise BadPacket
    messages = []
    try:
        for data in _elements(datagram, MAX_DEPTH):
            messages.append(_read_message(data))
            if len(messages) > MAX_MESSAGES:
                raise BadPacket
    except (osc_types.ParseError, UnicodeDecodeError):
        raise BadPacket from None
    return messages


def _elements(data: bytes, depth_left: int) -> Iterator[bytes]:
    if not data.startswith(_BUNDLE):
        yield data
        return
    at = len(_BUNDLE_START)
    if depth_left == 0 or len(data) < at:
        raise BadPacket
    while at < len(data):
        size, at = osc_types.get_int(data, at)
        if not 0 < size <= len(data) - at:
            raise BadPacket
        yield from _elements(data[at : at + size], depth_left - 1)
        at += size


def _read_message(data: bytes) -> Message:
    if not data.startswith(b"/") or len(data) % 4:
        raise BadPacket
    address, at = osc_types.get_string(data, 0)
    tags, at = osc_types.get_string(data, at) if at < len(data) else (",", at)
    if not tags.startswith(",") or len(tags) - 1 > MAX_ARGUMENTS:
        raise BadPacket
    numbers = []
    for tag in tags[1:]:
        if tag in _NUMBERS:
            number, at = _NUMBERS[tag](data, at)
            numbers.append(float(number))
        elif tag in "sS":
            at = osc_types.get_string(data, at)[1]
        elif tag == "b":
            size, at = osc_types.get_int(data, at)
            at += size + -size % 4 if size >= 0 else len(data)
        else:
            at += _SKIPPED_BYTES.get(tag, len(data))
    if at > len(data) or not all(map(math.isfinite, numbers)):
        raise BadPacket
    return address, numbers
