"""How well a car held its lane or followed a path."""

import numpy as np

from anywheel_study.measures.series import Series

BACK_IN_LANE_M = 0.05
"""A tyre that runs along the line is one departure, not many."""


def sdlp_m(lane_offset_m: Series) -> float:
    return float(np.std(lane_offset_m, ddof=1))


def mean_deviation_m(s_m: Series, offset_m: Series, reference_m: Series) -> float | None:
    """Weighted by distance, so standing still counts for nothing. None if the car never moved."""
    away_m = np.abs(offset_m - reference_m)
    steps_m = np.abs(np.diff(s_m))
    return float(np.average((away_m[1:] + away_m[:-1]) / 2, weights=steps_m)) if steps_m.any() else None


def lane_departures(margin_m: Series) -> int:
    """`margin_m` is from the nearer tyre to its line, negative beyond it."""
    out = margin_m[(margin_m < 0) | (margin_m >= BACK_IN_LANE_M)] < 0
    return int(np.count_nonzero(np.diff(out.astype(int), prepend=0) == 1))


def hits(so_far: Series) -> int:
    """The total of a running count, such as of cones, even if it started again on the way."""
    return int(np.diff(so_far, prepend=0).clip(min=0).sum())
