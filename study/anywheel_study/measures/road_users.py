"""Measures of a drive among other road users, for a whole trial or for a part of one."""

from typing import NamedTuple

import numpy as np

from anywheel_study.measures.braking import QUICKEST_S
from anywheel_study.measures.series import Series, TrialData

MOVING_MPS = 1.0
SMOOTHING_S = 0.2
"""Deceleration is the loss of speed over this long."""
_CLOSING_MPS = 0.01
_JOLT_S = 1.0  # a collision or a reset shakes the speed for this long


class Hazard(NamedTuple):
    event: str
    rows: slice


def hazards(data: TrialData) -> list[Hazard]:
    """Each lasts until its `hazard_end`, the next hazard, or the trial's end."""
    marks = [(row, name) for row, name in data.events if name.startswith("hazard:") or name == "hazard_end"]
    ends = [*(row for row, _ in marks[1:]), len(data["time_s"])]
    return [
        Hazard(name.partition(":")[2], slice(row, max(end, row + 1)))
        for (row, name), end in zip(marks, ends, strict=False)
        if name != "hazard_end"
    ]


def time_headways_s(gap_m: Series, speed_mps: Series) -> Series:
    """From bumper to bumper. NaN where there is no gap, or the follower all but stands."""
    return np.maximum(gap_m, 0) / np.where(speed_mps >= MOVING_MPS, speed_mps, np.nan)


def times_to_collision_s(gap_m: Series, speed_mps: Series, other_mps: Series) -> Series:
    """NaN where there is no gap, or it is not closing."""
    closing_mps = speed_mps - other_mps
    return np.maximum(gap_m, 0) / np.where(closing_mps > _CLOSING_MPS, closing_mps, np.nan)


def peak_deceleration_mps2(data: TrialData) -> float | None:
    """What the driver's braking gave, so not what a collision did."""
    time_s, speed_mps = data["time_s"], np.abs(data["speed_mps"]).astype(float)
    for row in (*data.rows_of("collision"), *data.rows_of("reset")):
        speed_mps[row : np.searchsorted(time_s, time_s[row] + _JOLT_S)] = np.nan
    rows = int(np.searchsorted(time_s, time_s[0] + SMOOTHING_S - 1e-4))
    losses_mps2 = (speed_mps[:-rows] - speed_mps[rows:]) / (time_s[rows:] - time_s[:-rows])
    return max(float(np.nanmax(losses_mps2)), 0.0) if np.isfinite(losses_mps2).any() else None


def reaction_time_s(part: TrialData) -> float | None:
    """From the first row to the first press of the brake. None if that was too early to be a reaction."""
    pressed = part.rows_of("brake")
    return _taken_s(part, 0, pressed[0]) if pressed else None


def take_over_times_s(data: TrialData) -> dict[int, float | None]:
    """By the row of each request. None if it was never answered, or too early to be a reaction."""
    times_s: dict[int, float | None] = {}
    request: int | None = None
    for row, name in data.events:
        if name == "request":
            request, times_s[row] = row, None
        elif name == "take_over" and request is not None:
            times_s[request], request = _taken_s(data, request, row), None
    return times_s


def _taken_s(data: TrialData, first: int, last: int) -> float | None:
    taken_s = round(float(data["time_s"][last] - data["time_s"][first]), 4)
    return taken_s if taken_s >= QUICKEST_S else None
