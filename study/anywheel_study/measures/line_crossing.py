"""Where the front tyres are in a lane, and when one would reach a line.

The frame is the lane's at the car: x along it, y to the left, as complex numbers. The lines are arcs
concentric with the lane's centre, and the car turns rigidly at its present speed and yaw rate.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anywheel_study.measures.series import Series


@dataclass(frozen=True)
class Lane:
    width_m: Series
    curvature_per_m: Series


@dataclass(frozen=True)
class Motion:
    """Angles are anticlockwise from the lane's direction."""

    offset_m: Series
    yaw_rad: Series
    course_rad: Series
    speed_mps: Series
    yaw_rate_radps: Series
    half_track_m: float
    front_axle_m: float


def margin_m(car: Motion, lane: Lane) -> Series:
    """From the outer edge of the nearer front tyre to its line, negative beyond it."""
    margins = []
    for arm in _arms(car):
        level = _level(1j * car.offset_m + arm, lane)
        offset_m = 2 * level / (1 + np.sqrt((1 - 2 * lane.curvature_per_m * level).clip(min=0)))
        margins.append(lane.width_m / 2 - np.abs(offset_m))
    return np.asarray(np.min(margins, axis=0))


def time_to_line_crossing_s(car: Motion, lane: Lane) -> Series:
    """0 while a tyre is over a line, and infinite if none would reach one within half a turn."""
    bend, turn = lane.curvature_per_m, car.yaw_rate_radps
    # With tau = 2 tan(turn t / 2) / turn, an arc meets an arc where a quadratic in tau is zero. Straight
    # paths and straight lanes need no cases of their own.
    tau = np.full(len(turn), np.inf)
    for arm in _arms(car):
        place = 1j * car.offset_m + arm
        velocity = car.speed_mps * np.exp(1j * car.course_rad) + 1j * turn * arm
        closing = np.conj(1j - bend * place) * velocity
        for line_m in (lane.width_m / 2, -lane.width_m / 2):
            gap = _level(place, lane) - (line_m - bend * line_m**2 / 2)
            square = gap * turn**2 / 4 - closing.imag * turn / 2 - bend * np.abs(velocity) ** 2 / 2
            tau = np.minimum(tau, _first_root(square, closing.real, gap))
    with np.errstate(divide="ignore", invalid="ignore"):
        time_s = np.where((turn == 0) | np.isinf(tau), tau, 2 * np.arctan(turn * tau / 2) / turn)
    return np.where(margin_m(car, lane) <= 0, 0.0, time_s)


def _arms(car: Motion) -> Iterator[NDArray[np.complex128]]:
    for side in (1j, -1j):
        yield np.asarray((car.front_axle_m + side * car.half_track_m) * np.exp(1j * car.yaw_rad))


def _level(place: NDArray[np.complex128], lane: Lane) -> Series:
    """Is d - curvature d² / 2 all along the arc that runs d to the left of the lane's centre."""
    return np.asarray(place.imag - lane.curvature_per_m * np.abs(place) ** 2 / 2)


def _first_root(a: Series, b: Series, c: Series) -> Series:
    """The least positive root of a x² + b x + c, in the form that stays exact as `a` nears zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        roots = np.array([q / a, c / q])
    return np.asarray(np.where(roots > 0, roots, np.inf).min(axis=0))
