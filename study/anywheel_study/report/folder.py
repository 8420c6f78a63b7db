"""Reads a folder of results one trial at a time, keeping only each trial's scores and a thinned path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from anywheel_plumbing.toml_files import read_text
from anywheel_protocol.errors import UserError
from anywheel_study.exclusions import read_exclusions
from anywheel_study.measures.catalogue import MEASURES, TASK_COLUMNS, Measure, Score, score_trial
from anywheel_study.measures.own import OwnMeasure, load_measures, own_scores
from anywheel_study.measures.series import TrialData
from anywheel_study.measures.steering import Reversal
from anywheel_study.notes import FILES as NOTE_FILES
from anywheel_study.notes import Note
from anywheel_study.phrases import say
from anywheel_study.questionnaires import scores as form_scores
from anywheel_study.questionnaires.answers import FilledForm
from anywheel_study.report.lanes_crossed import lanes_to_cross
from anywheel_study.report.trace import Trace, trace_of
from anywheel_study.report.trial_file import parse_trial
from anywheel_study.results import SSQ_ITEMS, Origin, Questionnaire, TrialResult, TrialSettings

_RUNNING_COUNTS = ("cones_hit", "collisions")

T = TypeVar("T")
Progress = Callable[[Sequence[Path]], Iterable[Path]]


@dataclass(frozen=True)
class ScoredTrial:
    """A finished trial, with its scores."""

    settings: TrialSettings
    result: TrialResult
    scores: dict[str, Score]
    trace: Trace
    lanes: int | None = None
    """That the lane change task asked the driver to cross."""


@dataclass(frozen=True)
class Unusable:
    """A trial or questionnaire that was left out, and why."""

    place: str
    cause: str


@dataclass
class Results:
    trials: list[ScoredTrial] = field(default_factory=list)
    questionnaires: list[Questionnaire] = field(default_factory=list)
    forms: list[FilledForm] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    damaged: list[Unusable] = field(default_factory=list)
    unfinished: list[Unusable] = field(default_factory=list)
    planned: list[str] = field(default_factory=list)
    """The conditions in the study file's order, if that is known."""
    excluded: dict[str, str] = field(default_factory=dict)
    """The reasons, by participant."""
    own_measures: dict[str, OwnMeasure] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=MEASURES.copy)
    """Anywheel's, the lab's and the questionnaires'."""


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


def read_results(
    folder: Path, trials: Iterable[Path], reversal: Reversal, score_from_s: float | None = None
) -> Results:
    results = Results(excluded=read_exclusions(folder))
    results.own_measures = load_measures(sorted(folder.glob("measures/[!.]*.py")))
    results.measures |= {name: own.measure for name, own in results.own_measures.items()}
    with suppress(UserError, LookupError, TypeError):
        design = _read_json(folder / "origin.json", Origin).design
        results.planned = [str(condition["name"]) for condition in design["condition"]]
    seen: dict[tuple[object, ...], Path] = {}

    def claim(path: Path, *key: object) -> None:
        if seen.setdefault(key, path) != path:
            raise UserError(say("report.cause.copy", place=place_of(seen[key])))

    def place_of(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    @contextmanager
    def reading(path: Path) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            results.damaged.append(Unusable(place_of(path), str(error)))

    for path in trials:
        if not (path / "result.json").exists():
            results.unfinished.append(Unusable(place_of(path), say("report.cause.unfinished")))
            continue
        with reading(path):
            trial = _read_trial(path, reversal, score_from_s, results.own_measures)
            claim(path, trial.settings.participant, trial.settings.number)
            results.trials.append(trial)
    for path in sorted(folder.glob("*/sickness-*.json")):
        with reading(path):
            answers = _read_questionnaire(path)
            claim(path, answers.participant, answers.condition, answers.when)
            results.questionnaires.append(answers)
    for path in sorted(folder.glob(form_scores.FILES)):
        with reading(path):
            filled = _read_json(path, FilledForm)
            form_scores.check_filled(filled, path)
            claim(path, filled.participant, filled.condition, filled.questionnaire, filled.when, filled.trial)
            results.forms.append(filled)
    results.measures |= {each.name: each.measure for each in form_scores.form_scores(results.forms)}
    for path in sorted(folder.glob(NOTE_FILES)):
        with reading(path):
            results.notes.append(_read_json(path, Note))
    for path in sorted(folder.glob("*/unfinished/[!.]*")):
        results.unfinished.append(Unusable(place_of(path), say("report.cause.set_aside")))
    return results


def _read_trial(
    path: Path, reversal: Reversal, score_from_s: float | None, own: dict[str, OwnMeasure]
) -> ScoredTrial:
    settings = _read_json(path / "settings.json", TrialSettings)
    result = _read_json(path / "result.json", TrialResult)
    if settings.task not in TASK_COLUMNS:
        raise UserError(say("report.cause.unknown_task", tasks=", ".join(TASK_COLUMNS)))
    if score_from_s is not None:
        settings.score_from_s = score_from_s
    try:
        data = parse_trial((path / "trial.csv").read_bytes(), TASK_COLUMNS[settings.task], every=bool(own))
    except OSError as error:
        raise UserError(say("report.cause.unreadable", reason=error.strerror)) from None
    except UserError as error:
        raise UserError(f"trial.csv: {error}") from None
    for event, row in (("start", 0), ("end", -1)):
        if not data.rows_of(event):
            raise UserError(say(f"report.cause.no_{event}", time_s=data["time_s"][row]))
    data = _scored_part(data, settings.score_from_s)
    scores = score_trial(data, settings, reversal) | own_scores(own.values(), data, settings.task)
    lanes = lanes_to_cross(data) if settings.task == "lane-change" else None
    return ScoredTrial(settings, result, scores, trace_of(data, settings.task), lanes)


def _scored_part(data: TrialData, from_s: float) -> TrialData:
    """Its running counts start again from 0."""
    time_s = data["time_s"]
    first = int(np.searchsorted(time_s, from_s - 1e-4))
    if first > len(time_s) - 2:
        raise UserError(say("report.cause.nothing_scored", from_s=from_s, time_s=time_s[-1]))
    if not first:
        return data
    part = data.part(slice(first, None))
    for column in _RUNNING_COUNTS:
        if column in data:
            part[column][:] -= data[column][first - 1]
    return part


def _read_questionnaire(path: Path) -> Questionnaire:
    answers = _read_json(path, Questionnaire)
    if wrong := [item for item in SSQ_ITEMS if answers.ratings.get(item) not in range(4)]:
        raise UserError(say("report.cause.no_rating", items=", ".join(wrong)))
    return answers


def _read_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except UserError as error:  # the page is passed on, so it names no place on this computer
        raise UserError(str(error).replace(str(path), path.name)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        if "$.version" in str(error):
            raise UserError(say("report.cause.newer", file=path.name)) from None
        raise UserError(say("report.cause.damaged", file=path.name, error=error)) from None
