"""Polygons in bulk, as the triangles that fill them and the edges that bound them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import mapbox_earcut
import numpy as np
import shapely
from shapely import Geometry, Polygon

from anywheel_renderer.geometry.arrays import Array, unit

Shapes = Sequence[Geometry] | Array


def polygons_in(shapes: Geometry | Shapes, least_m2: float = 1e-4) -> Array:
    """The polygons in what a cut leaves, without its lines, points and crumbs."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    polygons: Array = parts[shapely.area(parts) > least_m2]
    return polygons


def raised(points: Array, z: float | Array) -> Array:
    """(..., 2) points at a height."""
    return np.concatenate([points, np.broadcast_to(z, points.shape[:-1])[..., None]], axis=-1)


def areas_m2(triangles: Array) -> Array:
    """Seen from above. It is negative for a clockwise triangle."""
    a, b = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    areas: Array = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
    return areas


def triangles_of(shapes: Geometry | Shapes) -> Array:
    """(n, 3, 2), anticlockwise, with no corners but those of the shapes."""
    return anticlockwise(np.concatenate([np.zeros((0, 3, 2)), *map(_filled, polygons_in(shapes))]))


def anticlockwise(triangles: Array, least_m2: float = 1e-6) -> Array:
    """All turned to face up, and without the slivers."""
    areas = areas_m2(triangles)
    turned: Array = np.where((areas < 0)[:, None, None], triangles[:, ::-1], triangles)
    kept: Array = turned[np.abs(areas) > least_m2]
    return kept


def _filled(polygon: Polygon) -> Array:
    try:
        corners: Array = shapely.get_coordinates(shapely.constrained_delaunay_triangles(polygon))
    except shapely.errors.GEOSException:  # holes that touch can defeat it; earcut's triangles are thinner
        rings = shapely.get_rings(polygon)
        corners, ends = shapely.get_coordinates(rings), np.cumsum(shapely.get_num_coordinates(rings))
        return corners[mapbox_earcut.triangulate_float64(corners, ends.astype(np.uint32))].reshape(-1, 3, 2)
    return corners.reshape(-1, 4, 2)[:, :3]


@dataclass(frozen=True)
class Edges:
    """The sides of polygons, each with its polygon on the left."""

    owner: Array
    """The index of the polygon."""
    ends: Array
    """(n, 2, 2)."""
    mitres: Array
    """(n, 2, 2): how the ends move when the polygon grows by a metre."""
    turns: Array
    """(n, 2): how far the outline turns left at each end, in radians."""

    @classmethod
    def of(cls, polygons: Shapes) -> "Edges":
        tidy = shapely.orient_polygons(shapely.remove_repeated_points(np.array(polygons, object)))
        rings, owner = shapely.get_rings(tidy, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        first = np.flatnonzero(ring[:-1] == ring[1:])
        ends, ring = np.stack([points[first], points[first + 1]], axis=1), ring[first]
        start, count = np.searchsorted(ring, ring), np.bincount(ring)[ring]
        after = start + (np.arange(len(ring)) - start + 1) % count
        along = unit(ends[:, 1] - ends[:, 0])
        cos = (along * along[after]).sum(axis=1)
        turn = np.arctan2(along[:, 0] * along[after, 1] - along[:, 1] * along[after, 0], cos)
        mitre = (along + along[after])[:, ::-1] * (1, -1) / np.maximum(1 + cos, 0.4)[:, None]
        before = np.argsort(after)
        return cls(
            owner[ring],
            ends,
            np.stack([mitre[before], mitre], axis=1),
            np.stack([turn[before], turn], axis=1),
        )

    def only(self, chosen: Array) -> "Edges":
        return Edges(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def lengths_m(self) -> Array:
        lengths: Array = np.linalg.norm(self.ends[:, 1] - self.ends[:, 0], axis=1)
        return lengths

    @property
    def outward(self) -> Array:
        normals: Array = unit(self.ends[:, 1] - self.ends[:, 0])[:, ::-1] * (1, -1)
        return normals

    def at(self, share: float | Array, out_m: float = 0.0) -> Array:
        """A point part of the way along each edge, and some way outside it."""
        along = (self.ends[:, 1] - self.ends[:, 0]) * np.reshape(share, (-1, 1))
        points: Array = self.ends[:, 0] + along + self.outward * out_m
        return points

    def band(self, low: tuple[float, float | Array], high: tuple[float, float | Array]) -> Array:
        """(n, 4, 3) quads between two lines, each given as metres outward and a height."""
        below, above = (
            raised(self.ends + self.mitres * out_m, np.reshape(z, (-1, 1))) for out_m, z in (low, high)
        )
        return np.concatenate([below, above[:, ::-1]], axis=1)
