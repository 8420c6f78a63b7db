"""Smooths lines. A line is rows of x, y, height and width; a closed one does not repeat its first row."""

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array, unit

_CORNER_CUT_M = 14.0
_ROUNDING_STEP_M = 4.0
_LEG_STEPS = 40
_SPREADING_PASSES, _ROUNDING_PASSES = 30, 120


def stations_of(line: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(line[:, :2], axis=0).T))])


def rows_at(line: Array, s: Array) -> Array:
    stations = stations_of(line)
    return np.column_stack([np.interp(s, stations, column) for column in line.T])


def resampled(line: Array, step_m: float, closed: bool) -> Array:
    line = np.vstack([line, line[:1]]) if closed else line
    length = stations_of(line)[-1]
    return rows_at(line, np.linspace(0, length, max(round(length / step_m), 4) + (not closed), not closed))


def blurred(values: Array, sigma: float, closed: bool) -> Array:
    """A Gaussian average over `sigma` rows, which leaves an open line's ends where they are."""
    if values.ndim == 2:
        return np.column_stack([blurred(column, sigma, closed) for column in values.T])
    half = int(3 * sigma) + 1
    window = np.exp(-0.5 * (np.arange(-half, half + 1) / sigma) ** 2)
    padded = np.pad(values, half, "wrap") if closed else np.pad(values, half, "reflect", reflect_type="odd")
    return np.convolve(padded, window / window.sum(), "valid")


def windows(values: Array, half: int, closed: bool) -> Array:
    """For each value, a row of those within `half` places of it."""
    padded = np.pad(values, half, "wrap") if closed else np.pad(values, half, "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1)


def widened(chosen: Array, places: int, closed: bool) -> Array:
    """True within so many places of a true value."""
    return np.asarray(windows(chosen, places, closed).any(axis=1))


def runs(chosen: Array) -> list[tuple[int, int]]:
    """The first and last index of each unbroken run."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
    return [(first, after - 1) for first, after in edges.tolist()]


def near_pairs(points: Array, others: Array, reach_m: float) -> tuple[Array, Array, Array]:
    """Indices into both, and the distance, for each pair within reach on the map."""
    x, y = points[:, 0], points[:, 1]
    tree = shapely.STRtree(shapely.points(others[:, :2]))
    i, j = tree.query(shapely.box(x - reach_m, y - reach_m, x + reach_m, y + reach_m))
    gaps = np.hypot(x[i] - others[j, 0], y[i] - others[j, 1])
    near = gaps < reach_m
    return i[near], j[near], gaps[near]


def left_normals(line: Array, closed: bool) -> Array:
    flat = line[:, :2]
    along = np.roll(flat, -1, axis=0) - np.roll(flat, 1, axis=0) if closed else np.gradient(flat, axis=0)
    return unit(along[:, ::-1] * (-1, 1))


def without_stops(line: Array, step_m: float) -> Array:
    """Drops each point that is within a step of the last one kept."""
    kept, last_x, last_y = [], np.inf, np.inf
    for index, (x, y) in enumerate(line[:, :2].tolist()):
        if (x - last_x) ** 2 + (y - last_y) ** 2 >= step_m**2:
            kept.append(index)
            last_x, last_y = x, y
    return line[kept]


def cut_corners(line: Array, closed: bool) -> Array:
    """Chaikin's corner cutting, held near the corners so that long straights stay straight."""
    for cut_m in (_CORNER_CUT_M, _CORNER_CUT_M / 2):
        starts, ends = (line, np.roll(line, -1, axis=0)) if closed else (line[:-1], line[1:])
        steps = ends - starts
        cut = steps * (cut_m / np.maximum(np.hypot(steps[:, 0], steps[:, 1]), 4 * cut_m))[:, None]
        inner = np.stack([starts + cut, ends - cut], axis=1).reshape(-1, line.shape[1])
        line = inner if closed else np.vstack([line[:1], inner, line[-1:]])
    return line


def with_open_hairpins(line: Array, radius_m: float, closed: bool) -> Array:
    """Moves the legs of each hairpin that is too tight apart, so that the bend fits where it is."""
    line = resampled(line, _ROUNDING_STEP_M, closed)
    tight = _bulges(line, closed)[1] * radius_m > 1
    legs = np.flatnonzero(widened(tight, _LEG_STEPS, closed))
    wanted_m = 2 * radius_m + 5
    i, j, gaps = near_pairs(line[legs], line[legs], wanted_m)
    i, j, normals = legs[i], legs[j], left_normals(line, closed)
    apart = np.minimum(np.abs(i - j), len(line) - np.abs(i - j)) if closed else np.abs(i - j)
    facing = np.flatnonzero(((normals[i] * normals[j]).sum(axis=1) < -0.8) & (apart < 2 * _LEG_STEPS))
    facing = facing[np.argsort(-gaps[facing])]  # so that the nearest is written last
    i, j = i[facing], j[facing]
    across = ((line[i, :2] - line[j, :2]) * normals[i]).sum(axis=1)
    pushes = np.zeros(len(line))
    pushes[i] = np.sign(across) * (wanted_m - gaps[facing]) / 2
    line[:, :2] += blurred(normals * pushes[:, None], 3.0, closed)
    return line


def rounded(line: Array, radius_m: float, closed: bool) -> tuple[Array, int]:
    """The line with no bend tighter than a radius or than its own width allows, and how many were."""
    count = 0
    for attempt in range(_ROUNDING_PASSES):
        line = resampled(line, _ROUNDING_STEP_M, closed)
        least_m = np.maximum(radius_m, line[:, 3] / 2 + 2.0)
        tightness = _bulges(line, closed)[1] * least_m
        count = count if attempt else len(runs(widened(tightness > 1, 3, closed)))
        if tightness.max() < 0.88 or len(line) < 8:
            break
        for _ in range(40 if attempt < _SPREADING_PASSES else 6):
            bulges, curvatures = _bulges(line, closed)
            excess = np.maximum(1 - 0.78 / np.maximum(curvatures * least_m, 1e-9), 0)[:, None]
            if attempt < _SPREADING_PASSES:  # pushing the neighbours out widens a hairpin where it is
                push = 0.4 * bulges * excess
                spread = np.roll(push, 1, axis=0) + np.roll(push, -1, axis=0)
                line[:, :2] += push - spread / 2
            else:  # what is still too tight is drawn back until it fits
                line[:, :2] += 0.5 * bulges * widened(excess[:, 0] > 0.1, 2, closed)[:, None]
    return line, count


def _bulges(line: Array, closed: bool) -> tuple[Array, Array]:
    """From each point to the middle of its neighbours, and the size of the curvature there."""
    flat = line[:, :2]
    before, after = flat - np.roll(flat, 1, axis=0), np.roll(flat, -1, axis=0) - flat
    turns = np.arctan2(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0], (before * after).sum(axis=1))
    bulges, curvatures = (
        (after - before) / 2,
        2 * np.abs(turns) / (np.hypot(*before.T) + np.hypot(*after.T) + 1e-9),
    )
    if not closed:
        bulges[[0, -1]], curvatures[[0, -1]] = 0.0, 0.0
    return bulges, curvatures
