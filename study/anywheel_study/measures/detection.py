"""Hits and reaction times in the detection response task."""

from statistics import fmean

import numpy as np

from anywheel_study.measures.score import Score
from anywheel_study.measures.series import TrialData

QUICKEST_S, SLOWEST_S = 0.1, 2.5
COLUMNS = ("drt_shown_s", "drt_pressed_s")


def reaction_times_s(data: TrialData) -> list[float | None]:
    """One for each stimulus, and None for a miss.

    A stimulus too near the trial's end for the slowest hit is left out, even if it was answered.
    """
    time_s, shown_s, pressed_s = data["time_s"], data["drt_shown_s"], data["drt_pressed_s"]
    times_s: list[float | None] = []
    for onset_s in shown_s[np.isfinite(shown_s) & (time_s + SLOWEST_S <= time_s[-1])]:
        after_s = np.round(pressed_s - onset_s, 6)
        hits_s = after_s[(after_s >= QUICKEST_S) & (after_s <= SLOWEST_S)]
        times_s.append(float(hits_s.min()) if hits_s.size else None)
    return times_s


def detection_scores(data: TrialData) -> dict[str, Score]:
    """There are none for a trial without the task."""
    if not all(column in data for column in COLUMNS):
        return {}
    times_s = reaction_times_s(data)
    if not times_s:
        return dict.fromkeys(("drt_hit_rate", "drt_reaction_time"), Score(None, "too short for a stimulus"))
    hits_s = [time_s for time_s in times_s if time_s is not None]
    note = f"{len(hits_s)} of {len(times_s)} stimuli"
    return {
        "drt_hit_rate": Score(len(hits_s) / len(times_s), note),
        "drt_reaction_time": Score(fmean(hits_s), note)
        if hits_s
        else Score(None, "every stimulus was missed"),
    }
