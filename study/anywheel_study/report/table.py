"""The long table of measures, and measures.csv."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_study.measures.catalogue import MEASURES
from anywheel_study.measures.sickness import SCALES, ssq_scores
from anywheel_study.report.folder import Results
from anywheel_study.report.selection import Selection
from anywheel_study.results import Questionnaire

SICKNESS = "sickness"


class Row(NamedTuple):
    participant: str
    condition: str
    task: str
    trial: int | None
    repeat: int | None
    measure: str
    value: float | None
    unit: str
    practice: bool
    flags: str
    simulated: bool
    analysed: bool
    note: str
    version: int = 1


def measure_rows(results: Results, selection: Selection) -> list[Row]:
    rows = [*_trial_rows(results, selection), *_sickness_rows(results, selection)]
    return sorted(rows, key=lambda row: row.participant)


def _trial_rows(results: Results, selection: Selection) -> Iterator[Row]:
    for trial in results.trials:
        ran = trial.settings
        for name, score in trial.scores.items():
            yield Row(
                *(ran.participant, ran.condition, ran.task, ran.number, ran.repeat),
                *(name, score.value, MEASURES[name].unit, ran.practice, " ".join(trial.result.flags)),
                simulated=ran.simulated is not None,
                analysed=not selection.left_out_as(trial),
                note=score.note,
            )


def _sickness_rows(results: Results, selection: Selection) -> Iterator[Row]:
    asked: dict[tuple[str, str], list[Questionnaire]] = {}
    for answers in results.questionnaires:
        asked.setdefault((answers.participant, answers.condition), []).append(answers)
    for (participant, condition), pair in asked.items():
        scores: dict[str, dict[str, float]] = {each.when: ssq_scores(each.ratings) for each in pair}
        note = f"no questionnaire {'after' if 'before' in scores else 'before'}"
        if len(scores) == 2:
            scores["change"] = {scale: scores["after"][scale] - scores["before"][scale] for scale in SCALES}
        for scale in SCALES:
            for when in ("before", "after", "change"):
                value = round(scores[when][scale], 2) if when in scores else None
                yield Row(
                    *(participant, condition, SICKNESS, None, None),
                    *(f"ssq_{scale}_{when}", value, "points", False, ""),
                    simulated=any(each.simulated for each in pair),
                    analysed=all(map(selection.counts, pair)),
                    note=note if value is None else "",
                )


def as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads accents
    csv.writer(text).writerows([Row._fields, *(map(_cell, row) for row in rows)])
    return text.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value:.6g}"
    return spreadsheet_safe(str(value), 500)
