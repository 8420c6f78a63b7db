"""Visitors' names, made ready for a HUD that draws one letter after another from left to right."""

import re
import unicodedata
from functools import lru_cache

from anywheel_protocol import KINDS
from anywheel_renderer.graphics.glyphs import can_draw
from anywheel_renderer.graphics.hud import Hud, kept
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.widgets import shortened

# Joiners, direction marks, variation selectors, skin tones and the tags of flags only alter their neighbours.
_MODIFIERS = re.compile("[\u200b-\u200f\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_KIND_OF_NAME = {name: kind for kind, name in KINDS.items()}


@kept
def shown_name(hud: Hud, name: str, short_name: str, size: float, width: float) -> str:
    """As much of the name as fits; or the hub's short name, if no font has one of its letters."""
    if name in _KIND_OF_NAME and not short_name:  # a device that goes by its kind
        name = say.get(f"kind.{_KIND_OF_NAME[name]}", name)
    return _in_drawing_order(shortened(hud, drawable_name(name, short_name), size, width))


@lru_cache(maxsize=256)
def drawable_name(name: str, short_name: str) -> str:
    name = unicodedata.normalize("NFC", _MODIFIERS.sub("", name)).strip()
    if _is_right_to_left(name):
        from arabic_reshaper import reshape  # most days need neither this nor bidi

        name = reshape(name)
    return name if (name and all(map(can_draw, name))) or not short_name else short_name


@lru_cache(maxsize=256)
def _in_drawing_order(name: str) -> str:
    if not _is_right_to_left(name):
        return name
    from bidi import get_display

    return str(get_display(name))


def _is_right_to_left(name: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
