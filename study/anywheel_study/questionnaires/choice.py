"""The questionnaires that a study file asks for, built in or a lab's own."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from msgspec import Struct, field, structs

from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import load_toml, read_text
from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol import UserError
from anywheel_study.phrases import say
from anywheel_study.questionnaires.form import Form, Formula, Words, checked, parse_form

BUILT_IN = Path(__file__).with_name("built_in")

When = Literal["before-study", "before-condition", "after-trial", "after-condition", "after-study"]
# What tells the measures apart when one questionnaire is asked at several moments.
SUFFIXES: dict[When, str] = {
    "before-study": "start",
    "before-condition": "before",
    "after-trial": "trial",
    "after-condition": "after",
    "after-study": "end",
}


class Chosen(Struct, frozen=True):
    """One of a study file's `questionnaires`."""

    use: Literal["nasa-tlx"] | None = None
    file: str = ""
    wording: str = ""
    when: When = "after-condition"

    @property
    def name(self) -> str:
        """As every file system takes it."""
        return self.use or re.sub(r"[\W_]+", "-", PurePath(self.file).stem.casefold()).strip("-")[:40]

    @property
    def files(self) -> list[str]:
        """The lab's own files that it reads, as the study file names them."""
        return [name for name in (self.file, self.wording) if name]


class ItemWording(Struct):
    name: str
    text: Words
    hint: Words = ""
    low: Words = ""
    high: Words = ""


class Wording(Struct):
    """Other words for a questionnaire, which leave its scales and its scoring as they are."""

    title: Words
    instructions: Words = ""
    source: Words = ""
    items: list[ItemWording] = field(name="item", default_factory=list)
    version: Literal[1] = 1


@dataclass(frozen=True)
class Asked:
    """A questionnaire as one moment of a study asks it."""

    form: Form
    suffix: str
    """Ends the names of its measures. It is empty unless the study asks it at another moment too."""


def load_forms(
    chosen: Sequence[Chosen], study_file: Path, taken: Collection[str] = ()
) -> dict[Chosen, Asked]:
    """Reads and checks them all. `taken` has the names of the study's other measures."""
    forms: dict[Chosen, Asked] = {}
    owners = dict.fromkeys(taken, "Anywheel")
    for number, one in enumerate(chosen):
        key = f"{study_file}: questionnaires[{number}]"
        if bool(one.use) == bool(one.file) or not one.name:
            raise UserError(say("form.use_or_file", key=key))
        if any(printable(name) != name for name in one.files):
            raise UserError(say("form.bad_path", key=key))
        if any(
            one.name == other.name and (one.when == other.when or one.file != other.file) for other in forms
        ):
            raise UserError(say("form.chosen_twice", key=key, name=one.name))
        form = load_form(one, study_file.parent)
        for score in form.scores:
            if owners.setdefault(score.name, one.name) != one.name:
                raise UserError(say("form.score_taken", key=key, name=score.name, owner=owners[score.name]))
        is_repeated = sum(other.name == one.name for other in chosen) > 1
        forms[one] = Asked(form, SUFFIXES[one.when] if is_repeated else "")
    return forms


def load_form(chosen: Chosen, folder: Path) -> Form:
    """If it defines no score, each item that has a number is one."""
    path = BUILT_IN / f"{chosen.use}.toml" if chosen.use else folder / chosen.file
    form = parse_form(read_text(path), path)
    form.scores = form.scores or [
        Formula(f"{plain_word(chosen.name)}_{item.name}", item.text, [item.name], unit=item.unit)
        for item in form.items
        if item.is_scorable
    ]
    return _reworded(form, folder / chosen.wording) if chosen.wording else form


def _reworded(form: Form, path: Path) -> Form:
    """None of the old wording is left, so a validated text is never mixed with another."""
    wording = load_toml(path, Wording)
    new = {plain_word(item.name): item for item in wording.items}
    names = [item.name for item in form.items]
    if len(wording.items) != len(names) or set(new) != set(names):
        given = printable(", ".join(item.name for item in wording.items), 400)
        raise UserError(say("form.wording_items", path=path, wanted=", ".join(names), given=given or "-"))
    items = []
    for item in form.items:
        words = new[item.name]
        if (item.low and not words.low) or (item.high and not words.high):
            raise UserError(say("form.wording_ends", path=path, name=item.name))
        items.append(structs.replace(item, text=words.text, hint=words.hint, low=words.low, high=words.high))
    return checked(
        Form(wording.title, wording.instructions, wording.source, items=items, scores=form.scores), path
    )
