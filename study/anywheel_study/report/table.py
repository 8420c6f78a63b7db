"""The long tables of measures: measures.csv for whole trials, and events.csv for their events."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_study.measures.catalogue import Score
from anywheel_study.measures.sickness import SCALES, ssq_scores
from anywheel_study.questionnaires.answers import LONGEST_TEXT
from anywheel_study.questionnaires.scores import form_scores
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
    event: str = ""
    """Only in events.csv."""


def measure_rows(results: Results, selection: Selection) -> list[Row]:
    rows = [row for row, _ in _trial_rows(results, selection)]
    rows += [*_form_rows(results, selection), *_sickness_rows(results, selection)]
    return sorted(rows, key=lambda row: row.participant)


def event_rows(results: Results, selection: Selection) -> list[Row]:
    return [
        row._replace(event=event, value=value, note="")
        for row, score in _trial_rows(results, selection)
        for event, value in score.events
    ]


def _trial_rows(results: Results, selection: Selection) -> Iterator[tuple[Row, Score]]:
    for trial in results.trials:
        ran = trial.settings
        for name, score in trial.scores.items():
            row = Row(
                *(ran.participant, ran.condition, ran.title, ran.number, ran.repeat),
                *(name, score.value, results.measures[name].unit, ran.practice, " ".join(trial.result.flags)),
                simulated=ran.simulated is not None,
                analysed=not selection.left_out_as(trial),
                note=score.note,
            )
            yield row, score


def _form_rows(results: Results, selection: Selection) -> Iterator[Row]:
    """Answers about one trial count only if that trial does."""
    left_out = {
        (trial.settings.participant, trial.settings.number)
        for trial in results.trials
        if selection.left_out_as(trial)
    }
    for score in form_scores(results.forms):
        yield Row(
            *(score.participant, score.condition, score.questionnaire, score.trial, None),
            *(score.name, score.value, score.measure.unit, False, ""),
            simulated=score.simulated,
            analysed=selection.counts(score) and (score.participant, score.trial) not in left_out,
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


def rows_as_csv(rows: Sequence[Row], results: Results, *, of_events: bool = False) -> str:
    """With the participant's group and the condition's levels, where the study has those."""
    ran = [trial.settings for trial in results.trials]
    groups = {each.participant: each.group for each in ran if each.group}
    levels = {each.condition: each.factors for each in ran}
    factors = list(dict.fromkeys(factor for own in levels.values() for factor in own))
    width = len(Row._fields) - (not of_events)
    header = [*Row._fields[:width], *["group"] * bool(groups), *(f"factor_{name}" for name in factors)]
    cells = (
        [
            *row[:width],
            *[groups.get(row.participant)] * bool(groups),
            *map(levels.get(row.condition, {}).get, factors),
        ]
        for row in rows
    )
    return as_csv(header, cells)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads accents
    csv.writer(text).writerows([header, *(map(_cell, row) for row in rows)])
    return text.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.12g}"  # a participant's figure may be large
    return spreadsheet_safe(str(value), LONGEST_TEXT)
