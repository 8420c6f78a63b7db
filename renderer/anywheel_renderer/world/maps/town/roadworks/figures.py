"""Shapes on the map, and the triangles and edges that they are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.world.maps.town.flats import anticlockwise, polygons_in, raised

NOTHING = shapely.MultiPolygon()


def areas(shape: Geometry, least_m2: float = 1e-6) -> Geometry:
    """Without the lines, points and crumbs that overlays leave."""
    if isinstance(shape, shapely.Polygon):
        return shape if shape.area > least_m2 else NOTHING
    parts = polygons_in(shape, least_m2)
    return shapely.multipolygons(parts) if len(parts) else NOTHING


def mended(shape: Geometry) -> Geometry:
    """Buffers now and then cross themselves by a hair, which stops the next overlay."""
    return shape if shape.is_valid else areas(shapely.make_valid(shape))


def merged(shapes: Sequence[Geometry] | Array) -> Geometry:
    try:
        return areas(shapely.union_all(shapes))
    except shapely.errors.GEOSException:
        return areas(shapely.union_all([mended(shape) for shape in shapes]))


def without_holes(shape: Geometry, below_m2: float) -> Geometry:
    filled = [
        shapely.Polygon(part.exterior, [h for h in part.interiors if shapely.Polygon(h).area > below_m2])
        for part in shapely.get_parts(areas(shape))
    ]
    return merged(filled)


def subdivided(shape: Geometry, longest_m: float) -> Geometry:
    """With no longer edge. Ring by ring, because `segmentize` can lose a part of a polygon."""
    rings = [shapely.segmentize(shapely.get_rings(part), longest_m) for part in shapely.get_parts(shape)]
    return merged([mended(shapely.Polygon(outer, holes)) for outer, *holes in rings])


def band(lines: Geometry | Array, half_m: float | Array) -> Geometry:
    """Square-ended strips along one line or many."""
    return shapely.buffer(lines, half_m, quad_segs=4, cap_style="flat")


class ShapeIndex:
    """Many shapes, of which a few are wanted at a time."""

    def __init__(self, shapes: Sequence[Geometry] | Array) -> None:
        self._tree = shapely.STRtree(shapes)

    def near(self, place: Geometry) -> Geometry:
        return merged(self._tree.geometries[np.sort(self._tree.query(place, "intersects"))])

    def within(self, frame: Geometry) -> Geometry:
        found = self._tree.geometries[np.sort(self._tree.query(frame))]
        out = ~shapely.contains_properly(frame, shapely.envelope(found))
        found[out] = shapely.intersection(found[out], frame)
        return merged(found)

    def reach(self, shapes: Array, distance_m: float) -> Array:
        """Which of some other shapes come this near to one."""
        return np.isin(np.arange(len(shapes)), self._tree.query(shapes, "dwithin", distance_m)[0])


def triangles(shape: Geometry | Array) -> Array:
    """(n, 3, 3) at a height of 0, anticlockwise. Delaunay's are short, so they follow a slope."""
    found = [np.zeros((0, 2))]
    for part in shapely.get_parts(shape):
        try:
            pieces = shapely.constrained_delaunay_triangles(part)
        except shapely.errors.GEOSException:  # it can fail where a hole touches the outline
            pieces = shapely.constrained_delaunay_triangles(part.buffer(1e-3, join_style="bevel"))
        found.append(shapely.get_coordinates(pieces))
    return raised(anticlockwise(np.concatenate(found).reshape(-1, 4, 2)[:, :3], least_m2=5e-7), 0.0)


@dataclass
class Boundary:
    """Pieces of an outline, each with the inside on its left."""

    ends: Array
    """(n, 2, 2)."""
    mitres: Array
    """(n, 2, 2): at each end, the step to an outline that lies a metre further out."""

    @classmethod
    def of(cls, shape: Geometry) -> "Boundary":
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
        points, ring = shapely.get_coordinates(rings, return_index=True)
        ends = np.stack([points[:-1], points[1:]], axis=1)
        kept = (ring[:-1] == ring[1:]) & (np.abs(ends[:, 1] - ends[:, 0]).sum(axis=1) > 1e-3)
        ends, ring = ends[kept], ring[:-1][kept]
        out = unit(ends[:, 1] - ends[:, 0])[:, ::-1] * (1, -1)
        first, last = np.searchsorted(ring, ring), np.searchsorted(ring, ring, "right") - 1
        index = np.arange(len(ring))
        neighbours = np.where(index == first, last, index - 1), np.where(index == last, first, index + 1)
        mitres = [
            (out + out[n]) / np.maximum(1 + (out * out[n]).sum(axis=1), 0.6)[:, None] for n in neighbours
        ]
        return cls(ends, np.stack(mitres, axis=1))

    def __len__(self) -> int:
        return len(self.ends)

    def only(self, chosen: Array) -> "Boundary":
        return Boundary(self.ends[chosen], self.mitres[chosen])

    def beyond(self, distance_m: float) -> Array:
        """A point outside the middle of each."""
        out = unit(self.ends[:, 1] - self.ends[:, 0])[:, ::-1] * (1, -1)
        points: Array = self.ends.mean(axis=1) + out * distance_m
        return points

    def swept(self, profile: Sequence[tuple[float, float | Array]]) -> Array:
        """Quads along a profile of (metres out, height) points. Going outward, they face up."""
        lines = [
            np.concatenate([self.ends + self.mitres * out, (np.zeros((len(self), 2)) + z)[..., None]], axis=2)
            for out, z in profile
        ]
        return np.concatenate(
            [np.stack([a[:, 0], b[:, 0], b[:, 1], a[:, 1]], axis=1) for a, b in pairwise(lines)]
        )


class Lines:
    """Lines in three dimensions, looked up from the map."""

    def __init__(self, lines: Sequence[Array]) -> None:
        steps = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
        self._steps = np.concatenate([np.zeros((0, 2, 3)), *steps])
        self._tree = shapely.STRtree(shapely.linestrings(self._steps[..., :2]))

    def heights(self, points: Array) -> Array:
        """Of the nearest line to each point of an (..., 2) array."""
        flat = points.reshape(-1, 2)
        nearest = self._tree.query_nearest(shapely.points(flat), all_matches=False)[1]
        return self._height(flat, nearest).reshape(points.shape[:-1])

    def passing(self, ends: Array, distance_m: float | Array) -> tuple[Array, Array]:
        """For every line that passes this near to one of (n, 2, 2) edges: which edge, and at what height."""
        edge, step = self._tree.query(shapely.linestrings(ends), "dwithin", distance_m)
        return edge, self._height(ends[edge].mean(axis=1), step)

    def alongside(self, points: Array, aside: Array, reach_m: float, rises_m: tuple[float, float]) -> Array:
        """From (n, 3) points in (n, 2) directions, how far it is to the middle between each and a line
        that runs beside it, higher or lower by between `rises_m`. It is infinite where none does."""
        rays = np.stack([points[:, :2], points[:, :2] + aside * reach_m], axis=1)
        ray, step = self._tree.query(shapely.linestrings(rays), "intersects")
        across = unit(self._steps[step, 1, :2] - self._steps[step, 0, :2])[:, ::-1] * (1, -1)
        cosine = np.abs((across * aside[ray]).sum(axis=1))
        gap = np.abs(((self._steps[step, 0, :2] - points[ray, :2]) * across).sum(axis=1))
        met = points[ray, :2] + aside[ray] * (gap / np.maximum(cosine, 0.1))[:, None]
        rise = np.abs(self._height(met, step) - points[ray, 2])
        chosen = (cosine > 0.7) & (rise > rises_m[0]) & (rise < rises_m[1])
        middles = np.full(len(points), np.inf)
        np.minimum.at(middles, ray[chosen], (gap / (1 + cosine))[chosen])
        return middles

    def _height(self, points: Array, step: Array) -> Array:
        start, reach = self._steps[step, 0], self._steps[step, 1] - self._steps[step, 0]
        share = ((points - start[:, :2]) * reach[:, :2]).sum(axis=1) / (
            (reach[:, :2] ** 2).sum(axis=1) + 1e-12
        )
        heights: Array = start[:, 2] + np.clip(share, 0, 1) * reach[:, 2]
        return heights
