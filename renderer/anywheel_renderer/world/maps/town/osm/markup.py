"""Reads the XML of the website, Overpass and JOSM.

osmium's reader does not serve here: it keeps what JOSM has deleted, and rejects Overpass's `out geom`.
"""

import codecs
from typing import IO
from xml.parsers import expat

from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements, Tags

_CHUNK_BYTES = 1 << 16
_UNNAMED = 1 << 60
"""Ids from here up stand for points that come with no id."""


class Unfinished(Exception):
    """Overpass gave up, for this reason."""


def encoding_of(start: bytes) -> str:
    """By the bytes, because an editor that saves as UTF-16 leaves the declaration as it was."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def scan_xml(stream: IO[bytes], into: Elements, kinds: str) -> None:
    """Offers the `kinds` asked for: any of n, w and r."""
    parser = _Parser(into, kinds)
    chunk = stream.read(_CHUNK_BYTES)
    decoder = codecs.getincrementaldecoder(encoding_of(chunk))("anywheel-western")
    try:
        parser.expat.Parse(decoder.decode(chunk).lstrip())
        while chunk := stream.read(_CHUNK_BYTES):
            parser.expat.Parse(decoder.decode(chunk))
        parser.expat.Parse("", True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from error
    except (KeyError, ValueError) as error:
        raise ValueError(f"a missing or wrong value on line {parser.expat.CurrentLineNumber}") from error


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 were most likely saved as Windows' "ANSI"."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("anywheel-western", _as_western)


class _Parser:
    def __init__(self, into: Elements, kinds: str) -> None:
        self._into, self._kinds = into, kinds
        self._id: int | None = None
        """Of the element that is open. None if there is none, or it is deleted."""
        self._tags: Tags = {}
        self._nodes: list[int] = []
        self._members: list[tuple[int, str, list[int]]] = []
        self._remark: list[str] = []
        self.expat = expat.ParserCreate()
        self.expat.StartElementHandler, self.expat.EndElementHandler = self._open, self._close

    def _open(self, name: str, values: dict[str, str]) -> None:
        if name in ("node", "way", "relation"):
            deleted = values.get("action") == "delete" or values.get("visible") == "false"
            self._id = None if deleted else int(values["id"])
            self._tags, self._nodes, self._members = {}, [], []
            if name == "node" and self._id is not None and "lat" in values and "n" in self._kinds:
                self._into.add_node(self._id, *_degrees(values))
        elif self._id is None:
            if name == "bounds" and "n" in self._kinds:
                self._into.corners += [_degrees(values, "min"), _degrees(values, "max")]
            elif name == "remark":
                self.expat.CharacterDataHandler = self._remark.append
        elif name == "tag":
            self._tags[values["k"]] = values.get("v", "")
        elif name == "nd":
            self._add_point(values)
        elif name == "member":
            self._nodes = []
            if values["type"] == "way":
                self._members.append((int(values["ref"]), values.get("role", ""), self._nodes))

    def _add_point(self, values: dict[str, str]) -> None:
        node = int(values.get("ref", _UNNAMED))
        if "lat" in values:
            latitude, longitude = _degrees(values)
            if "ref" not in values:
                node += (round((latitude + 90) * 1e7) << 32) + round((longitude + 180) * 1e7)
            if "n" in self._kinds:
                self._into.add_node(node, latitude, longitude)
        self._nodes.append(node)

    def _close(self, name: str) -> None:
        if name == "remark":
            self.expat.CharacterDataHandler = None
            if "error" in (remark := "".join(self._remark).strip()):
                raise Unfinished(remark)
        if self._id is None or name not in ("node", "way", "relation"):
            return
        if name == "node" and self._tags and "n" in self._kinds:
            self._into.tag_node(self._id, self._tags)
        elif name == "way" and "w" in self._kinds:
            self._into.add_way(self._id, self._nodes, self._tags.items())
        elif name == "relation" and self._tags.get("type") == "multipolygon":
            for way, _, nodes in self._members:
                if nodes and "w" in self._kinds:
                    self._into.add_way(way, nodes, ())
            if "r" in self._kinds:
                members = [(way, role) for way, role, _ in self._members]
                self._into.add_relation(self._id, members, self._tags.items())
        self._id = None


def _degrees(values: dict[str, str], prefix: str = "") -> Degrees:
    latitude, longitude = (float(values[prefix + key].replace(",", ".")) for key in ("lat", "lon"))
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise ValueError
    return latitude, longitude
