"""Where a file's paving lies, for whatever must keep clear of it or pass over it."""

from collections.abc import Sequence

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.opendrive.stretches import Stretch
from anywheel_renderer.world.network.road_network import RoadNetwork

SPACING_M = 3.0
_OVERHEAD_M, _DECK_REACH_M = 3.5, 16.0


class Paved:
    """Points all over it, about `SPACING_M` apart."""

    def __init__(self, stretches: Sequence[Stretch], network: RoadNetwork) -> None:
        parts = []
        for stretch in stretches:
            rows = np.unique(
                np.linspace(0, len(stretch.s) - 1, int(np.ptp(stretch.s) / SPACING_M) + 2).astype(int)
            )
            left, right = stretch.border(1)[rows], stretch.border(-1)[rows]
            count = int(np.linalg.norm(left - right, axis=1).max() / SPACING_M) + 2
            parts.append(np.linspace(left, right, count).reshape(-1, 3))
        for circle in network.turning_circles:
            axis = np.arange(-circle.lead_in_m, circle.radius_m + 1, SPACING_M / 2)
            ahead, aside = (grid.ravel() for grid in np.meshgrid(axis, axis))
            inside = np.hypot(np.maximum(ahead, 0), aside) < circle.radius_m + 1
            spots = (ahead + 1j * aside)[inside] * np.exp(1j * circle.yaw)
            parts.append(np.column_stack([spots.real, spots.imag, 0 * spots.real]) + circle.centre)
        self.points: Array = np.vstack(parts)
        self.tree = shapely.STRtree(shapely.points(self.points[:, :2]))

    def gaps_m(self, spots: Array, reach_m: float) -> Array:
        """From each spot on the map to the nearest paving, up to a reach."""
        gaps = np.full(len(spots), reach_m)
        (found, _), distances = self.tree.query_nearest(
            shapely.points(spots[:, :2]), reach_m, True, all_matches=False
        )
        gaps[found] = distances
        return gaps

    def aloft(self, spots: Array) -> Array:
        """Which spots are on a bridge, because another road passes below or nearly so."""
        bridged = np.zeros(len(spots), bool)
        for start in range(0, len(spots) * (np.ptp(self.points[:, 2]) > _OVERHEAD_M), 2000):
            part = spots[start : start + 2000]
            i, j = self.tree.query(shapely.points(part[:, :2]), "dwithin", _DECK_REACH_M)
            step = part[i] - self.points[j]
            # No road is so steep, or so banked, that its own paving lies this far below.
            below = (step[:, 2] > _OVERHEAD_M) & (np.hypot(step[:, 0], step[:, 1]) < SPACING_M / 1.2)
            if below.any():
                over = shapely.STRtree(shapely.points(part[np.unique(i[below]), :2]))
                near, k = over.query(shapely.points(spots[:, :2]), "dwithin", _DECK_REACH_M)
                level = np.abs(spots[near, 2] - part[np.unique(i[below]), 2][k]) < _OVERHEAD_M / 2
                bridged[near[level]] = True
        return bridged
