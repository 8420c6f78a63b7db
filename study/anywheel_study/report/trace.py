"""The few points of a trial that its trajectory plot needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from anywheel_study.measures.catalogue import SCENARIO_MEASURES
from anywheel_study.measures.road_users import hazards
from anywheel_study.measures.series import Series, TrialData

_POINTS = 500
_AFTER_SIGNAL_S = 5.0


@dataclass(frozen=True)
class Trace:
    """The lines and marks of one trial's plot. Each is an array of (x, y) rows."""

    paths: list[Series]
    guides: list[Series] = field(default_factory=list)
    """The lane's lines, or the reference path."""
    marks: Series = field(default_factory=lambda: np.empty((0, 2)))
    """Where the car was when it hit a cone, or a scenario's actor."""


def trace_of(data: TrialData, task: str) -> Trace:
    s_m = data["s_m"]
    if task == "braking":
        time_s, stops = data["time_s"], []
        for signal, following in pairwise([*data.rows_of("signal"), len(time_s)]):
            rest = next((row + 1 for row in data.rows_of("stopped") if row > signal), following)
            end = min(following, rest, int(np.searchsorted(time_s, time_s[signal] + _AFTER_SIGNAL_S)))
            stops.append(_thin(time_s[signal:end] - time_s[signal], 3.6 * data["speed_mps"][signal:end], 40))
        return Trace(stops)
    if task in SCENARIO_MEASURES:
        parts = [data.part(it.rows) for it in hazards(data)] or [data]
        speeds = [np.column_stack([it["time_s"] - it["time_s"][0], 3.6 * it["speed_mps"]]) for it in parts]
        hits = [
            line[max(row - 1, 0)]
            for it, line in zip(parts, speeds, strict=True)
            for row in it.rows_of("collision")
        ]
        points = _POINTS // len(parts) + 40
        return Trace(
            [_thin(line[:, 0], line[:, 1], points) for line in speeds], marks=np.reshape(hits, (-1, 2))
        )
    if task == "lane-keeping":
        lines = [_thin(s_m, side * data["lane_width_m"], 20) for side in (-0.5, 0.5)]
        return Trace([_thin(s_m, data["lane_offset_m"])], lines)
    offset_m = data["road_offset_m"]
    if task == "lane-change":
        return Trace([_thin(s_m, offset_m)], [_thin(s_m, data["reference_offset_m"])])
    cones, middle_m = data.rows_of("cone"), offset_m - data["lane_offset_m"]
    bounds = [_thin(s_m, middle_m + side * data["lane_width_m"]) for side in (-0.5, 0.5)]
    return Trace([_thin(s_m, offset_m)], bounds, np.column_stack([s_m[cones], offset_m[cones]]))


def share_a_reference(traces: Sequence[Trace]) -> bool:
    """Whether these lane change trials had their signs in the same order."""
    first, *others = sorted((trace.guides[0] for trace in traces), key=lambda guide: -guide[-1, 0])
    return all(np.abs(np.interp(each[:, 0], *first.T) - each[:, 1]).max() < 1.5 for each in others)


def from_reference(trace: Trace) -> Trace:
    (s_m, offset_m), (_, reference_m) = trace.paths[0].T, trace.guides[0].T
    return Trace([np.column_stack([s_m, offset_m - reference_m])], [np.array([[s_m[0], 0], [s_m[-1], 0]])])


def _thin(x: Series, y: Series, points: int = _POINTS) -> Series:
    rows = np.linspace(0, len(x) - 1, min(points, len(x))).astype(int)
    return np.column_stack([x[rows], y[rows]])
