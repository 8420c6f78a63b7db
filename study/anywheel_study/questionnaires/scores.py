"""Reads the answers in a folder of results, and scores them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from anywheel_protocol import UserError
from anywheel_study.measures.catalogue import Measure
from anywheel_study.phrases import say
from anywheel_study.questionnaires.answers import Answer, FilledForm, fits
from anywheel_study.questionnaires.form import Form, Formula, Item, checked, in_language

FILES = "*/questionnaire-*.json"
"""Where a folder of results keeps each `FilledForm`."""


class FormScore(NamedTuple):
    participant: str
    condition: str
    """Empty before and after the whole study."""
    trial: int | None
    questionnaire: str
    name: str
    measure: Measure
    value: float | None
    note: str
    simulated: bool


class AnswerRow(NamedTuple):
    """A row of answers.csv."""

    participant: str
    condition: str
    trial: int | None
    questionnaire: str
    when: str
    item: str
    answer: float | str | None
    scored: float | None
    language: str
    answered: str
    simulated: bool
    version: int = 1


def check_filled(filled: FilledForm, path: Path) -> None:
    """Raises a UserError if a stored file was edited into something that the page could not have sent."""
    for item in checked(filled.form, Path(path.name)).items:
        if item.name in filled.answers and not fits(item, filled.answers[item.name]):
            raise UserError(say("form.damaged", file=path.name, name=item.name))


def item_value(item: Item, answer: Answer | None) -> float | None:
    """What an answer counts for in a score, once it is reversed."""
    if answer is None or not item.is_scorable:
        return None
    if isinstance(answer, float):
        return (item.min or 0.0) + (item.max or 0.0) - answer if item.reversed else answer
    names = answer if isinstance(answer, list) else [answer]
    value = sum(item.values[item.choice_names.index(name)] for name in names)
    return min(item.values) + max(item.values) - value if item.reversed else value


def score_form(form: Form, answers: Mapping[str, Answer]) -> dict[str, float | None]:
    """A score has no value if one of its items was passed over."""
    values = {item.name: item_value(item, answers.get(item.name)) for item in form.items}
    scores: dict[str, float | None] = {}
    for score in form.scores:
        given = [value for name in score.items if (value := values[name]) is not None]
        total = sum(given) / (len(score.items) if score.method == "mean" else 1)
        scores[score.name] = total * score.multiply + score.add if len(given) == len(score.items) else None
    return scores


def form_scores(filled: Sequence[FilledForm]) -> Iterator[FormScore]:
    """Every score, and its change where it was asked both before and after a condition."""
    before = {
        (one.participant, one.condition, one.questionnaire): score_form(one.form, one.answers)
        for one in filled
        if one.when == "before-condition"
    }
    for one in filled:
        scores = score_form(one.form, one.answers)
        earlier = before.get((one.participant, one.condition, one.questionnaire))
        for formula in one.form.scores:
            value = scores[formula.name]
            yield _form_score(one, formula, one.suffix, value)
            if earlier and one.when == "after-condition":
                was = earlier.get(formula.name)
                yield _form_score(
                    one, formula, "change", None if was is None or value is None else value - was
                )


def _form_score(filled: FilledForm, formula: Formula, suffix: str, value: float | None) -> FormScore:
    title = in_language(formula.title, say.language) or formula.name
    unit = in_language(formula.unit, say.language) or "points"
    return FormScore(
        *(filled.participant, filled.condition, filled.trial, filled.questionnaire),
        name=f"{formula.name}_{suffix}" if suffix else formula.name,
        measure=Measure(
            say(f"form.title_{suffix}", title=title) if suffix else title, unit, 1, formula.better
        ),
        value=value,
        note="an item was not answered" if value is None else "",
        simulated=filled.simulated,
    )


def answer_rows(filled: Sequence[FilledForm]) -> Iterator[AnswerRow]:
    for one in filled:
        for item in one.form.items:
            answer = one.answers.get(item.name)
            shown = "; ".join(answer) if isinstance(answer, list) else answer
            yield AnswerRow(
                *(one.participant, one.condition, one.trial, one.questionnaire, one.when, item.name),
                answer=" ".join(shown.split()) if isinstance(shown, str) else shown,
                scored=item_value(item, answer),
                language=one.language,
                answered=one.answered,
                simulated=one.simulated,
            )
