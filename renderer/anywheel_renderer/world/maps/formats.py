"""Tells which importer a file is for, by how it begins: downloads often have the wrong name."""

import re
from pathlib import Path
from typing import Literal

from anywheel_plumbing.decoding import decode
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.unpacking import blocks_of, explained

Format = Literal["osm", "pbf", "gpx", "track", "opendrive"]

_BY_SUFFIX: dict[str, Format] = {".gpx": "gpx", ".csv": "track", ".tsv": "track", ".txt": "track"}
_BY_ROOT: dict[str, Format] = {"osm": "osm", "opendrive": "opendrive"}
_BINARY = {
    rb"PK\x03\x04.*doc\.kml": "kmz",
    rb"PK\x03\x04.*(xl/|Content_Types|spreadsheet)|\xd0\xcf\x11\xe0": "workbook",
    rb"PK\x03\x04": "zip",
    rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": "archive",
    rb".{8}\.FIT": "fit",
    rb"\0\0\x27\x0a|SQLite format|\xff\xe0\x04o5": "gis",
}
_TEXT = {
    r"\s*\Z": "empty",
    r".*<kml\b": "kml",
    r".*<openscenario\b": "scenario",
    r".*<html\b": "web_page",
    r".*too many nodes": "refusal",
    r"\s*(\[\s*)?\{": "json",
}


def format_of(path: Path) -> Format:
    with explained(path):
        block = next(blocks_of(path), b"")
        if block[6:15] == b"OSMHeader":
            return "pbf"
        text = (decode(block) or block.decode("ascii", "replace"))[:8192].lower()
        root = re.search(r"<(?:\w+:)?(osm|opendrive|gpx|trainingcenterdatabase)[\s>/]", text)
        others = [what for start, what in _BINARY.items() if re.match(start, block[:8192], re.DOTALL)]
        others += [what for start, what in _TEXT.items() if not root and re.match(start, text, re.DOTALL)]
        if others:
            raise UserError(say(f"map_error.is_{others[0]}"))
        if root:
            return _BY_ROOT.get(root[1], "gpx")
        if known := _BY_SUFFIX.get(Path(re.sub(r"\.(gz|bz2)$", "", path.name.lower())).suffix):
            return known
        raise UserError(say("map_error.not_a_map"))
