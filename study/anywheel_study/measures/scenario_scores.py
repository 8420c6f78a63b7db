"""The scores of a scenario's trial, as a whole and for each hazard."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from anywheel_study.measures import road_users
from anywheel_study.measures.score import ByEvent, Score, mean_of_events
from anywheel_study.measures.series import Series, TrialData

COLUMNS = ("lead_gap_m", "lead_speed_mps", "hazard_gap_m", "hazard_speed_mps")
"""Their cells are empty where there is no such actor."""


def by_event(data: TrialData, score: Callable[[TrialData], float | None]) -> ByEvent:
    return tuple((it.event, score(data.part(it.rows))) for it in road_users.hazards(data))


def scenario_scores(data: TrialData) -> dict[str, Score]:
    headways_s = road_users.time_headways_s(data["lead_gap_m"], data["speed_mps"])
    wholes: dict[str, tuple[float | None, str, Callable[[TrialData], float | None]]] = {
        "time_headway": (_of(np.mean, headways_s), "nobody was ahead", _first_headway_s),
        "min_ttc": (_least_ttc_s(data), "the car never closed on anyone in its path", _least_ttc_s),
        "peak_deceleration": (
            road_users.peak_deceleration_mps2(data),
            "too few rows",
            road_users.peak_deceleration_mps2,
        ),
        "collisions": (_collisions(data), "", _collisions),
    }
    return {
        **{
            name: Score(value, why if value is None else "", by_event(data, of_part))
            for name, (value, why, of_part) in wholes.items()
        },
        "onset_ttc": mean_of_events(by_event(data, _first_ttc_s), "the car was closing on no hazard"),
        "reaction_time": mean_of_events(
            by_event(data, road_users.reaction_time_s), "the brake was never pressed, or too early"
        ),
        "take_over_time": _take_over(data),
    }


def _of(summary: Callable[[Series], np.floating], values: Series) -> float | None:
    known = values[np.isfinite(values)]
    return float(summary(known)) if len(known) else None


def _least_ttc_s(data: TrialData) -> float | None:
    times_s = road_users.times_to_collision_s(data["lead_gap_m"], data["speed_mps"], data["lead_speed_mps"])
    return _of(np.min, times_s)


def _first_headway_s(part: TrialData) -> float | None:
    return _of(np.min, road_users.time_headways_s(part["hazard_gap_m"], part["speed_mps"])[:1])


def _first_ttc_s(part: TrialData) -> float | None:
    times_s = road_users.times_to_collision_s(
        part["hazard_gap_m"], part["speed_mps"], part["hazard_speed_mps"]
    )
    return _of(np.min, times_s[:1])


def _collisions(data: TrialData) -> float:
    return len(data.rows_of("collision"))


def _take_over(data: TrialData) -> Score:
    """A request belongs to the hazard during which it was made, even if it is answered later."""
    times_s = road_users.take_over_times_s(data)
    events = tuple(
        (event, next((time_s for row, time_s in times_s.items() if rows.start <= row < rows.stop), None))
        for event, rows in road_users.hazards(data)
    )
    if taken_s := [time_s for time_s in times_s.values() if time_s is not None]:
        return Score(fmean(taken_s), f"{len(taken_s)} of {len(times_s)} requests", events)
    return Score(
        None, "every request was missed or anticipated" if times_s else "there was no request", events
    )
