"""Which measures each task has, and their values for one trial."""

from statistics import fmean

import numpy as np

from anywheel_protocol.trial import OWN_SCENARIO
from anywheel_study.measures import lane, scenario_scores
from anywheel_study.measures.braking import reactions
from anywheel_study.measures.detection import detection_scores
from anywheel_study.measures.line_crossing import Lane, Motion, margin_m, time_to_line_crossing_s
from anywheel_study.measures.road_users import MOVING_MPS as MOVING_MPS
from anywheel_study.measures.score import Measure as Measure
from anywheel_study.measures.score import Score as Score
from anywheel_study.measures.series import TrialData
from anywheel_study.measures.sickness import SCALES
from anywheel_study.measures.steering import Reversal, reversals_per_minute
from anywheel_study.results import TrialSettings

TLC_PERCENTILE = 15


MEASURES = {
    "sdlp": Measure("Standard deviation of lane position", "m", 3, "lower"),
    "tlc_p15": Measure("Time to line crossing, 15th percentile", "s", 2, "higher"),
    "tlc_min": Measure("Time to line crossing, minimum", "s", 2, "higher"),
    "lane_departures": Measure("Lane departures", "count", 1, "lower"),
    "reversal_rate": Measure("Steering reversal rate", "1/min", 1, None),
    "mean_deviation": Measure("Mean deviation from the reference path", "m", 3, "lower"),
    "cones_hit": Measure("Cones hit", "count", 1, "lower"),
    "reaction_time": Measure("Reaction time", "s", 3, "lower"),
    "signals_missed": Measure("Signals missed", "count", 1, "lower"),
    "signals_anticipated": Measure("Signals anticipated", "count", 1, "lower"),
    "time_headway": Measure("Time headway", "s", 2, None),
    "min_ttc": Measure("Time to collision, minimum", "s", 2, "higher"),
    "onset_ttc": Measure("Time to collision when the hazard began", "s", 2, None),
    "take_over_time": Measure("Take-over time", "s", 3, "lower"),
    "peak_deceleration": Measure("Peak deceleration", "m/s\u00b2", 2, None),
    "collisions": Measure("Collisions", "count", 1, "lower"),
    "drt_hit_rate": Measure("Detection response task, hit rate", "share", 2, "higher"),
    "drt_reaction_time": Measure("Detection response task, reaction time", "s", 3, "lower"),
    "mean_speed": Measure("Mean speed", "km/h", 1, None),
    **{
        f"ssq_{scale}_{when}": Measure(f"{scale.capitalize()} score {wording}", "points", 1, "lower")
        for scale in SCALES
        for when, wording in {"before": "before", "after": "after", "change": "after minus before"}.items()
    },
}

_OUTCOME = ("peak_deceleration", "collisions")
_STEERING = ("sdlp", "reversal_rate", "mean_speed")
SCENARIO_MEASURES = {
    "car-following": ("min_ttc", "time_headway", "reaction_time", *_OUTCOME, *_STEERING),
    "pedestrian": ("reaction_time", "min_ttc", "onset_ttc", *_OUTCOME, "mean_speed"),
    "cut-in": ("reaction_time", "min_ttc", "time_headway", "onset_ttc", *_OUTCOME, "mean_speed"),
    "take-over": ("take_over_time", "min_ttc", "reaction_time", "onset_ttc", *_OUTCOME),
    OWN_SCENARIO: (
        "min_ttc",
        "time_headway",
        "reaction_time",
        "take_over_time",
        "onset_ttc",
        *_OUTCOME,
        *_STEERING,
    ),
}
TASK_MEASURES: dict[str, tuple[str, ...]] = {
    "lane-keeping": ("sdlp", "tlc_p15", "tlc_min", "lane_departures", "reversal_rate", "mean_speed"),
    "lane-change": ("mean_deviation", "reversal_rate", "mean_speed"),
    "obstacle": ("cones_hit", "reversal_rate", "mean_speed"),
    "braking": ("reaction_time", "signals_missed", "signals_anticipated"),
    **SCENARIO_MEASURES,
}
"""The first of each task's is its main measure, by which conditions are ranked."""

_COMMON = ("time_s", "speed_mps", "s_m")
TASK_COLUMNS = {
    "lane-keeping": (
        *(*_COMMON, "wheel_deg", "yaw_deg", "course_deg", "yaw_rate_dps"),
        *("lane_offset_m", "lane_width_m", "lane_heading_deg", "lane_curvature_per_m"),
    ),
    "lane-change": (*_COMMON, "wheel_deg", "road_offset_m", "reference_offset_m"),
    "obstacle": (*_COMMON, "wheel_deg", "road_offset_m", "lane_offset_m", "lane_width_m", "cones_hit"),
    "braking": _COMMON,
    **dict.fromkeys(SCENARIO_MEASURES, (*_COMMON, "wheel_deg", "lane_offset_m", *scenario_scores.COLUMNS)),
}


def score_trial(data: TrialData, settings: TrialSettings, reversal: Reversal) -> dict[str, Score]:
    """One score for each of the task's measures, and for those of any second task."""
    return _driving(data, settings, reversal) | detection_scores(data)


def _driving(data: TrialData, settings: TrialSettings, reversal: Reversal) -> dict[str, Score]:
    match settings.task:
        case "braking":
            return _braking(data)
        case "lane-keeping":
            scores = _lane_keeping(data, settings)
        case "lane-change":
            away_m = lane.mean_deviation_m(data["s_m"], data["road_offset_m"], data["reference_offset_m"])
            scores = {"mean_deviation": _or_why(away_m, "the car never moved")}
        case task if task in SCENARIO_MEASURES:
            offsets_m = data["lane_offset_m"][np.abs(data["speed_mps"]) >= MOVING_MPS]
            sdlp = _or_why(lane.sdlp_m(offsets_m) if len(offsets_m) > 1 else None, "the car never moved")
            scores = scenario_scores.scenario_scores(data) | {"sdlp": sdlp}
        case _:
            scores = {"cones_hit": Score(lane.hits(data["cones_hit"]))}
    time_s = data["time_s"]
    rate = reversals_per_minute(data["wheel_deg"], (len(time_s) - 1) / (time_s[-1] - time_s[0]), reversal)
    note = f"cutoff {reversal.cutoff_hz:g} Hz, gap {reversal.gap_deg:g} deg"
    scores["reversal_rate"] = Score(rate, "too few rows to filter" if rate is None else note)
    scores["mean_speed"] = Score(3.6 * float(np.abs(data["speed_mps"]).mean()))
    return {name: scores[name] for name in SCENARIO_MEASURES.get(settings.task, scores)}


def _or_why(value: float | None, why: str) -> Score:
    return Score(value, why if value is None else "")


def _lane_keeping(data: TrialData, settings: TrialSettings) -> dict[str, Score]:
    moving = np.abs(data["speed_mps"]) >= MOVING_MPS
    if moving.sum() < 2:  # a parked car would have a perfect score
        return dict.fromkeys(TASK_MEASURES["lane-keeping"][:4], Score(None, "the car never moved"))
    heading_deg = data["lane_heading_deg"][moving]
    road = Lane(data["lane_width_m"][moving], data["lane_curvature_per_m"][moving])
    car = Motion(
        offset_m=data["lane_offset_m"][moving],
        yaw_rad=np.radians(data["yaw_deg"][moving] - heading_deg),
        course_rad=np.radians(data["course_deg"][moving] - heading_deg),
        speed_mps=np.abs(data["speed_mps"][moving]),
        yaw_rate_radps=np.radians(data["yaw_rate_dps"][moving]),
        half_track_m=settings.half_track_m,
        front_axle_m=settings.front_axle_m,
    )
    times_s = time_to_line_crossing_s(car, road)
    low_s, least_s = np.percentile(times_s, [TLC_PERCENTILE, 0], method="inverted_cdf").tolist()
    return {
        "sdlp": Score(lane.sdlp_m(car.offset_m)),
        "tlc_p15": _or_why(low_s if np.isfinite(low_s) else None, "no crossing lay ahead"),
        "tlc_min": _or_why(least_s if np.isfinite(least_s) else None, "no crossing lay ahead"),
        "lane_departures": Score(lane.lane_departures(margin_m(car, road))),
    }


def _braking(data: TrialData) -> dict[str, Score]:
    found = reactions(data["time_s"], data.events)
    signals = len(found.times_s) + found.missed + found.anticipated
    if not signals:
        return dict.fromkeys(TASK_MEASURES["braking"], Score(None, "the trial ended before any signal"))
    return {
        "reaction_time": (
            Score(fmean(found.times_s), f"{len(found.times_s)} of {signals} signals")
            if found.times_s
            else Score(None, "every signal was missed or anticipated")
        ),
        "signals_missed": Score(found.missed),
        "signals_anticipated": Score(found.anticipated),
    }
