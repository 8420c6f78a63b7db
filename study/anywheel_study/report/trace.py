"""The little of a trial that its trajectory plot needs."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from anywheel_study.measures.series import Drive, Series

_POINTS = 500
_AFTER_SIGNAL_S = 5.0


@dataclass(frozen=True)
class Trace:
    """Each is an array of (x, y) rows."""

    paths: list[Series]
    guides: list[Series] = field(default_factory=list)
    """The lane's lines, or the reference path."""
    marks: Series = field(default_factory=lambda: np.empty((0, 2)))
    """Where the car was when it hit a cone."""


def trace_of(drive: Drive, task: str) -> Trace:
    s_m = drive["s_m"]
    if task == "braking":
        time_s, stops = drive["time_s"], []
        for signal, following in pairwise([*drive.rows_of("signal"), len(time_s)]):
            rest = next((row + 1 for row in drive.rows_of("stopped") if row > signal), following)
            end = min(following, rest, int(np.searchsorted(time_s, time_s[signal] + _AFTER_SIGNAL_S)))
            stops.append(_thin(time_s[signal:end] - time_s[signal], 3.6 * drive["speed_mps"][signal:end], 40))
        return Trace(stops)
    if task == "lane-keeping":
        lines = [_thin(s_m, side * drive["lane_width_m"], 20) for side in (-0.5, 0.5)]
        return Trace([_thin(s_m, drive["lane_offset_m"])], lines)
    offset_m = drive["road_offset_m"]
    if task == "lane-change":
        return Trace([_thin(s_m, offset_m)], [_thin(s_m, drive["reference_offset_m"])])
    cones = drive.rows_of("cone")
    return Trace([_thin(s_m, offset_m)], marks=np.column_stack([s_m[cones], offset_m[cones]]))


def _thin(x: Series, y: Series, points: int = _POINTS) -> Series:
    rows = np.linspace(0, len(x) - 1, min(points, len(x))).astype(int)
    return np.column_stack([x[rows], y[rows]])
