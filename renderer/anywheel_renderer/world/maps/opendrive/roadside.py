"""Reads the signals and the objects of an OpenDRIVE road, and counts those that we cannot show."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from anywheel_plumbing.numbers import parse_number
from anywheel_renderer.world.maps.opendrive.attributes import label, number, word
from anywheel_renderer.world.maps.opendrive.description import Sign, Thing

MOST_REPEATS = 500
_KMH = {"mph": 1.609344, "m/s": 3.6, "km/h": 1.0}
# The numbers are Germany's, which OpenDRIVE's own catalogue uses. The others are American and Swedish.
_SIGNS = {
    "206": "stop",
    "r1-1": "stop",
    "b.2": "stop",
    "205": "give_way",
    "r1-2": "give_way",
    "b.1": "give_way",
    "274": "limit",
    "r2-1": "limit",
    "c.31": "limit",
    "1000002": "crossing",
    "1000003": "crossing",
    "1000007": "crossing",
}
_THINGS = {"building": "building", "tree": "tree", "vegetation": "tree", "barrier": "rail", "railing": "rail"}
_SIZES_M = {"length": 10.0, "width": 8.0, "height": 6.0}


def speed_kmh(element: Element, name: str, unit: str) -> float | None:
    """None for "no limit" and "undefined". `unit` holds unless the element names one."""
    value = parse_number(element.get(name, ""))
    return value * _KMH.get(word(element, "unit"), _KMH[unit]) if value and 0 < value < 1000 else None


def read_signs(road: Element, skipped: Counter[str]) -> Iterator[Sign]:
    for signal in road.iterfind("signals/signal"):
        code = word(signal, "type")
        kind = _SIGNS.get(code) or _SIGNS.get(f"{code}.{word(signal, 'subtype')}")
        limit = speed_kmh(signal, "value", "mph" if code == "r2-1" else "km/h") or 0.0
        if kind is None and word(signal, "dynamic") == "yes" and code.startswith("10000"):
            kind = "lights"
        if kind is None or (kind == "limit" and not limit):
            subtype = label(signal, "subtype").removeprefix("-1")
            skipped[f"signal {'.'.join(filter(None, (label(signal, 'type'), subtype)))}".strip()] += 1
            continue
        limit *= 10 if code == "c" and limit < 13 else 1  # Sweden numbers these signs in tens
        for along in {"+": (True,), "-": (False,)}.get(word(signal, "orientation"), (True, False)):
            yield Sign(kind, number(signal, "s"), number(signal, "t", 0.0), along, limit)
    for thing in road.iterfind("objects/object"):
        if word(thing, "type") == "crosswalk":
            yield Sign("crossing", number(thing, "s"), 0.0, True)


def read_things(road: Element, skipped: Counter[str]) -> Iterator[Thing]:
    for thing in road.iterfind("objects/object"):
        kind = _THINGS.get(word(thing, "type"))
        if kind is None:
            skipped[f"object {label(thing, 'type')}".strip()] += word(thing, "type") != "crosswalk"
            continue
        length, width, height = (
            min(abs(number(thing, k, 0.0)) or usual, 200.0) for k, usual in _SIZES_M.items()
        )
        s, t, heading = number(thing, "s"), number(thing, "t", 0.0), number(thing, "hdg", 0.0)
        repeats = thing.findall("repeat")
        if not repeats and kind == "rail":
            skipped[f"object {label(thing, 'type')}"] += 1
        elif not repeats:
            yield Thing(kind, s, t, heading, (length, width, height))
        for repeat in repeats:
            first, span_m = number(repeat, "s", s), abs(number(repeat, "length", 0.0))
            ends = number(repeat, "tStart", t), number(repeat, "tEnd", t)
            if kind == "rail":
                yield Thing(kind, first, ends[0], 0.0, (span_m, 0.0, 0.0))
                continue
            count = min(int(span_m / max(number(repeat, "distance", 0.0), 3.0)) + 1, MOST_REPEATS)
            for s, t in np.linspace((first, ends[0]), (first + span_m, ends[1]), count).tolist():
                yield Thing(kind, s, t, heading, (length, width, height))
