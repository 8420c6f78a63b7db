"""The steering reversal rate, after Markkula and Engström."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import butter, sosfiltfilt

from anywheel_study.measures.series import Series

_FEWEST_SAMPLES = 10  # the filter pads each end with 9


@dataclass(frozen=True)
class Reversal:
    cutoff_hz: float = 0.6
    gap_deg: float = 3.0


def reversals_per_minute(wheel_deg: Series, rate_hz: float, reversal: Reversal) -> float | None:
    """None if there are too few samples for the filter."""
    if len(wheel_deg) < _FEWEST_SAMPLES or reversal.cutoff_hz >= rate_hz / 2:
        return None
    smooth_deg = sosfiltfilt(butter(2, reversal.cutoff_hz, fs=rate_hz, output="sos"), wheel_deg)
    return count_reversals(smooth_deg, reversal.gap_deg) / (len(wheel_deg) / rate_hz / 60)


def count_reversals(smooth_deg: Series, gap_deg: float) -> int:
    slope = np.sign(np.diff(smooth_deg))
    stationary_deg = smooth_deg[np.flatnonzero(np.concatenate([[True], slope[:-1] * slope[1:] <= 0]))]
    return _rises(stationary_deg, gap_deg) + _rises(-stationary_deg, gap_deg)


def _rises(points_deg: Series, gap_deg: float) -> int:
    count, reference_deg = 0, float(points_deg[0])
    for point_deg in points_deg.tolist():
        if point_deg - reference_deg > gap_deg:
            count, reference_deg = count + 1, point_deg
        elif point_deg <= reference_deg:
            reference_deg = point_deg
    return count
