"""Lays out a road's centre line as surveyors do: straights joined by arcs."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit

STEP_M = 2.0


def closed_line(corners: Sequence[tuple[float, float, float]]) -> Array:
    """Points (n, 2) about `STEP_M` apart round a polygon of (x, y, radius), starting at its first corner.

    A radius shrinks where two arcs would otherwise overlap.
    """
    points, radii = np.array(corners)[:, :2], np.array(corners)[:, 2]
    leaving = np.roll(points, -1, axis=0) - points
    lengths, after = np.linalg.norm(leaving, axis=1), unit(leaving)
    before = np.roll(after, 1, axis=0)
    turns = np.arctan2(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0], (before * after).sum(axis=1))
    reach = radii * np.tan(np.abs(turns) / 2)
    room = np.minimum(lengths / np.maximum(reach + np.roll(reach, -1), 1e-9), 1.0)
    reach *= np.minimum(room, np.roll(room, 1))

    pieces = []
    for point, direction, turn, back in zip(points, before, turns, reach, strict=True):
        if abs(turn) < 1e-6 or back == 0:
            pieces.append(point[None])
            continue
        radius = back / math.tan(turn / 2)  # negative in a right bend
        centre = point - direction * back + np.array([-direction[1], direction[0]]) * radius
        angles = math.atan2(direction[1], direction[0]) + np.linspace(
            0, turn, int(abs(turn * radius) * 2) + 2
        )
        pieces.append(centre + radius * np.column_stack([np.sin(angles), -np.cos(angles)]))
    line = np.vstack([*pieces, pieces[0][:1]])
    stations = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])
    even = np.linspace(0, stations[-1], round(stations[-1] / STEP_M), endpoint=False)
    return np.column_stack([np.interp(even, stations, axis) for axis in line.T])


def smoothed(values: Array, over_m: float) -> Array:
    """A moving average of values that are `STEP_M` apart round a closed line."""
    half = round(over_m / STEP_M / 2)
    window = np.hanning(2 * half + 3)[1:-1]
    return np.convolve(np.pad(values, half, mode="wrap"), window / window.sum(), mode="valid")
