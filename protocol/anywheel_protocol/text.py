"""Keeps text from devices and users harmless on a terminal or a screen."""

import unicodedata

_BIDI_CONTROLS = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def printable(text: str, max_length: int | None = None) -> str:
    """Replaces escapes, line breaks and direction overrides with `?`."""
    return "".join(
        "?" if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or ord(char) in _BIDI_CONTROLS else char
        for char in text[:max_length]
    )
