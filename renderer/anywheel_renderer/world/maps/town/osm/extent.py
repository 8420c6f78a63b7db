"""Finds the town in a file that also holds stray nodes, and ways that run far out of it."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.osm.elements import Degrees

Box = tuple[float, float, float, float]
"""West, south, east and north."""

MARGIN_M = 50.0
_CELL_DEGREES = 0.01
_GAP_M = 2500.0
"""Roads beyond this much empty country are not the town's."""
_ENOUGH_WAYS = 30
"""With fewer, their ends say little about what was exported."""


def busiest(degrees: Array) -> Degrees:
    """One of the points, in the middle of where they are thickest."""
    cells = np.floor(degrees / _CELL_DEGREES) @ (100_000, 1)
    values, counts = np.unique(cells, return_counts=True)
    crowd = degrees[cells == values[counts.argmax()]]
    latitude, longitude = crowd[np.abs(crowd - np.median(crowd, axis=0)).sum(axis=1).argmin()]
    return float(latitude), float(longitude)


def around(points: Array, margin_m: float = 0.0) -> Box:
    (west, south), (east, north) = points.min(axis=0) - margin_m, points.max(axis=0) + margin_m
    return float(west), float(south), float(east), float(north)


def overlap(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def within(points: Array, box: Box) -> Array:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=1))


def find_town(lines: list[Array]) -> Box:
    """The box of these roads and buildings, which are in metres from a point in the town."""
    points = np.concatenate(lines)
    distances = np.sort(np.abs(points).max(axis=1))
    gaps = np.flatnonzero(np.diff(distances) > _GAP_M)
    reach = max(distances[gaps[0]] if len(gaps) else distances[-1], 1.0)
    boxes = np.array([(*line.min(axis=0), *line.max(axis=0)) for line in lines])
    boxes = boxes[(boxes[:, :2] <= reach).all(axis=1) & (boxes[:, 2:] >= -reach).all(axis=1)]
    near = points[np.abs(points).max(axis=1) <= reach + _GAP_M]
    # An export holds each way that touches its box, so the least box that touches them all is about that.
    core = np.array([boxes[:, 2:].min(axis=0), boxes[:, :2].max(axis=0)])
    slack_m = 2 * MARGIN_M if len(boxes) >= _ENOUGH_WAYS else _GAP_M
    if len(near) < len(points) and len(boxes) < _ENOUGH_WAYS:
        near = np.concatenate([near, np.full((1, 2), 4 * MARGIN_M), np.full((1, 2), -4 * MARGIN_M)])
    return overlap(around(core, slack_m), around(near, MARGIN_M))
