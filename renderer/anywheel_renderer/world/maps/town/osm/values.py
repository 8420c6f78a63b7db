"""Numbers, lengths, colours and names as mappers write them. What makes no sense is None."""

import re
import unicodedata

from PIL import ImageColor

from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.text import printable

_NUMBER = r"(-?[0-9]{1,6}(?:[.,][0-9]{1,9})?)"
_UNITS_M = {"cm": 0.01, "ft": 0.3048, "feet": 0.3048, "foot": 0.3048, "'": 0.3048, "km": 1000.0}
_NAME_LENGTH = 80


def number(text: str | None, low: float, high: float) -> float | None:
    """The first, if there are several."""
    value, _ = quantity(text)
    return value if value is not None and low <= value <= high else None


def count(text: str | None, low: int, high: int) -> int | None:
    value = number(text, low, high)
    return None if value is None else int(value)


def length_m(text: str | None, low: float, high: float) -> float | None:
    value, rest = quantity(text)
    if value is None:
        return None
    unit = next((unit for unit in _UNITS_M if rest.startswith(unit)), "")
    value *= _UNITS_M.get(unit, 1.0)
    if unit in ("'", "ft"):
        value += 0.0254 * (number(rest.removeprefix(unit), 0, 12) or 0)
    return value if low <= value <= high else None


def colour(text: str | None) -> str | None:
    if not text:
        return None
    word = re.sub(r"[ _-]", "", text.partition(";")[0])[:30]
    for spelling in (word, "#" + word):
        try:
            return "#" + bytes(ImageColor.getrgb(spelling)[:3]).hex()
        except ValueError:
            continue
    return None


def name(text: str) -> str:
    return printable(unicodedata.normalize("NFC", " ".join(text.split())), _NAME_LENGTH)


def quantity(text: str | None) -> tuple[float | None, str]:
    """The first number, and what follows it."""
    found = re.match(rf"[\s~+]*{_NUMBER}\s*(.*)", text.replace("\u2212", "-")) if text else None
    return (parse_number(found[1]), found[2]) if found else (None, "")
