"""Valid polygons from closed ways and multipolygons."""

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.polygons import mended

_SMALLEST_M2 = 2.0


def enclosed(ring: Array) -> Geometry:
    """A ring that is open, or crosses itself, is mended."""
    if len(ring) < 3 or (len(ring) == 3 and (ring[0] == ring[-1]).all()):
        return Polygon()
    return mended(shapely.polygons(ring))


def join(lines: list[Array], directed: bool = False) -> tuple[list[Array], list[Array]]:
    """Lines end to end: the rings that they make, and the chains that stay open."""
    rings = [line for line in lines if (line[0] == line[-1]).all()]
    loose = [LineString(line) for line in lines if (line[0] != line[-1]).any()]
    chains: list[Array] = []
    for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(loose), directed=directed)):
        (rings if line.is_closed else chains).append(shapely.get_coordinates(line))
    return rings, chains


def nested(outer: list[Geometry], inner: list[Geometry]) -> Geometry:
    """From the largest ring down, so that a pond on an island in a lake is water again."""
    shape = Polygon()
    rings = [(ring, False) for ring in outer] + [(ring, True) for ring in inner]
    for ring, is_hole in sorted(rings, key=lambda entry: -entry[0].area):
        # A role is often left out, so an outer ring within the shape is a hole too.
        shape = shape.difference(ring) if is_hole or shape.contains(ring) else shape.union(ring)
    return shape


def cropped(shape: Geometry, frame: Polygon) -> list[Polygon]:
    if not frame.contains(shape):
        shape = shape.intersection(frame)
    parts = [shape] if isinstance(shape, Polygon) else shapely.get_parts(shape)
    return [part for part in parts if isinstance(part, Polygon) and part.area >= _SMALLEST_M2]


def cropped_lines(line: Array, frame: Polygon) -> list[Array]:
    """They keep their direction."""
    whole = shapely.linestrings(line)
    if frame.contains(whole):
        parts = [whole]
    else:
        parts = list(shapely.get_parts(shapely.clip_by_rect(whole, *frame.bounds)))
    lines = [shapely.get_coordinates(part) for part in parts if part.length > 0.1]
    return [line[np.append(True, np.diff(line, axis=0).any(axis=1))] for line in lines]
