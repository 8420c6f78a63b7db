"""Finds the named values in a line: `dist:37,b1:1`, `dist=37 b1=true` or `{"dist": 37}`."""

import math
import re

from anywheel_plumbing.numbers import parse_number

_TRUTHS = {"true": 1.0, "false": 0.0}

# A name may have spaces in it only where a separator shows its start. Otherwise `5 cm temp:2` is unclear.
_NAME = re.compile(
    r"""(?:(?:^|(?<=[,;|\t{(\["'>])) *([^\W\d][\w./-]*(?: [\w./-]+){0,3})|(?<= )([^\W\d][\w./-]*))"""
    r"""(?: ?\([^()]{1,12}\))?["']? *[:=]"""
)
_VALUE = re.compile(r"([-+\u2212]?(?:[0-9]*[.,])?[0-9]+(?:e[-+]?[0-9]+)?)\.? ?((?:[^\W\d]|[%°/²]){0,12})")
_WRAPPING = " \t,;|{}()[]\"'>"


def named_values(text: str, may_have_units: bool = True) -> dict[str, float]:
    """Empty unless the line begins with a name. What is no number is NaN, and spaces in names become `_`."""
    if ":" not in text and "=" not in text:
        return {}
    if "\ufffd" in text or sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
        return {}
    before, *parts = _NAME.split(text)
    triples = zip(parts[0::3], parts[1::3], parts[2::3], strict=True)
    if before.strip(_WRAPPING):
        return {}
    return {
        (spaced or word).replace(" ", "_"): _value(value, may_have_units) for spaced, word, value in triples
    }


def _value(word: str, may_have_unit: bool) -> float:
    word = word.strip(_WRAPPING).lower()
    found = _VALUE.fullmatch(word)
    number = parse_number(found[1]) if found and (may_have_unit or not found[2]) else _TRUTHS.get(word)
    return math.nan if number is None else number
