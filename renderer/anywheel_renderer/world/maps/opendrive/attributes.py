"""Numbers and words from the attributes of an OpenDRIVE element."""

from xml.etree.ElementTree import Element

from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

LARGEST = 1e8
"""No coordinate on Earth is larger."""


def number(element: Element, name: str, default: float | None = None) -> float:
    text = element.get(name, "").strip()
    if not text and default is not None:
        return default
    value = parse_number(text)
    if value is None or abs(value) > LARGEST:
        raise UserError(say("opendrive.not_a_number", tag=element.tag, name=name, text=printable(text, 40)))
    return value


def word(element: Element, name: str) -> str:
    """One of the format's own words, in lower case."""
    return element.get(name, "").strip().lower()


def label(element: Element, name: str) -> str:
    """An id or a name."""
    return printable(element.get(name, "").strip(), 80)
