"""Finds every mistake in a study file before a participant sits down."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from anywheel_plumbing.toml_files import read_text
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_study.results import Origin
from anywheel_study.simulator import Simulator
from anywheel_study.study_file import Study

# Takes a kind and some of its settings, and returns them as the hub understands them.
FitShaping = Callable[[str, dict[str, Any]], dict[str, Any]]

_USUAL_CAR = "sport"


def check_study(study: Study, path: Path, simulator: Simulator, fit_shaping: FitShaping) -> None:
    """Has the hub and the simulator check the settings that are theirs. The shaping is tidied in place."""
    faults = []
    for number, condition in enumerate(study.conditions):
        try:
            condition.shaping = fit_shaping(condition.kind, condition.shaping)
        except UserError as error:
            faults.append(f"condition[{number}].shaping ({condition.name}): {error}")
    questions = {
        f"task[{number}].options ({task.name})": simulator.spec(task)
        for number, task in enumerate(study.tasks)
    }
    asked = {_USUAL_CAR}
    for number, condition in enumerate(study.conditions):
        if (car := simulator.car(condition.car)) not in asked:
            asked.add(car)
            spec = DriveSpec(OWN_COURSE, car=car, task=study.tasks[0].name)
            questions[f"condition[{number}].car ({condition.name})"] = spec
    with ThreadPoolExecutor(4) as pool:
        answers = zip(questions, pool.map(simulator.find_fault, questions.values()), strict=True)
        faults += [f"{key}: {fault}" for key, fault in answers if fault is not None]
    if faults:
        raise UserError("\n".join(f"{path}: {fault}" for fault in faults))


def origin_of(study: Study, simulator: Simulator, simulated: bool) -> Origin:
    design = msgspec.json.decode(msgspec.json.encode(study))
    if not simulated:
        for condition in design["condition"]:
            del condition["simulated"]
    files = {condition.car: Path(simulator.car(condition.car)) for condition in study.conditions}
    kept = {car: read_text(file) for car, file in files.items() if file.suffix}
    for task in study.tasks:
        if (file := Path(simulator.car(task.world or "course"))).suffix:
            with file.open("rb") as content:
                kept[task.world] = f"sha256 = {hashlib.file_digest(content, 'sha256').hexdigest()!r}"
    return Origin(simulated, design, kept)
