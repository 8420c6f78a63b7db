"""The sides of many polygons at once, along which walls, kerbs and banks are built."""

from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, raised, unit
from anywheel_renderer.geometry.polygons import Shapes


@dataclass(frozen=True)
class Edges:
    """Each has its polygon on the left."""

    owner: Array
    """The index of the polygon."""
    ends: Array
    """(n, 2, 2)."""
    mitres: Array
    """(n, 2, 2): how the ends move when the polygon grows by a metre."""
    turns: Array
    """(n, 2): how far the outline turns left at each end, in radians."""

    @classmethod
    def of(cls, polygons: Geometry | Shapes) -> "Edges":
        rings, owner = shapely.get_rings(
            shapely.get_parts(shapely.orient_polygons(polygons)), return_index=True
        )
        points, ring = shapely.get_coordinates(rings, return_index=True)
        first = np.flatnonzero((ring[:-1] == ring[1:]) & (np.abs(np.diff(points, axis=0)).sum(axis=1) > 1e-3))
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

    def __len__(self) -> int:
        return len(self.ends)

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

    def band(self, *profile: tuple[float, float | Array]) -> Array:
        """(n, 4, 3) quads from each line of a profile to the next. Going up the profile, they face outward.

        A line is given as metres outward and a height: for all, for each edge, or for each end.
        """
        lines = [
            raised(self.ends + self.mitres * out_m, np.reshape(z, (-1, 1)) if np.ndim(z) < 2 else z)
            for out_m, z in profile
        ]
        return np.concatenate([np.hstack([below, above[:, ::-1]]) for below, above in pairwise(lines)])
