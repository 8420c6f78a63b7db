"""Finds participants whose conditions did not ask for the same work in the lane change task."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from anywheel_study.measures.series import TrialData
from anywheel_study.results import TrialSettings


def lanes_to_cross(data: TrialData) -> int:
    """By the reference path, whose lanes are one and two widths apart and which starts in the middle one."""
    reference_m = data["reference_offset_m"]
    width_m = float(np.abs(reference_m).max())
    return round(float(np.abs(np.diff(reference_m)).sum()) / width_m) if width_m else 0


def unequal_lanes(trials: Iterable[tuple[TrialSettings, int]]) -> dict[tuple[str, str], dict[str, float]]:
    """By participant and task, the mean for each condition, where those differ."""
    asked: dict[tuple[str, str], dict[str, list[int]]] = {}
    for ran, lanes in trials:
        asked.setdefault((ran.participant, ran.title), {}).setdefault(ran.condition, []).append(lanes)
    means = {key: {name: fmean(each) for name, each in own.items()} for key, own in asked.items()}
    return {key: own for key, own in means.items() if len(set(own.values())) > 1}
