"""Turns the bytes of a user's file into text, however it was saved."""

import codecs
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

WESTERN = ("cp1252", "latin_1")
_UNICODE = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
_SAMPLE_BYTES = 16


def decode(data: bytes, code_pages: Sequence[str] = WESTERN) -> str | None:
    """The text, with plain line ends. None if it is not plain text, in Unicode or one of `code_pages`."""
    match = _best_match(data, code_pages)
    if match is None or "\0" in (text := str(match)) or text.startswith("{\\rtf"):
        return None
    return re.sub(r"\r+\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def encodings_to_try(data: bytes, *narrow: str) -> tuple[str, ...]:
    """UTF-16 or UTF-32 if the data is in one, or else `narrow`. For programs that do their own decoding."""
    match = _best_match(data, WESTERN)
    wide = match and match.encoding.startswith(("utf_16", "utf_32"))
    return (codecs.lookup(match.encoding).name,) if match and wide else narrow


def _best_match(data: bytes, code_pages: Sequence[str]) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes  # slow to import, and many commands read no file

    # Among all code pages, a short Spanish text is taken for another language. With a threshold, settings
    # and tables are refused for not looking like prose. Editors leave a declared encoding as it was.
    # Samples are short, because in long ones rare Chinese characters make UTF-8 look like a wrong guess.
    return from_bytes(
        data,
        steps=min(max((len(data) - 1) // _SAMPLE_BYTES, 5), 64),
        chunk_size=_SAMPLE_BYTES,
        threshold=math.inf,
        cp_isolation=[*_UNICODE, *code_pages],
        preemptive_behaviour=False,
    ).best()
