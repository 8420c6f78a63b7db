"""Scores of the Simulator Sickness Questionnaire (Kennedy et al., 1993)."""

from collections.abc import Mapping

_SCALES = {
    "nausea": (
        9.54,
        "general_discomfort salivation sweating nausea difficulty_concentrating stomach_awareness burping",
    ),
    "oculomotor": (
        7.58,
        "general_discomfort fatigue headache eyestrain difficulty_focusing difficulty_concentrating"
        " blurred_vision",
    ),
    "disorientation": (
        13.92,
        "difficulty_focusing nausea fullness_of_head blurred_vision dizzy_eyes_open dizzy_eyes_closed"
        " vertigo",
    ),
}
_TOTAL_WEIGHT = 3.74

SCALES = ("total", *_SCALES)


def ssq_scores(ratings: Mapping[str, int]) -> dict[str, float]:
    sums = {scale: sum(ratings[item] for item in items.split()) for scale, (_, items) in _SCALES.items()}
    weighted = {scale: sums[scale] * weight for scale, (weight, _) in _SCALES.items()}
    return {"total": sum(sums.values()) * _TOTAL_WEIGHT, **weighted}
