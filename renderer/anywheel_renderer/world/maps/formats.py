"""Tells which importer a file is for, by how it begins: downloads often have the wrong name."""

import bz2
import gzip
import zlib
from pathlib import Path
from typing import Literal

from anywheel_protocol import UserError

Format = Literal["town", "gpx", "track"]

_HEAD_BYTES = 8192
_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".osm", ".pbf", ".gz", ".bz2", ".json", ".xml"), "town"),
    **dict.fromkeys((".csv", ".tsv", ".txt"), "track"),
    ".gpx": "gpx",
}


def format_of(path: Path) -> Format:
    try:
        text = _head(path).replace(b"\0", b"").lower()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file's name and place.") from None
    if b"<gpx" in text:
        return "gpx"
    if b"<osm" in text or b"osmheader" in text:
        return "town"
    if path.suffix.lower() not in _BY_SUFFIX:
        raise UserError(
            f"{path} is not a map that Anywheel reads. Give an OpenStreetMap file (.osm, .osm.gz, .osm.bz2 "
            "or .osm.pbf), a race track (.csv) or a GPX track (.gpx)."
        )
    return _BY_SUFFIX[path.suffix.lower()]


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        for magic, unpack in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open)):
            if head.startswith(magic):
                file.seek(0)
                try:
                    with unpack(file) as inner:
                        return bytes(inner.read(_HEAD_BYTES))
                except (OSError, EOFError, zlib.error):
                    return b"<osm"  # its importer names the damage
        return head
