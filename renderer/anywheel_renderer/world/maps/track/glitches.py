"""Finds what a receiver got wrong: fixes far from the line, and heights that cannot be."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.track.lines import runs, stations_of

_DEGREE_M = 111_200.0
_JUMP_M, _FAR_M = 60.0, 2000.0
"""No shorter step is a jump. Beyond the second, a line's other long steps do not excuse one."""
_JUMP_STEPS = 5
_FEW = 10
_MOST_STRAYING = 0.25
"""The share of a line's points that one excursion may hold."""
_LOWEST_M, _HIGHEST_M = -500.0, 9000.0
_CLIFF_M, _CLIFF_GRADE = 30.0, 1.0
_SHORE_M, _SHORE_GRADE = 4.0, 0.12
"""The most that the land rises from a true height of exactly 0."""
_LEDGE_M = 300.0


def without_strays(degrees: Array) -> Array:
    """Drops where the line jumps away and comes back, and then a start or an end that is a wild jump away."""
    for find in (_excursions, _excursions, _wild_ends):  # an excursion can hide a smaller one
        steps = _gaps_m(degrees[:-1], degrees[1:])
        if len(moving := steps[steps > 0]) < _FEW:
            break
        # A planned route has a long step for each straight, where a recording's steps are all alike.
        usual_m, long_m = np.percentile(moving, (50, 90))
        jumps = np.flatnonzero(steps > max(_JUMP_M, _JUMP_STEPS * usual_m, min(3 * long_m, _FAR_M)))
        degrees = degrees[~find(degrees, steps, jumps)]
    return degrees


def _excursions(degrees: Array, steps: Array, jumps: Array) -> Array:
    stray, walked = np.zeros(len(degrees), bool), steps.copy()
    walked[jumps] = 0.0
    stations, step_m = np.cumsum(walked), np.percentile(walked, 90)
    for index, away in enumerate(jumps.tolist()):
        for back in [] if stray[away] else jumps[index + 1 : index + _FEW].tolist():
            jump_m = min(steps[away], steps[back])
            # Two straights and a hairpin also go away and come back, but the bend has a length and a width.
            brief = stations[back] - stations[away] < 0.1 * jump_m and back - away < _MOST_STRAYING * len(
                degrees
            )
            gap_m = _gaps_m(degrees[away], degrees[back + 1])
            if brief and gap_m < jump_m / 2 and (gap_m <= 2 * step_m * (back - away + 1) or jump_m > _FAR_M):
                stray[away + 1 : back + 1] = True
                break
    return stray


def _wild_ends(degrees: Array, steps: Array, jumps: Array) -> Array:
    """A planned route may end with a long straight, but then it has others."""
    stray, most = np.zeros(len(degrees), bool), int(_MOST_STRAYING * len(degrees))
    least_m = _JUMP_STEPS * steps[most:-most].max()
    for jump in jumps[steps[jumps] > least_m].tolist():
        end = slice(0, jump + 1) if jump < most else slice(jump + 1, len(degrees))
        within = steps[end.start : end.stop - 1]
        stray[end] |= within[within <= least_m].sum() < steps[jump] / 4
    return stray


def _gaps_m(a: Array, b: Array) -> Array:
    east = ((b[..., 1] - a[..., 1] + 180) % 360 - 180) * np.cos(np.radians(a[..., 0] + b[..., 0]) / 2)
    return np.asarray(_DEGREE_M * np.hypot(east, b[..., 0] - a[..., 0]))


def impossible_heights(points: Array) -> Array:
    """True for heights that no land has, zeros that stand for "unknown", and short ledges between cliffs."""
    z, s = points[:, 2], stations_of(points)
    wrong: Array = (z <= _LOWEST_M) | (z >= _HIGHEST_M)
    known = np.flatnonzero(~wrong & ~np.isnan(z))
    abrupt = np.abs(np.diff(z[known])) > _SHORE_M + _SHORE_GRADE * np.diff(s[known])
    for first, last in runs(z[known] == 0):
        wrong[known[first : last + 1]] = abrupt[max(first - 1, 0) : last + 1].any()

    known = known[~wrong[known]]
    cliffs = np.abs(np.diff(z[known])) > _CLIFF_M + _CLIFF_GRADE * np.diff(s[known])
    if cliffs.any():
        ledges = np.split(known, np.flatnonzero(cliffs) + 1)
        lengths = np.array([s[ledge[-1]] - s[ledge[0]] for ledge in ledges])
        for ledge, length_m in zip(ledges, lengths, strict=True):
            unchanging = np.ptp(z[ledge]) == 0 and length_m < lengths.max()
            wrong[ledge] = unchanging or length_m < min(_LEDGE_M, lengths.max() / 2)
        # What lies between two faults is short too, but it agrees with the rest.
        trusted = known[~wrong[known]]
        wrong[known] &= np.abs(z[known] - np.interp(s[known], s[trusted], z[trusted])) > _CLIFF_M
    return wrong
