"""Areas on the map, through shapely: cutting, joining and filling them with triangles.

Every cut and join gives an area, even when rounding has left a shape slightly invalid.
"""

from collections.abc import Callable, Sequence

import numpy as np
import shapely
from shapely import Geometry, MultiPolygon, Polygon

from anywheel_renderer.geometry.arrays import Array

Shapes = Sequence[Geometry] | Array

NOTHING = MultiPolygon()
_CRUMB_M2 = 1e-6
_GRID_M = 2.0**-13


def _parts(shapes: Geometry | Shapes) -> Array:
    """Each `get_parts` copies every point, so it is called no more often than the nesting needs."""
    if isinstance(shapes, Polygon):
        return np.array([shapes], object)
    parts: Array = shapely.get_parts(shapes)
    return parts if isinstance(shapes, MultiPolygon) else shapely.get_parts(parts)


def polygons_in(shapes: Geometry | Shapes, least_m2: float = 1e-4) -> Array:
    """The polygons in some shapes, without their lines, points and crumbs."""
    parts = _parts(shapes)
    polygons: Array = parts[shapely.area(parts) > least_m2]
    return polygons


def without_crumbs(shape: Geometry, least_m2: float = _CRUMB_M2) -> Geometry:
    """`polygons_in` as one shape."""
    if isinstance(shape, Polygon):
        return shape if shape.area > least_m2 else NOTHING
    parts = polygons_in(shape, least_m2)
    if isinstance(shape, MultiPolygon) and len(parts) == shapely.get_num_geometries(shape) > 0:
        return shape
    return shapely.multipolygons(parts) if len(parts) else NOTHING


def mended(shape: Geometry) -> Geometry:
    """A valid shape. Maps have rings that cross themselves, and now and then a buffer does so by a hair."""
    return shape if shape.is_valid else shapely.make_valid(shape, method="structure", keep_collapsed=False)


def without(shape: Geometry, other: Geometry) -> Geometry:
    return _overlay(shapely.difference, shape, other)


def shared(shape: Geometry, other: Geometry) -> Geometry:
    return NOTHING if other is NOTHING else _overlay(shapely.intersection, shape, other)


def merged(shapes: Shapes) -> Geometry:
    return _overlay(shapely.union_all, np.array(shapes, object)) if len(shapes) else NOTHING


def _overlay(operation: Callable[..., Geometry], *shapes: Geometry | Shapes) -> Geometry:
    try:
        with np.errstate(invalid="ignore"):
            return without_crumbs(operation(*shapes))
    except shapely.errors.GEOSException:  # on a grid it is slower, but cannot fail
        valid = (shapely.make_valid(shape, method="structure", keep_collapsed=False) for shape in shapes)
        return without_crumbs(operation(*valid, grid_size=_GRID_M))


def without_holes(shape: Geometry, below_m2: float) -> Geometry:
    filled = [
        Polygon(part.exterior, [hole for hole in part.interiors if Polygon(hole).area > below_m2])
        for part in polygons_in(shape, _CRUMB_M2)
    ]
    return merged(filled)


def subdivided(shape: Geometry, longest_m: float) -> Geometry:
    """With no longer edge. Ring by ring, because `segmentize` can lose a part of a polygon."""
    rings = [shapely.segmentize(shapely.get_rings(part), longest_m) for part in shapely.get_parts(shape)]
    return merged([mended(Polygon(outer, holes)) for outer, *holes in rings])


def band(lines: Geometry | Array, half_m: float | Array) -> Geometry:
    """Square-ended strips along one line or many."""
    return shapely.buffer(lines, half_m, quad_segs=4, cap_style="flat")


def areas_m2(triangles: Array) -> Array:
    """Seen from above. It is negative for a clockwise triangle."""
    a, b = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    areas: Array = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
    return areas


def triangles_of(shapes: Geometry | Shapes) -> Array:
    """(n, 3, 2), anticlockwise. They are Delaunay's, which are short and so can follow a slope."""
    return triangles_in(polygons_in(shapes, _CRUMB_M2))[0]


def triangles_in(polygons: Array) -> tuple[Array, Array]:
    """`triangles_of` for many polygons at once, with the index of the polygon that each triangle is in."""
    large = np.flatnonzero(shapely.area(polygons) > _CRUMB_M2)
    try:
        filled = shapely.constrained_delaunay_triangles(polygons[large])
    except shapely.errors.GEOSException:
        filled = [_filled(polygon) for polygon in polygons[large]]
    corners, owners = shapely.get_coordinates(filled, return_index=True)
    triangles = corners.reshape(-1, 4, 2)[:, :3]
    areas = areas_m2(triangles)
    turned = np.where((areas < 0)[:, None, None], triangles[:, ::-1], triangles)
    kept = np.abs(areas) > _CRUMB_M2
    return turned[kept], large[owners[::4][kept]]


def triangles_of_each(shapes: Shapes) -> list[Array]:
    """`triangles_of` for each of many polygons or multipolygons."""
    parts, wholes = shapely.get_parts(np.array(shapes, object), return_index=True)
    triangles, owners = triangles_in(parts)
    return np.split(triangles, np.searchsorted(wholes[owners], np.arange(len(shapes))))[1:]


def _filled(polygon: Polygon) -> Geometry:
    try:
        return shapely.constrained_delaunay_triangles(polygon)
    except shapely.errors.GEOSException:  # it can fail where rings touch, and a millimetre parts them
        return shapely.constrained_delaunay_triangles(polygon.buffer(1e-3, join_style="bevel"))


class ShapeIndex:
    """Many shapes, of which a few are wanted at a time."""

    def __init__(self, shapes: Shapes) -> None:
        self._tree = shapely.STRtree(shapes)

    def near(self, place: Geometry) -> Geometry:
        """All that touches a place, as one shape."""
        return merged(self._tree.geometries[np.sort(self._tree.query(place, "intersects"))])

    def within(self, frame: Geometry) -> Geometry:
        """All that lies in a rectangle, as one shape."""
        found = self._tree.geometries[np.sort(self._tree.query(frame))]
        out = ~shapely.contains_properly(frame, shapely.envelope(found))
        found[out] = shapely.intersection(found[out], frame)
        return merged(found)

    def reach(self, shapes: Array, distance_m: float) -> Array:
        """Which of some other shapes come this near to one."""
        # Shapely indexes the edges of the shapes that it is asked about, so those should be the large ones.
        others, own = shapely.STRtree(shapes), self._tree.geometries
        pairs = others.query(own, "dwithin", distance_m) if distance_m else others.query(own, "intersects")
        return np.bincount(pairs[1], minlength=len(shapes)) > 0
