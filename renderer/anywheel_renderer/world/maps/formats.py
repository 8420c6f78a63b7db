"""Tells which importer a file is for, by how it begins: downloads often have the wrong name."""

import re
from pathlib import Path
from typing import Literal

from anywheel_protocol import UserError
from anywheel_protocol.decoding import decode
from anywheel_renderer.world.maps.unpacking import AGAIN, blocks_of, explained

Format = Literal["osm", "pbf", "gpx", "track"]

EXPORT = "Use Export on openstreetmap.org to save the map"
_AS_GPX = "Export it as GPX, or convert it with a program such as GPSBabel."
_UNPACK = "Unpack it, and use the file inside."
_BY_SUFFIX: dict[str, Format] = {".gpx": "gpx", ".csv": "track", ".tsv": "track", ".txt": "track"}
_BINARY = {
    rb"PK\x03\x04.*doc\.kml": f"a KMZ file. {_AS_GPX}",
    rb"PK\x03\x04.*(xl/|Content_Types|spreadsheet)|\xd0\xcf\x11\xe0": "a workbook. Save it as CSV.",
    rb"PK\x03\x04": f"a zip archive. {_UNPACK}",
    rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": f"an archive. {_UNPACK}",
    rb".{8}\.FIT": f"a FIT file, from a watch or a bicycle computer. {_AS_GPX}",
    rb"\0\0\x27\x0a|SQLite format|\xff\xe0\x04o5": f"a shapefile, a GeoPackage or O5M. {EXPORT} as map.osm.",
}
_TEXT = {
    r"\s*\Z": f"empty. {AGAIN}",
    r".*<kml\b": f"a KML file. {_AS_GPX}",
    r".*<html\b": f"a web page, not the map itself. {AGAIN}",
    r".*too many nodes": "only the website's refusal. Export a smaller area.",
    r"\s*(\[\s*)?\{": "JSON. Export a route as GPX. In Overpass, ask for [out:xml] and export the raw data.",
}


def format_of(path: Path) -> Format:
    with explained(path):
        block = next(blocks_of(path), b"")
        text = (decode(block) or block.decode("ascii", "replace"))[:8192].lower()
        if block[6:15] == b"OSMHeader":
            return "pbf"
        root = re.search(r"<(?:\w+:)?(osm|gpx|trainingcenterdatabase)[\s>/]", text)
        others = [what for start, what in _BINARY.items() if re.match(start, block[:8192], re.DOTALL)]
        others += [what for start, what in _TEXT.items() if not root and re.match(start, text, re.DOTALL)]
        if others:
            raise UserError(f"this file is {others[0]}")
        if root:
            return "osm" if root[1] == "osm" else "gpx"
        if known := _BY_SUFFIX.get(Path(re.sub(r"\.(gz|bz2)$", "", path.name.lower())).suffix):
            return known
        raise UserError(
            "this is not a map that Anywheel reads: not an OpenStreetMap file (.osm or .osm.pbf), "
            "a race track (.csv) or a route (.gpx or .tcx). Give one of those."
        )
