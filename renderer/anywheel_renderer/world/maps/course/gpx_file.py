"""Reads GPX 1.0 and 1.1. It streams with expat, which is quick and knows each point's line."""

import math
import re
from xml.parsers import expat

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.course.trace import MAX_HEIGHT_M, Piece, Trace, decoded, one_line

_POINTS = (["gpx", "trk", "trkseg", "trkpt"], ["gpx", "trk", "trkpt"], ["gpx", "rte", "rtept"])
_LINES = (["gpx", "trk"], ["gpx", "rte"])
_ENDS_EARLY = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


def parse_gpx(data: bytes) -> Trace:
    """A piece for each segment of each track, or for each route if no track has a line."""
    declared = re.search(rb"encoding=[\"']((?:iso|windows|cp|koi|shift|euc|gb|big)[\w-]*)", data[:200], re.I)
    text = decoded(data, "GPX", declared[1].decode() if declared else "utf-8")
    body = text.lstrip()
    if not body.startswith("<"):
        raise UserError("line 1 is not GPX, which starts with `<`. Export the track again as GPX.")
    reader = _Reader(text[: len(text) - len(body)].count("\n"))
    reader.read(body)
    pieces = reader.pieces["trk"] or reader.pieces["rte"]
    if not pieces:
        raise UserError("it has no track or route of two points or more. Export a track, not waypoints.")
    credit = f"© {reader.owner}" if reader.owner else reader.author
    for piece in pieces:
        piece.name = piece.name or reader.title
    return Trace(pieces, in_degrees=True, credit=credit, empty_tracks=reader.empty_tracks)


class _Reader:
    def __init__(self, blank_lines: int) -> None:
        self.pieces: dict[str, list[Piece]] = {"trk": [], "rte": []}
        self.title = self.author = self.owner = self._name = ""
        self.empty_tracks = 0
        self._blank_lines = blank_lines
        self._path: list[str] = []
        self._text: list[str] = []
        self._segments: list[list[list[float]]] = [[]]
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler = self._text.append
        self._parser.EntityDeclHandler = self._refuse_entity

    def read(self, text: str) -> None:
        try:
            self._parser.Parse(text, True)
        except expat.ExpatError as error:
            cause = "the file is cut short" if error.code in _ENDS_EARLY else "this is not valid XML"
            raise self._fault(f"{cause} ({expat.ErrorString(error.code)})") from None

    def _fault(self, cause: str) -> UserError:
        line = self._parser.CurrentLineNumber + self._blank_lines
        return UserError(f"line {line}: {cause}. Export the track again as GPX.")

    def _refuse_entity(self, *_: object) -> None:
        raise self._fault("it defines an XML entity, which GPX has no use for")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        path = self._path
        path.append(tag.rpartition(":")[2].lower())
        self._text.clear()
        if path[0] != "gpx":
            raise self._fault(f"this is <{one_line(tag)}>, not <gpx>")
        if path in _POINTS:
            place = [self._degrees(attributes, "lat", 90), self._degrees(attributes, "lon", 180)]
            self._segments[-1].append([*place, math.nan, math.nan, math.nan])
        elif path in _LINES:
            self._name, self._segments = "", [[]]
        elif path == ["gpx", "trk", "trkseg"]:
            self._segments.append([])
        elif path == ["gpx", "metadata", "copyright"]:
            self.owner = one_line(attributes.get("author", ""))

    def _end(self, _: str) -> None:
        path, text = self._path, "".join(self._text)
        self._text.clear()
        if path[-1] == "ele" and path[:-1] in _POINTS:
            height = _number(text)
            self._segments[-1][-1][2] = height if -500 < height < MAX_HEIGHT_M else math.nan
        elif path[-1] == "name" and path[:-1] in _LINES:
            self._name = one_line(text)
        elif path in (["gpx", "name"], ["gpx", "metadata", "name"]):
            self.title = one_line(text)
        elif path in (["gpx", "author"], ["gpx", "metadata", "author", "name"]):
            self.author = one_line(text)
        elif path in _LINES:
            # A receiver with no fix writes 0, 0.
            fixed = [[point for point in points if point[0] or point[1]] for points in self._segments]
            pieces = [Piece(np.array(points), self._name) for points in fixed if len(points) > 1]
            self.pieces[path[1]] += pieces
            self.empty_tracks += not pieces
        path.pop()

    def _degrees(self, attributes: dict[str, str], key: str, limit: int) -> float:
        text = attributes.get(key, "")
        if not abs(value := _number(text)) <= limit:
            raise self._fault(
                f'a point has {key}="{one_line(text, 30)}", not degrees from -{limit} to {limit}'
            )
        return value


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
