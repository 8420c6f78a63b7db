"""Finds every mistake in a study file before a participant sits down."""

import hashlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from anywheel_plumbing.toml_files import read_text
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_study.biases import biases_in
from anywheel_study.measures.catalogue import MEASURES
from anywheel_study.measures.own import load_measures
from anywheel_study.phrases import say
from anywheel_study.questionnaires.choice import Asked, Chosen, load_forms
from anywheel_study.results import Origin
from anywheel_study.simulator import Checked, Simulator
from anywheel_study.study_file import Study

# Takes a kind and some of its settings, and returns them as the hub understands them.
FitShaping = Callable[[str, dict[str, Any]], dict[str, Any]]

_USUAL_CAR = "sport"


@dataclass(frozen=True)
class Findings:
    """Of a study with no mistakes."""

    warnings: list[str]
    scenario_files: list[Path]
    measure_files: list[Path]
    forms: dict[Chosen, Asked]
    seconds: dict[tuple[str, str], float | None]
    """About how long each scenario lasts, by its task's title and its condition's name."""


def check_study(study: Study, path: Path, simulator: Simulator, fit_shaping: FitShaping) -> Findings:
    """Has the hub and the simulator check the settings that are theirs. The shaping is tidied in place."""
    forms, faults = load_forms(study.questionnaires, path, taken=MEASURES), []
    for number, condition in enumerate(study.conditions):
        try:
            condition.shaping = fit_shaping(condition.kind, condition.shaping)
        except UserError as error:
            faults.append(f"condition[{number}].shaping ({condition.name}): {error}")
    questions = _questions(study, simulator)
    with ThreadPoolExecutor(4) as pool:
        specs = map(DriveSpec.from_json, questions)
        answers = dict(zip(questions, pool.map(simulator.check, specs), strict=True))
    keys_by_fault = {answers[spec].fault: key for spec, key in reversed(questions.items())}
    faults += [f"{key}: {fault}" for fault, key in reversed(keys_by_fault.items()) if fault]
    measure_files = _paths(
        [*map(simulator.file, study.measures), *(it for one in answers.values() for it in one.extensions)]
    )
    faults += [f"measures: {fault}" for fault in _faults_in_measures(measure_files)]
    if faults:
        raise UserError("\n".join(f"{path}: {fault}" for fault in faults))
    checked: dict[tuple[str, str], Checked] = {
        (task.title, condition.name): answers[simulator.spec(study, task, condition).to_json()]
        for task in study.tasks
        for condition in study.conditions
    }
    warnings = [
        *(warning for one in answers.values() for warning in one.warnings),
        *biases_in(study, checked),
    ]
    return Findings(
        list(dict.fromkeys(warnings)),
        _paths(it for one in answers.values() for it in one.files),
        measure_files,
        forms,
        {key: one.seconds for key, one in checked.items()},
    )


def _questions(study: Study, simulator: Simulator) -> dict[str, str]:
    """Each drive that differs, as JSON, with the key of the study file that a fault in it is blamed on."""
    questions: dict[str, str] = {}
    for number, task in enumerate(study.tasks):
        for place, condition in enumerate(study.conditions):
            key = f"task[{number}].{'scenario' if task.scenario else 'options'} ({task.title})"
            if condition.options_for(task) != task.options:
                key += f" + condition[{place}].options ({condition.name})"
            questions.setdefault(simulator.spec(study, task, condition).to_json(), key)
    for number, condition in enumerate(study.conditions):
        if (car := simulator.car(condition.car)) != _USUAL_CAR:
            spec = DriveSpec(OWN_COURSE, car=car, task="lane-keeping")
            questions.setdefault(spec.to_json(), f"condition[{number}].car ({condition.name})")
    return questions


def _paths(names: Iterable[str | Path]) -> list[Path]:
    return list(dict.fromkeys(Path(name).resolve() for name in names))


def _faults_in_measures(files: list[Path]) -> list[str]:
    names = [file.name.casefold() for file in files]
    if twice := [name for name in names if names.count(name) > 1]:
        return [say("file.measures_twice", name=twice[0])]
    try:
        load_measures(files)
    except UserError as error:
        return [str(error)]
    return []


def origin_of(
    study: Study, simulator: Simulator, simulated: bool, scenario_files: Iterable[Path] = ()
) -> Origin:
    design = msgspec.json.decode(msgspec.json.encode(study))
    del design["measures"]  # they change nothing for a participant, so they may be added at any time
    if not simulated:
        for condition in design["condition"]:
            del condition["simulated"]
    cars = {condition.car: Path(simulator.car(condition.car)) for condition in study.conditions}
    kept = {car: read_text(file) for car, file in cars.items() if file.suffix}
    kept |= {name: read_text(simulator.file(name)) for one in study.questionnaires for name in one.files}
    maps = {task.world: Path(simulator.car(task.world or OWN_COURSE)) for task in study.tasks}
    for name, file in ({file.name: file for file in scenario_files} | maps).items():
        if file.suffix:
            with file.open("rb") as content:
                kept[name] = f"sha256 = {hashlib.file_digest(content, 'sha256').hexdigest()!r}"
    return Origin(simulated, design, kept)
