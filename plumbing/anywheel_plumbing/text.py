"""Keeps text from devices and users harmless on a terminal, on a screen and in a spreadsheet."""

import unicodedata

_BIDI_CONTROLS = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def printable(text: str, max_length: int | None = None) -> str:
    """Replaces escapes, line breaks and direction overrides with `?`."""
    if text.isprintable():  # none of those is
        return text[:max_length]
    return "".join(
        "?" if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or ord(char) in _BIDI_CONTROLS else char
        for char in text[:max_length]
    )


def spreadsheet_safe(text: str, max_length: int | None = None) -> str:
    """Printable, and with an apostrophe before what a spreadsheet would run as a formula."""
    text = printable(text, max_length)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
