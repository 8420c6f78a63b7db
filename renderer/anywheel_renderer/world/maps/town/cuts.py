"""Cuts and joins of areas that give an area, even when rounding has left a shape slightly invalid."""

from collections.abc import Callable

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.world.maps.town.flats import Shapes, polygons_in

_GRID_M = 2.0**-13


def without(shape: Geometry, other: Geometry) -> Geometry:
    return _overlay(shapely.difference, shape, other)


def shared(shape: Geometry, other: Geometry) -> Geometry:
    return _overlay(shapely.intersection, shape, other)


def merged(shapes: Shapes) -> Geometry:
    return _overlay(shapely.union_all, np.array(shapes, object))


def merged_on(index: shapely.STRtree, shape: Geometry) -> Geometry:
    """All that touches a shape, as one."""
    return merged(index.geometries[np.sort(index.query(shape, "intersects"))])


def _overlay(operation: Callable[..., Geometry], *shapes: Geometry | Shapes) -> Geometry:
    try:
        with np.errstate(invalid="ignore"):
            result = operation(*shapes)
    except shapely.errors.GEOSException:  # on a grid it is slower, but cannot fail
        mended = (shapely.make_valid(shape, method="structure", keep_collapsed=False) for shape in shapes)
        result = operation(*mended, grid_size=_GRID_M)
    if isinstance(result, shapely.Polygon | shapely.MultiPolygon):
        return result
    return shapely.MultiPolygon(polygons_in(result).tolist())
