"""Upright boxes on the map, many at a time: rows of x, y, z, yaw, half length and half width."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WIDTH_M

X, Y, Z, YAW, HALF_LENGTH, HALF_WIDTH = range(6)
LEVELS_APART_M = 3.0
"""Boxes that are further apart in height do not meet."""
_ROW = 2**24


def footprints_of(vehicles: Array) -> Array:
    """From rows of `VEHICLE`."""
    kind = vehicles["kind"]
    return np.column_stack(
        [vehicles["x"], vehicles["y"], vehicles["z"], vehicles["yaw"], LENGTH_M[kind] / 2, WIDTH_M[kind] / 2]
    )


def overlap(a: Array, b: Array) -> Array:
    """Row by row, by the separating axes. Either may be a single row."""
    x, y, z, yaw, a_long, a_wide = a.T
    b_x, b_y, b_z, b_yaw, b_long, b_wide = b.T
    gap = (b_x - x) + 1j * (b_y - y)
    to_a, to_b = np.exp(-1j * yaw), np.exp(-1j * b_yaw)
    in_a, in_b, turn = gap * to_a, gap * to_b, to_a * to_b.conj()
    cos, sin = np.abs(turn.real), np.abs(turn.imag)
    meet: Array = (
        (np.abs(in_a.real) < a_long + b_long * cos + b_wide * sin)
        & (np.abs(in_a.imag) < a_wide + b_long * sin + b_wide * cos)
        & (np.abs(in_b.real) < b_long + a_long * cos + a_wide * sin)
        & (np.abs(in_b.imag) < b_wide + a_long * sin + a_wide * cos)
        & (np.abs(b_z - z) < LEVELS_APART_M)
    )
    return meet


def ranges(starts: Array, counts: Array) -> Array:
    """`arange(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    joined: Array = (starts - ends + counts).repeat(counts)
    joined += np.arange(len(joined))
    return joined


class Grid:
    """Finds which of many points lie near others."""

    def __init__(self, points: Array, side_m: float) -> None:
        self._side_m = side_m
        keys = self._squares(points[:, X]) * _ROW + self._squares(points[:, Y])
        self._order = keys.argsort(kind="stable")
        self._keys = keys[self._order]

    def pairs(self, points: Array, reach_m: float | Array) -> tuple[Array, Array]:
        """Indices of these points and of the grid's. Among them are all pairs within reach."""
        x, y = points[:, X], points[:, Y]
        west, east, south, north = self._squares(
            np.array([x - reach_m, x + reach_m, y - reach_m, y + reach_m])
        )
        asking = np.arange(len(points)).repeat(east - west + 1)
        columns = ranges(west, east - west + 1) * _ROW
        first = self._keys.searchsorted(columns + south[asking])
        counts = self._keys.searchsorted(columns + north[asking], "right") - first
        return asking.repeat(counts), self._order[ranges(first, counts)]

    def _squares(self, metres: Array) -> Array:
        return np.floor(metres / self._side_m).astype(np.int64)


def overlapping_pairs(boxes: Array) -> tuple[Array, Array]:
    """Each pair once."""
    radii_m = np.hypot(boxes[:, HALF_LENGTH], boxes[:, HALF_WIDTH])
    a, b = Grid(boxes, 2.0).pairs(boxes, 2 * radii_m)  # the larger of two finds the smaller
    larger = (radii_m[a] > radii_m[b]) | ((radii_m[a] == radii_m[b]) & (a < b))
    a, b = a[larger], b[larger]
    near = np.hypot(boxes[a, X] - boxes[b, X], boxes[a, Y] - boxes[b, Y]) < radii_m[a] + radii_m[b]
    a, b = a[near], b[near]
    meet = overlap(boxes[a], boxes[b])
    return a[meet], b[meet]
