"""A questionnaire's file: its items, and how they add up to scores."""

import math
import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import parse_toml
from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol import UserError
from anywheel_study.phrases import say

MOST_ITEMS = 200
MOST_POINTS = 101
_LONGEST_WORDS = 4000

Figure = Annotated[float, Meta(ge=-1e9, le=1e9)]
Step = Annotated[float, Meta(ge=1e-6, le=1e9)]


class Translated(Struct, omit_defaults=True):
    en: str = ""
    es: str = ""


Words = str | int | Translated


def in_language(words: Words, language: str) -> str:
    """One language stands in for the other where that is missing."""
    if isinstance(words, Translated):
        return (words.es or words.en if language == "es" else words.en or words.es).strip()
    return str(words).strip()


class Scale(Struct, omit_defaults=True, kw_only=True):
    """The points of a rating scale and their words, or the limits of a number."""

    min: Figure | None = None
    max: Figure | None = None
    step: Step | None = None
    low: Words = ""
    high: Words = ""
    labels: list[Words] = []


class Item(Scale, omit_defaults=True):
    name: str
    text: Words
    type: Literal["scale", "choice", "number", "text"] = "scale"
    hint: Words = ""
    required: bool = True
    reversed: bool = False
    choices: list[Words] = []
    values: list[Figure] = []
    """What each choice counts for in a score."""
    multiple: bool = False
    unit: Words = ""

    @property
    def points(self) -> list[float]:
        """Of a scale."""
        assert self.min is not None and self.max is not None and self.step
        count = round((self.max - self.min) / self.step) + 1
        return [round(self.min + number * self.step, 6) for number in range(count)]

    @property
    def choice_names(self) -> list[str]:
        """The choices as the results name them, whichever language they were shown in."""
        return [in_language(choice, "en") for choice in self.choices]

    @property
    def is_scorable(self) -> bool:
        return self.type in ("scale", "number") or bool(self.values)


class Formula(Struct, omit_defaults=True):
    """A score: the mean or sum of some items, times `multiply`, plus `add`."""

    name: str
    title: Words = ""
    items: list[str] = []
    """Empty for every scale."""
    method: Literal["mean", "sum"] = "mean"
    multiply: Figure = 1.0
    add: Figure = 0.0
    unit: Words = ""
    better: Literal["lower", "higher"] | None = None


class Form(Struct):
    title: Words
    instructions: Words = ""
    source: Words = ""
    """Where the wording is from, for the report's Methods."""
    scale: Scale = field(default_factory=Scale)
    """What its scales share."""
    items: list[Item] = field(name="item", default_factory=list)
    scores: list[Formula] = field(name="score", default_factory=list)
    version: Literal[1] = 1


_KEYS_OF = {
    "scale": {"min", "max", "step", "low", "high", "labels", "reversed"},
    "number": {"min", "max", "step", "unit", "reversed"},
    "choice": {"choices", "values", "multiple", "reversed"},
    "text": set(),
}


def parse_form(text: str, path: Path) -> Form:
    """`path` is for the messages."""
    return checked(parse_toml(text, Form, path), path)


def checked(form: Form, path: Path) -> Form:
    """Fills in the defaults, or raises a UserError for the first mistake."""
    try:
        _check_words(form.title, "title")
        if not 1 <= len(form.items) <= MOST_ITEMS or len(form.scores) > MOST_ITEMS:
            raise UserError(say("form.item_count", most=MOST_ITEMS))
        for number, item in enumerate(form.items):
            item.name = _name(item.name, f"item[{number}]", [one.name for one in form.items[:number]])
            _tidy_item(item, f"item[{number}] ({item.name})", form.scale)
        for number, score in enumerate(form.scores):
            score.name = _name(score.name, f"score[{number}]", [one.name for one in form.scores[:number]])
            _tidy_score(score, f"score[{number}] ({score.name})", form.items)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return form


def is_on_step(value: float, start: float, step: float) -> bool:
    steps = (value - start) / step
    return math.isfinite(steps) and abs(steps - round(steps)) < 1e-6


def _name(typed: str, key: str, earlier: list[str]) -> str:
    name = plain_word(typed)
    if not re.fullmatch(r"[^\W_]\w{0,39}", name):
        raise UserError(say("form.bad_name", key=key, typed=printable(typed, 60)))
    if name in earlier:
        raise UserError(say("form.name_twice", key=key, name=name))
    return name


def _check_words(words: Words, key: str) -> None:
    if not all(0 < len(in_language(words, language)) <= _LONGEST_WORDS for language in ("en", "es")):
        raise UserError(say("form.bad_words", key=key, longest=_LONGEST_WORDS))


def _is_given(item: Scale, key: str) -> bool:
    value = getattr(item, key)
    return isinstance(value, float) or bool(value)


def _tidy_item(item: Item, key: str, shared: Scale) -> None:
    _check_words(item.text, f"{key}.text")
    if item.type == "scale" and item.choices:
        item.type = "choice"
    for name in sorted(set().union(*_KEYS_OF.values()) - _KEYS_OF[item.type]):
        if _is_given(item, name):
            raise UserError(say("form.stray_key", key=key, name=name, type=item.type))
    if item.type == "scale":
        _tidy_scale(item, key, shared)
    elif item.type == "choice":
        _check_choices(item, key)
    elif item.min is None or item.max is None:
        if item.reversed:
            raise UserError(say("form.no_limits", key=key))
    elif item.min >= item.max:
        raise UserError(say("form.backwards", key=key))


def _tidy_scale(item: Item, key: str, shared: Scale) -> None:
    if item.min is None and item.max is None and item.step is None:
        item.min, item.step = shared.min, shared.step
        item.max = None if item.labels else shared.max
        if not (item.labels or item.low or item.high):
            item.labels, item.low, item.high = shared.labels, shared.low, shared.high
    item.min, item.step = 1.0 if item.min is None else item.min, item.step or 1.0
    if item.max is None and not item.labels:
        raise UserError(say("form.no_max", key=key))
    if item.max is None:
        item.max = item.min + (len(item.labels) - 1) * item.step
    if item.min >= item.max:
        raise UserError(say("form.backwards", key=key))
    if (
        not is_on_step(item.max, item.min, item.step)
        or not 1 < (round((item.max - item.min) / item.step) + 1) <= MOST_POINTS
    ):
        raise UserError(say("form.bad_step", key=key, most=MOST_POINTS))
    if item.labels and len(item.labels) != len(item.points):
        raise UserError(say("form.label_count", key=key, labels=len(item.labels), points=len(item.points)))


def _check_choices(item: Item, key: str) -> None:
    if not 2 <= len(set(item.choice_names)) == len(item.choices) <= MOST_POINTS:
        raise UserError(say("form.bad_choices", key=key, most=MOST_POINTS))
    for number, choice in enumerate(item.choices):
        _check_words(choice, f"{key}.choices[{number}]")
    if (item.values or item.reversed) and len(item.values) != len(item.choices):
        raise UserError(say("form.value_count", key=key, count=len(item.choices)))
    if item.reversed and item.multiple:
        raise UserError(say("form.reversed_multiple", key=key))


def _tidy_score(score: Formula, key: str, items: list[Item]) -> None:
    scorable = [item.name for item in items if item.is_scorable]
    score.items = [plain_word(name) for name in score.items]
    score.items = score.items or [item.name for item in items if item.type == "scale"]
    if not score.items:
        raise UserError(say("form.no_items", key=key))
    for number, name in enumerate(score.items):
        if name not in scorable:
            cause = "form.unscorable" if any(name == item.name for item in items) else "form.unknown_item"
            raise UserError(say(cause, key=key, name=printable(name, 60), known=", ".join(scorable)))
        if name in score.items[:number]:
            raise UserError(say("form.item_twice", key=key, name=name))
