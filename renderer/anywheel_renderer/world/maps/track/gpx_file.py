"""Finds the lines in GPX 1.0 and 1.1, and in Garmin's TCX."""

import math
from xml.etree.ElementTree import Element

import numpy as np

from anywheel_plumbing.numbers import parse_number
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.markup import elements
from anywheel_renderer.world.maps.track.trace import Polyline, Trace, one_line

_POINTS = {"trkpt", "rtept", "trackpoint"}
_PARTS = {*_POINTS, "trkseg", "trk", "rte", "wpt", "activity", "course"}


def parse_gpx(data: bytes) -> Trace:
    """A piece for each segment of each track, or for each route if no track has a line."""
    trace, fault = Trace([], in_degrees=True), ""
    routes: list[Polyline] = []
    segments: list[list[list[float]]] = [[]]
    for element, line in elements([data], "GPX", _PARTS):
        if element.tag in _POINTS:
            words = _words(element)
            lat, lon, height = (math.nan if (n := parse_number(word)) is None else n for word in words)
            if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon):  # a receiver with no fix may write 0, 0
                segments[-1].append([lat, lon, height, math.nan, math.nan])
            else:
                trace.lost_points += 1
                fault = fault or f'line {line}: a point has lat="{words[0]:.30}" lon="{words[1]:.30}", so '
        elif element.tag == "trkseg":
            segments.append([])
        # In TCX, an activity or a course has laps or a track. In GPX, those words are a sport and a bearing.
        elif element.tag in ("trk", "rte") or any(child.tag in ("lap", "track") for child in element):
            name = one_line(element.findtext("name", ""))
            pieces = [Polyline(np.array(points), name) for points in segments if len(points) > 1]
            (routes if element.tag == "rte" else trace.pieces).extend(pieces)
            trace.empty_tracks += not pieces
            segments = [[]]
    if (root := element).tag not in ("gpx", "trainingcenterdatabase"):
        raise UserError(say("map_error.not_gpx", tag=one_line(root.tag)))
    trace.pieces = trace.pieces or routes
    if not trace.pieces:
        raise UserError(say("map_error.no_track", fault=one_line(fault, 120)).strip())
    for piece in trace.pieces:
        piece.name = piece.name or one_line(root.findtext("metadata/name") or root.findtext("name", ""))
    owner = "".join(notice.get("author", "") for notice in root.findall("metadata/copyright"))
    author = root.findtext("metadata/author/name") or root.findtext("author", "")
    trace.credit = one_line(f"© {owner}" if owner else author)
    return trace


def _words(point: Element) -> list[str]:
    """Its latitude, longitude and height, as they are written."""
    if point.tag == "trackpoint":
        paths = ("position/latitudedegrees", "position/longitudedegrees", "altitudemeters")
        return [point.findtext(path, "") for path in paths]
    return [point.get("lat", ""), point.get("lon", ""), point.findtext("ele", "")]
