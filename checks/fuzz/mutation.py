"""Changes to an input that keep its structure.

msgspec and expat decode in C, where the fuzzer sees nothing, so changed bytes alone seldom get past them.
"""

import json
import math
import random
import re
import sys
from collections.abc import Callable, Sequence

import msgpack

BREAK = b"\n~~\n"  # between the messages or records of one input

_NUMBERS = (
    *(0, 1, -1, 2, 3, 64, 255, 2**31, 2**40, 2**53, 2**63 - 1, -(2**63), 2**64 - 1),
    *(0.0, -0.0, 0.1, 0.5, 0.9, 1.0, -1.0, 1.5, 5e-324, 1e-9, 1e7, -1e7, 1e154, 1e300, -1e300),
    *(sys.float_info.max, -sys.float_info.max, math.inf, -math.inf, math.nan),
)
_TEXTS = (
    "",
    " ",
    "\0",
    "\x1b[2J",
    "=1+1",
    "{name}",
    "\u202e",
    "\U0001f697",
    "\u0130",
    "1,5",
    "1e999",
    "x" * 200,
)
_ONLY_MSGPACK = (b"", b"\xff", {1: 2}, {None: 0}, {(1,): 0}, {b"": 0}, {1.5: 0}, msgpack.ExtType(1, b"x"))
_TIMESTAMPS = (msgpack.Timestamp(0), msgpack.Timestamp(2**40))
_WRITTEN_NUMBER = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?")
_QUOTED = re.compile(rb'(?<==")[^"]*')


class Dice(random.Random):
    def __init__(self, seed: int, words: Sequence[str], mutate_bytes: Callable[[bytes], bytes]) -> None:
        super().__init__(seed)
        self.words, self.mutate_bytes = words, mutate_bytes


def in_parts(
    data: bytes, dice: Dice, mutate_part: Callable[[bytes, Dice], bytes], mark: bytes = BREAK
) -> bytes:
    """Changes, repeats, drops or moves a part."""
    parts = data.split(mark)
    at, to, roll = dice.randrange(len(parts)), dice.randrange(len(parts)), dice.random()
    if roll < 0.7:
        parts[at] = mutate_part(parts[at], dice)
    elif roll < 0.8:
        parts.insert(to, mutate_part(parts[at], dice))
    elif roll < 0.87:
        parts.insert(to, parts.pop(at))
    elif roll < 0.9:
        parts[to:to] = parts[at : at + dice.randint(1, 12)]
    else:
        del parts[at : at + dice.choice((1, 1, 8))]
    return mark.join(parts)


def in_msgpack(data: bytes, dice: Dice) -> bytes:
    try:
        value = msgpack.unpackb(data, strict_map_key=False, use_list=False)
        if dice.random() < 0.85:
            return msgpack.packb(_changed(value, dice, (*_ONLY_MSGPACK, *_TIMESTAMPS)))
    except (ValueError, TypeError, OverflowError, RecursionError):
        pass
    if data and dice.random() < 0.1:  # lists in lists, round about Python's limit
        at = dice.randrange(len(data))
        return data[:at] + b"\x91" * dice.choice((50, 500, dice.randrange(940, 1000), 3000)) + data[at:]
    return dice.mutate_bytes(data)


def in_json(data: bytes, dice: Dice) -> bytes:
    try:
        if dice.random() < 0.8:
            return json.dumps(_changed(json.loads(data), dice, ("\ud800", 10**400))).encode()
    except (ValueError, RecursionError):
        pass
    return dice.mutate_bytes(data)


def in_text(data: bytes, dice: Dice) -> bytes:
    """Changes a written number or the value of an XML attribute."""
    roll = dice.random()
    found = list((_WRITTEN_NUMBER if roll < 0.6 else _QUOTED).finditer(data))
    if not found or roll > 0.85:
        return dice.mutate_bytes(data)
    old = dice.choice(found)
    if roll >= 0.6:
        new = dice.choice(dice.words)
    elif roll < 0.1:
        new = dice.choice(_NUMBERS)
    else:
        new = round(float(old[0][:30]) + dice.gauss(0, 10.0 ** dice.randint(-5, 3)), 7)
        new = new if b"." in old[0] else round(new)
    return data[: old.start()] + str(new).encode() + data[old.end() :]


def _changed(value: object, dice: Dice, oddities: tuple) -> object:
    roll = dice.random()
    if isinstance(value, dict) and roll < 0.95:
        key = dice.choice(list(value) if value and roll < 0.8 else dice.words)
        if roll < 0.05:
            return {name: item for name, item in value.items() if name != key}
        return value | {key: _changed(value.get(key), dice, oddities)}
    if isinstance(value, list | tuple) and value and roll < 0.95:
        items, at = list(value), dice.randrange(len(value))
        if roll < 0.1:
            items[at : at + 1] = [items[at]] * dice.choice((0, 2, 20))
        else:
            items[at] = _changed(items[at], dice, oddities)
        return items
    if isinstance(value, bool) and roll < 0.8:
        return not value
    if isinstance(value, int | float) and roll < 0.85:
        near = value + (dice.randint(-3, 3) if isinstance(value, int) else dice.gauss(0, 0.3))
        return near if roll < 0.35 else dice.choice(_NUMBERS)
    if isinstance(value, str) and roll < 0.8:
        return dice.choice(dice.words if roll < 0.55 else _TEXTS)
    if isinstance(value, bytes) and roll < 0.8:
        return dice.mutate_bytes(value).ljust(len(value))[: len(value)]
    return dice.choice(dice.choice((_NUMBERS, _TEXTS, dice.words, oddities, (None, True, [], {}, [[]]))))
