"""Reads a folder of results one trial at a time, keeping only each trial's scores and a thinned path."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from anywheel_plumbing.toml_files import read_text
from anywheel_protocol.errors import UserError
from anywheel_study.measures.catalogue import TASK_COLUMNS, Score, score_trial
from anywheel_study.measures.steering import Reversal
from anywheel_study.phrases import say
from anywheel_study.report.trace import Trace, trace_of
from anywheel_study.report.trial_file import parse_trial
from anywheel_study.results import SSQ_ITEMS, Origin, Questionnaire, TrialResult, TrialSettings

T = TypeVar("T")
Progress = Callable[[Sequence[Path]], Iterable[Path]]


@dataclass(frozen=True)
class ScoredTrial:
    """A finished trial, with its scores."""

    settings: TrialSettings
    result: TrialResult
    scores: dict[str, Score]
    trace: Trace


@dataclass(frozen=True)
class Unusable:
    """A trial or questionnaire that was left out, and why."""

    place: str
    cause: str


@dataclass
class Results:
    trials: list[ScoredTrial] = field(default_factory=list)
    questionnaires: list[Questionnaire] = field(default_factory=list)
    damaged: list[Unusable] = field(default_factory=list)
    unfinished: list[Unusable] = field(default_factory=list)
    planned: list[str] = field(default_factory=list)
    """The conditions in the study file's order, if that is known."""


def find_trials(folder: Path) -> list[Path]:
    if not folder.is_dir():
        cause = say("report.is_file") if folder.exists() else say("report.is_missing")
        raise UserError(say("report.no_folder", folder=folder, cause=cause))
    if trials := _trials_in(folder, "*/"):
        return trials
    if _trials_in(folder, ""):
        cure = say("report.go_up", parent=folder.resolve().parent)
    elif deeper := _trials_in(folder, "*/*/"):
        cure = say("report.go_down", deeper=deeper[0].parent.parent)
    else:
        cure = say("report.drive_first")
    raise UserError(say("report.no_trials", folder=folder, cure=cure))


def _trials_in(folder: Path, depth: str) -> list[Path]:
    names = ("settings.json", "trial.csv", "result.json")
    found = {path.parent for name in names for path in folder.glob(f"{depth}[0-9]*-*/{name}")}
    return sorted(path for path in found if path.parent.name != "unfinished")


def read_results(folder: Path, trials: Iterable[Path], reversal: Reversal) -> Results:
    results = Results()
    with suppress(UserError, LookupError, TypeError):
        design = _read_json(folder / "origin.json", Origin).design
        results.planned = [str(condition["name"]) for condition in design["condition"]]
    seen: dict[tuple[object, ...], str] = {}

    def claim(place: str, *key: object) -> None:
        if seen.setdefault(key, place) != place:
            raise UserError(f"It is a second copy of {seen[key]}. Move one of them out of the folder.")

    for path in trials:
        place = path.relative_to(folder).as_posix()
        if not (path / "result.json").exists():
            results.unfinished.append(Unusable(place, "It was not driven to its end."))
            continue
        try:
            trial = _read_trial(path, reversal)
            claim(place, trial.settings.participant, trial.settings.number)
            results.trials.append(trial)
        except UserError as error:
            results.damaged.append(Unusable(place, str(error)))
    for path in sorted(folder.glob("*/sickness-*.json")):
        place = path.relative_to(folder).as_posix()
        try:
            answers = _read_questionnaire(path)
            claim(place, answers.participant, answers.condition, answers.when)
            results.questionnaires.append(answers)
        except UserError as error:
            results.damaged.append(Unusable(place, str(error)))
    for path in sorted(folder.glob("*/unfinished/[!.]*")):
        place = path.relative_to(folder).as_posix()
        results.unfinished.append(Unusable(place, "This attempt was cut short and set aside."))
    return results


def _read_trial(path: Path, reversal: Reversal) -> ScoredTrial:
    settings = _read_json(path / "settings.json", TrialSettings)
    result = _read_json(path / "result.json", TrialResult)
    if settings.task not in TASK_COLUMNS:
        raise UserError(f"settings.json: its task is not one of {', '.join(TASK_COLUMNS)}.")
    try:
        data = parse_trial((path / "trial.csv").read_bytes(), TASK_COLUMNS[settings.task])
    except OSError as error:
        raise UserError(f"trial.csv cannot be read: {error.strerror}.") from None
    except UserError as error:
        raise UserError(f"trial.csv: {error}") from None
    for event, row, edge in (("start", 0, "begins"), ("end", -1, "stops")):
        if not data.rows_of(event):
            raise UserError(
                f"trial.csv: it is cut short: it {edge} at {data['time_s'][row]:.1f} s, with no {event}"
                " event. Restore the file from a copy."
            )
    return ScoredTrial(settings, result, score_trial(data, settings, reversal), trace_of(data, settings.task))


def _read_questionnaire(path: Path) -> Questionnaire:
    answers = _read_json(path, Questionnaire)
    if wrong := [item for item in SSQ_ITEMS if answers.ratings.get(item) not in range(4)]:
        raise UserError(f"It has no rating from 0 to 3 for {', '.join(wrong)}.")
    return answers


def _read_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except UserError as error:  # the page is passed on, so it names no place on this computer
        raise UserError(str(error).replace(str(path), path.name)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        if "$.version" in str(error):
            raise UserError(f"{path.name} is from a newer Anywheel. Update this one to read it.") from None
        raise UserError(f"{path.name} is damaged: {error}. Restore the file from a copy.") from None
