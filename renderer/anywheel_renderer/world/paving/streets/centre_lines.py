"""The centre lines of streets, with their heights, looked up from the map."""

from collections.abc import Sequence

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array, unit


class CentreLines:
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
