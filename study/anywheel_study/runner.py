"""`anywheel study run`: checks the file, claims the folder, and decides who is next."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from anywheel_plumbing.extras import require_extra
from anywheel_plumbing.toml_files import read_text
from anywheel_protocol import Address, UserError
from anywheel_study.asking import Asker
from anywheel_study.checks import Findings, FitShaping, check_study, origin_of
from anywheel_study.console import show
from anywheel_study.experimenter.desk import Desk
from anywheel_study.experimenter.page import ExperimenterPage
from anywheel_study.folder import Folder, claim
from anywheel_study.participant_run import ParticipantRunner, Paused, RunMode
from anywheel_study.phrases import say
from anywheel_study.plan import Participant, count_trials, groups_of, orders_of
from anywheel_study.rehearsal import usual_count
from anywheel_study.seat import Seat
from anywheel_study.simulator import Simulator
from anywheel_study.study_file import Setup, Study, parse_study, slug_of


@dataclass(frozen=True)
class Services:
    """What a study needs from the launcher: a hub, the simulator and a check of shaping."""

    hub: Address
    start_hub: Callable[[str | None], None]
    """Starts one, with this pairing code, if none runs and that is up to us."""
    simulator: Simulator
    fit_shaping: FitShaping


def describe(path: Path, services: Services) -> None:
    study = parse_study(read_text(path), path)
    _check(study, path, services)
    show(say("check.trials", name=study.name, count=count_trials(study)))
    for one in study.conditions:
        setup = {name: getattr(one, name) for name in Setup.__struct_fields__}
        rest = _listed(one.factors) + _listed(one.shaping) + _listed(one.options) + _listed(setup)
        show(say("check.condition", name=one.name, device=one.device, camera=one.camera, car=one.car) + rest)
    for task in study.tasks:
        show(f"  {task.title}{_listed(task.options)}")
    orders = orders_of(study)
    show(say("check.groups" if study.design == "between" else "check.orders", count=len(orders)))
    for number, order in enumerate(orders, 1):
        show(f"  {Participant(number)}: {', '.join(condition.name for condition in order)}")


def _listed(settings: dict[str, Any]) -> str:
    return "".join(
        f", {key} ({_listed(value)[2:]})" if isinstance(value, dict) else f", {key} {value}"
        for key, value in to_builtins(settings).items()
        if value is not None
    )


def _check(study: Study, path: Path, services: Services) -> Findings:
    found = check_study(study, path, services.simulator, services.fit_shaping)
    for warning in found.warnings:
        show(say("check.warning", warning=warning))
    return found


def run_study(
    path: Path,
    services: Services,
    mode: RunMode,
    results: Path | None,
    code: str | None,
    rehearsed: int | None,
    group: str | None = None,
) -> bool:
    """False if it was stopped before the end. `rehearsed` is how many participants a rehearsal has."""
    named = None if code is None else Participant.parse(code)
    text = read_text(path)
    study = parse_study(text, path)
    group = None if group is None else _group_named(study, group)
    found = _check(study, path, services)
    if not mode.simulated and any(one.camera == "vr" for one in study.conditions) and not find_spec("xr"):
        require_extra("vr", "pyopenxr")
    results = results or path.with_name(f"{path.stem}-{'simulated' if mode.simulated else 'results'}")
    with claim(results, study) as folder:
        folder.adopt(text, path, origin_of(study, services.simulator, mode.simulated, found.scenario_files))
        folder.keep_measures(found.measure_files)
        named = named if group is None else folder.next_participant(group)
        participants = _participants_to_run(study, folder, mode, named, rehearsed)
        try:
            services.start_hub(None)
            page = ExperimenterPage(study.name, Desk(study, folder, found.seconds), say.language)
            with page, closing(Seat(services.hub, services.start_hub)) as seat:
                show(say("desk.link", link=page.link))
                asker = Asker(found.forms, simulated=mode.simulated)
                runner = ParticipantRunner(study, folder, seat, services.simulator, asker, page, mode)
                for participant in participants:
                    runner.run(participant)
        except (KeyboardInterrupt, Paused):
            show()
            show(say("run.stopped"))
            return False
    shown = f'"{results}"' if " " in str(results) else results
    show(say("run.simulated_report", shown=shown) if mode.simulated else say("run.report", shown=shown))
    return True


def _group_named(study: Study, typed: str) -> str:
    groups = [group for group in groups_of(study) if group]
    for group in groups:
        if slug_of(group) == slug_of(typed):
            return group
    raise UserError(say("run.bad_group", groups=", ".join(groups)) if groups else say("run.no_groups"))


def _participants_to_run(
    study: Study, folder: Folder, mode: RunMode, named: Participant | None, rehearsed: int | None
) -> list[Participant]:
    if named is not None:
        if not folder.steps_left(named):
            raise UserError(say("run.already_finished", named=named, next=folder.next_participant()))
        return [named]
    if mode.simulated:
        count = rehearsed or usual_count(study)
        left = [one for one in map(Participant, range(1, count + 1)) if folder.steps_left(one)]
        if not left:
            show(say("run.rehearsal_complete"))
        return left
    chosen = folder.next_participant()
    for other in folder.unfinished():
        if other != chosen:
            show(say("run.unfinished", other=other))
    return [chosen]
