"""A measure of a lab's own. The report finds it because study.toml lists this file."""

import numpy as np

from anywheel.scenarios import TrialData, measure


@measure("Closest gap to the car ahead", "m", better="higher")
def closest_gap(trial: TrialData) -> float | None:
    gaps_m = trial["lead_gap_m"]  # any column of trial.csv; an empty cell is NaN
    return float(np.nanmin(gaps_m)) if np.isfinite(gaps_m).any() else None
