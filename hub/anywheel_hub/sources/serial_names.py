"""Finds the named values in a line: `dist:37,b1:1`, `dist=37 b1=true` or `{"dist": 37}`."""

import json
import math
import re
from collections.abc import Iterator

from anywheel_plumbing.numbers import parse_number

_TRUTHS = {"true": 1.0, "false": 0.0}

# A name may have spaces in it only where a separator shows its start. Otherwise `5 cm temp:2` is unclear.
_NAME = re.compile(
    r"""(?:(?:^|(?<=[,;|\t{(\["'>])) *([^\W\d][\w./-]*(?: [\w./-]+){0,3})|(?<= )([^\W\d][\w./-]*))"""
    r"""(?: ?\([^()]{1,12}\))?["']? *[:=]"""
)
_VALUE = re.compile(
    r"(?!0x)([-+\u2212]?(?:[0-9]*[.,])?[0-9]+(?:e[-+]?[0-9]+)?)\.? ?((?:[^\W\d]|[%°/²]|\^[23]){0,12})"
)
_OTHER_SEPARATOR = re.compile(r"[;|\t]")
_BRACKET = re.compile(r"[(\[{]")
_MOST_BRACKETS = 40  # every channel may have a table of its own
_WRAPPING = " \t,;|{}()[]\"'>"


def named_values(text: str, may_have_units: bool = True) -> dict[str, float]:
    """Empty unless the line begins with a name. What is no number is NaN, and spaces in names become `_`."""
    if ":" not in text and "=" not in text:
        return {}
    if "\ufffd" in text or sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
        return {}
    if nested := _nested_values(text):
        return nested
    before, *parts = _NAME.split(text)
    triples = zip(parts[0::3], parts[1::3], parts[2::3], strict=True)
    if before.strip(_WRAPPING):
        return {}
    has_other_separator = _OTHER_SEPARATOR.search(text) is not None
    return {
        (spaced or word).replace(" ", "_"): _value(value, may_have_units, has_other_separator)
        for spaced, word, value in triples
    }


def _value(word: str, may_have_unit: bool, has_other_separator: bool) -> float:
    """`joy:512,498` may be two numbers, so a decimal comma needs a unit or another separator beside it."""
    bare = word.strip(_WRAPPING).lower()
    found = _VALUE.fullmatch(bare)
    if not found or (found[2] and not may_have_unit):
        return _TRUTHS.get(bare, math.nan)
    if "," in found[1] and (_BRACKET.search(word) or not (found[2] or has_other_separator)):
        return math.nan
    number = parse_number(found[1])
    return math.nan if number is None else number


def _nested_values(text: str) -> dict[str, float]:
    """Empty unless it is a JSON object with others, or lists, inside."""
    if text[0] != "{" or not 1 < text.count("{") + text.count("[") <= _MOST_BRACKETS:
        return {}
    try:
        return dict(_leaves("", json.loads(text, parse_int=float)))
    except ValueError:
        return {}


def _leaves(name: str, value: object) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{name}.{key}" if name else str(key), inner)
    elif isinstance(value, bool | float):
        yield name.replace(" ", "_"), float(value)
    else:
        yield name.replace(" ", "_"), _value(str(value), may_have_unit=False, has_other_separator=False)
