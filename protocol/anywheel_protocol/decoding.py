"""Tells how a user's text file was saved."""

import codecs


def encodings_to_try(data: bytes, *narrow: str) -> tuple[str, ...]:
    """UTF-16 or UTF-32, if the first bytes show one. Nothing tells the `narrow` ones apart but a try."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return narrow
