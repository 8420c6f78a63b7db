"""Finds a rival's way past the other vehicles."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from anywheel_renderer.drive.racing.following import aiming_s
from anywheel_renderer.drive.racing.tracking import Progress

_BESIDE_M = 0.9  # left between the sides of two cars
_NOSE_M, _HEADWAY_S = 1.2, 0.1  # left to the car in front
_BRAKING_MPS2 = 5.0
_PULL_OUT_M, _PULL_OUT_S, _CLOSING_S = 5.0, 0.2, 2.0  # a pass begins this far behind, and sooner at speed
_MIRROR_S = 0.5  # a car that would be alongside this soon is left room
_CREEP_MPS = 2.5


class Neighbour(NamedTuple):
    """Another vehicle on the course."""

    ahead_m: float
    """From the middle of the rival's car to the middle of this one. Negative behind."""
    offset_m: float
    speed_mps: float
    """Along the course."""
    length_m: float
    width_m: float


class Way(NamedTuple):
    offset_m: float
    """As near to the racing line as the others leave room for."""
    most_mps: float
    """At this speed it can still brake for whatever is in its path."""


def find_way(progress: Progress, neighbours: Iterable[Neighbour], free_mps: float) -> Way:
    """`free_mps` is how fast it would go alone. Each neighbour narrows the gap, the nearest first."""
    body, here_m, speed_mps = progress.actor.profile.car.body, progress.offset_m, max(progress.speed_mps, 0.0)
    right_m, left_m = edges = progress.line.bounds(aiming_s(progress))
    most_mps = math.inf
    for other in sorted(neighbours, key=lambda it: abs(it.ahead_m)):
        apart_m = (body.width_m + other.width_m) / 2 + _BESIDE_M
        gap_m = abs(other.ahead_m) - (body.length_m + other.length_m) / 2
        closing_mps, leaning_m = speed_mps - other.speed_mps, here_m - other.offset_m
        in_line, ahead = abs(leaning_m) < apart_m / 2, other.ahead_m > 0
        beside = gap_m < 0.5 + (0.0 if ahead else 1.5 + max(-_MIRROR_S * closing_mps, 0.0))
        if not ahead and (in_line or not beside):
            continue
        reach_m = _PULL_OUT_M + _PULL_OUT_S * speed_mps + _CLOSING_S * max(closing_mps, 0.0)
        passing = False
        if beside or (free_mps > other.speed_mps + 0.5 and gap_m < reach_m):
            on_left, on_right = other.offset_m + apart_m, other.offset_m - apart_m
            fits_left, fits_right = on_left <= left_m, on_right >= right_m
            goes_left = fits_left if in_line and not beside and fits_left != fits_right else leaning_m > 0
            passing = fits_left if goes_left else fits_right
            if passing or beside:
                right_m, left_m = (
                    (max(right_m, on_left), left_m) if goes_left else (right_m, min(left_m, on_right))
                )
        if ahead and (abs(leaning_m) < apart_m - _BESIDE_M / 2 or (gap_m < reach_m and not passing)):
            spare_m = gap_m - _NOSE_M - _HEADWAY_S * speed_mps
            safe_mps = math.sqrt(max(max(other.speed_mps, 0.0) ** 2 + 2 * _BRAKING_MPS2 * spare_m, 0.0))
            most_mps = min(most_mps, max(safe_mps, _CREEP_MPS * (passing and gap_m > _NOSE_M)))
    line_m = progress.line.offset(aiming_s(progress))
    offset_m = min(max(line_m, right_m), left_m) if right_m < left_m else (right_m + left_m) / 2
    return Way(min(max(offset_m, edges[0]), edges[1]), most_mps)
