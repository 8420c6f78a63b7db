"""Smooth centre lines from a map's corners. Points are complex numbers here: east + i north."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.street_graph import Leg, Segment, chains, legs_from, parts

_STRAIGHT_M = 0.12  # a point this near to the line between its neighbours is left out
_CUT_M = 0.7  # how far a rounded corner may leave the mapped one, unless it needs more for its radius
_RADIUS_M = 7.0
_LONGEST_TANGENT_M = 25.0
_STEP_RAD = math.radians(9)
_THROUGH_RAD = math.radians(40)  # a street that bends less than this at a junction runs through it
_ROUND_SHARE = 0.1  # of its radius: a roundabout further than this from a circle is left its own shape
_CLOSEST_M = 0.05


def smooth_segments(segments: Sequence[Segment]) -> None:
    """Round the corners, in place. Segments that share a node still end on one point."""
    lines = shapely.simplify([shapely.LineString(segment.points) for segment in segments], _STRAIGHT_M)
    corners = [[complex(x, y) for x, y in shapely.get_coordinates(line).tolist()] for line in lines]
    nodes: dict[int, complex] = {}
    smooth = _roundabouts(segments, nodes)
    strokes = chains(len(segments), _joints(segments, corners, set(smooth)))
    for stroke in sorted(strokes, key=lambda stroke: min(segments[i].way.rank for i, _ in stroke)):
        if stroke[0][0] in smooth:
            continue
        runs = [corners[i] if ahead else corners[i][::-1] for i, ahead in stroke]
        for (i, ahead), run in zip(stroke, _rounded(runs), strict=True):
            smooth[i] = run if ahead else run[::-1]
        for i, ahead in stroke[1:]:  # the chief street through a junction says where it lies
            nodes.setdefault(segments[i].start if ahead else segments[i].end, smooth[i][0 if ahead else -1])
    for i, segment in enumerate(segments):
        line = smooth[i]
        segment.points = _pinned(
            line, nodes.setdefault(segment.start, line[0]), nodes.setdefault(segment.end, line[-1])
        )


def _joints(
    segments: Sequence[Segment], corners: list[list[complex]], done: set[int]
) -> Iterator[Sequence[Leg]]:
    for legs in legs_from(segments).values():
        away = {
            (i, ahead): corners[i][1] - corners[i][0] if ahead else corners[i][-2] - corners[i][-1]
            for i, ahead in legs
            if i not in done
        }
        bends = [(abs(cmath.phase(-away[a] * away[b].conjugate())), a, b) for a, b in combinations(away, 2)]
        for bend, a, b in sorted(bends):
            if a in away and b in away and bend < (2.2 if len(legs) == 2 else _THROUGH_RAD):
                del away[a], away[b]
                yield a, b


def _rounded(runs: list[list[complex]]) -> Iterator[list[complex]]:
    """Each corner becomes a parabola. One between two runs is shared out at its middle."""
    ring = runs[0][0] == runs[-1][-1] and len(runs) > 1
    for k, run in enumerate(runs):
        line = [run[0]]
        if k > 0 or ring:
            bend = _corner(runs[k - 1][-2], run[0], run[1])
            line = bend[len(bend) // 2 :]
        for before, at, after in zip(run, run[1:], run[2:], strict=False):
            line += _corner(before, at, after)
        if k + 1 < len(runs) or ring:
            bend = _corner(run[-2], run[-1], runs[(k + 1) % len(runs)][1])
            yield line + bend[: len(bend) // 2 + 1]
        else:
            yield [*line, run[-1]]


def _corner(before: complex, at: complex, after: complex) -> list[complex]:
    """An odd number of points."""
    back, on = before - at, after - at
    half = abs(cmath.phase(-on * back.conjugate())) / 2
    if half < _STEP_RAD / 6 or not back or not on:
        return [at]
    tangent = min(max(2 * _CUT_M / math.sin(half), _RADIUS_M * math.tan(half)), _LONGEST_TANGENT_M)
    tangent = min(tangent, abs(back) / 2, abs(on) / 2)
    back, on = back * tangent / abs(back), on * tangent / abs(on)
    steps = 2 * math.ceil(half / _STEP_RAD)
    return [at + back * (1 - k / steps) ** 2 + on * (k / steps) ** 2 for k in range(steps + 1)]


def _roundabouts(segments: Sequence[Segment], nodes: dict[int, complex]) -> dict[int, list[complex]]:
    """Arcs of the best circle through each roundabout (Kasa's fit), with its nodes moved onto it."""
    chosen = np.array([i for i, segment in enumerate(segments) if segment.way.roundabout], dtype=int)
    labels = parts([segments[i] for i in chosen])
    arcs = {}
    for label in np.unique(labels):
        ring = chosen[labels == label].tolist()
        points = np.vstack([segments[i].points for i in ring])
        fit = np.linalg.lstsq(np.column_stack([2 * points, np.ones(len(points))]), (points**2).sum(axis=1))[0]
        centre = complex(fit[0], fit[1])
        radii = np.abs(points @ (1, 1j) - centre)
        radius = float(radii.mean())
        whole = {segments[i].start for i in ring} == {segments[i].end for i in ring}
        if not whole or len(points) < 6 or np.abs(radii - radius).max() > min(_ROUND_SHARE * radius, 2.5):
            continue
        for i in ring:
            first, *_, last = np.unwrap(np.angle(segments[i].points @ (1, 1j) - centre))
            angles = np.linspace(first, last, math.ceil(abs(last - first) / _STEP_RAD) + 2)
            arcs[i] = (centre + radius * np.exp(1j * angles)).tolist()
            nodes[segments[i].start] = arcs[i][0]
    return arcs


def _pinned(line: list[complex], start: complex, end: complex) -> Array:
    """Shear a line so that it has these ends, and leave out points that crowd their neighbours."""
    points = np.array(line)
    stations = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(points)))])
    share = stations / max(stations[-1], 1e-9)
    points += (start - line[0]) * (1 - share) + (end - line[-1]) * share
    roomy = (np.diff(stations)[:-1] > _CLOSEST_M) & (stations[-1] - stations[1:-1] > _CLOSEST_M)
    points = np.array([start, *points[1:-1][roomy], end if end != start else end + _CLOSEST_M])
    return np.column_stack([points.real, points.imag])
