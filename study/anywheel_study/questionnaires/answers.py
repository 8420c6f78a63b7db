"""A participant's answers: as a page sends them, as a rehearsal invents them, and as they are stored."""

import random
import re
from typing import Literal
from urllib.parse import parse_qs

from msgspec import Struct

from anywheel_plumbing.numbers import parse_number
from anywheel_study.questionnaires.choice import When
from anywheel_study.questionnaires.form import Form, Item, is_on_step

LONGEST_TEXT = 2000
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")

Answer = float | str | list[str]
Fields = dict[str, list[str]]
"""What is typed or ticked on the page, by item. A choice or a point of a scale is its place, from 0."""


class FilledForm(Struct):
    """One participant's answers at one moment, with the questionnaire as it was asked."""

    participant: str
    condition: str
    """Empty before and after the whole study."""
    trial: int | None
    """The number of the trial that it followed, if it was asked after each."""
    questionnaire: str
    when: When
    suffix: str
    answers: dict[str, Answer]
    """As given, so not reversed. An item that was passed over is missing."""
    language: str
    answered: str
    """ISO 8601."""
    simulated: bool
    form: Form
    version: Literal[1] = 1


def read_fields(sent: bytes) -> Fields:
    # The page puts this before each name, since a field named `action` would hide the form's own.
    fields = parse_qs(sent.decode(errors="replace"))
    return {name.removeprefix("item."): typed for name, typed in fields.items()}


def read_answers(form: Form, fields: Fields) -> tuple[dict[str, Answer], list[str]]:
    """The valid answers, and the names of the items whose answer is wrong, or is needed and missing."""
    answers, wrong = {}, []
    for item in form.items:
        typed = [text.strip() for text in fields.get(item.name, []) if text.strip()]
        answer = _read_answer(item, typed) if typed else None
        if answer is not None and fits(item, answer):
            answers[item.name] = answer
        elif typed or item.required:
            wrong.append(item.name)
    return answers, wrong


def _read_answer(item: Item, typed: list[str]) -> Answer | None:
    if item.type == "text":
        return typed[0].replace("\r\n", "\n")
    if item.type == "number":
        return None if _MAYBE_THOUSANDS.fullmatch(typed[0]) else parse_number(typed[0])
    if item.multiple:
        return [name for place, name in enumerate(item.choice_names) if str(place) in typed] or None
    options: list[Answer] = [*item.points] if item.type == "scale" else [*item.choice_names]
    return {str(place): option for place, option in enumerate(options)}.get(typed[0])


def fits(item: Item, answer: Answer) -> bool:
    if item.type == "text":
        return isinstance(answer, str) and len(answer) <= LONGEST_TEXT
    if item.multiple:
        return isinstance(answer, list) and set(answer) <= set(item.choice_names)
    if item.type == "choice":
        return answer in item.choice_names
    return (
        isinstance(answer, float)
        and (-1e9 if item.min is None else item.min) <= answer <= (1e9 if item.max is None else item.max)
        and (item.step is None or is_on_step(answer, item.min or 0.0, item.step))
    )


def invent_answers(form: Form, seed: str) -> dict[str, Answer]:
    """A rehearsal's answers, which mean nothing."""
    dice = random.Random(seed)
    return {item.name: _invent(item, dice) for item in form.items}


def _invent(item: Item, dice: random.Random) -> Answer:
    if item.type == "text":
        return "(simulated)"
    if item.type == "choice":
        name = dice.choice(item.choice_names)
        return [name] if item.multiple else name
    low = min(0.0, (item.max or 0.0) - 100) if item.min is None else item.min
    high = low + 100 if item.max is None else item.max
    value = dice.triangular(low, high)
    if item.step:
        start = item.min or 0.0
        value = (
            start + min(round((value - start) / item.step), (high - start + 1e-9) // item.step) * item.step
        )
    value = round(value, 12 if item.step else 6)  # a step may start from a number with many decimals
    return value if item.min is None else min(max(value, low), high)
