"""A line as a file gives it, and the reading that both kinds of file share."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.decoding import encodings_to_try
from anywheel_protocol.text import printable
from anywheel_renderer.geometry.arrays import Array

MAX_MEGABYTES = 30
MAX_HEIGHT_M = 20_000.0


@dataclass
class Piece:
    points: Array
    """Rows of x and y (or latitude and longitude), height, right width and left width. NaN is not given."""
    name: str = ""


@dataclass
class Trace:
    pieces: list[Piece]
    in_degrees: bool
    credit: str = ""
    empty_tracks: int = 0
    unused_columns: list[str] = field(default_factory=list)


def read_trace(path: Path, parse: Callable[[bytes], Trace]) -> Trace:
    try:
        with path.open("rb") as file:
            data = _unpacked(path, file)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file's name and place.") from None
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UserError(f"{path} is larger than {MAX_MEGABYTES} MB. Export one track, or fewer points.")
    try:
        return parse(data)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _unpacked(path: Path, file: BufferedReader) -> bytes:
    """Up to a byte more than the limit. Fitness services export their tracks compressed."""
    most = MAX_MEGABYTES * 2**20 + 1
    for magic, unpack in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open)):
        if file.peek(3).startswith(magic):
            try:
                with unpack(file) as inner:
                    return bytes(inner.read(most))
            except (OSError, EOFError, zlib.error):
                raise UserError(f"{path} is damaged or cut short. Download or export it again.") from None
    return file.read(most)


def decoded(data: bytes, kind: str, declared: str = "utf-8") -> str:
    """The text in whatever encoding it was saved, with plain line ends."""
    for encoding in encodings_to_try(data, "utf-8", declared, "cp1252", "latin-1"):
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
        if "\0" not in text and not text.startswith(("{\\rtf", "PK\x03")):
            if not text.strip("\ufeff \t\r\n"):
                raise UserError(f"the file is empty. Export it again as {kind}.")
            return re.sub(r"\r+\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")
    raise UserError(f"this is not a {kind} file, or it is damaged. Export it again as {kind}.")


def one_line(text: str, max_length: int = 60) -> str:
    return printable(" ".join(text.split()), max_length)
