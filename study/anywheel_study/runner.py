"""`anywheel study run`: checks the file, claims the folder, and decides who is next."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from anywheel_plumbing.extras import require_extra
from anywheel_plumbing.toml_files import read_text
from anywheel_protocol import Address, UserError
from anywheel_study.checks import FitShaping, check_study, origin_of
from anywheel_study.folder import Folder, claim
from anywheel_study.participant_run import ParticipantRunner, Paused, RunMode, show
from anywheel_study.phrases import say
from anywheel_study.plan import Participant, balanced_square, count_trials, order_for
from anywheel_study.seat import Seat
from anywheel_study.simulator import Simulator
from anywheel_study.study_file import Study, parse_study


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
    check_study(study, path, services.simulator, services.fit_shaping)
    show(f"{study.name}: {count_trials(study)} trials for each participant, practice included.")
    for condition in study.conditions:
        shaping = "".join(f", {key} {value}" for key, value in condition.shaping.items())
        show(f"  {condition.name}: {condition.device}, {condition.camera} camera, {condition.car}{shaping}")
    for task in study.tasks:
        show(f"  {task.name}{''.join(f', {key} {value}' for key, value in task.options.items())}")
    rows = len(balanced_square(len(study.conditions)))
    show(f"The orders balance with a multiple of {rows} participants:")
    for participant in map(Participant, range(1, rows + 1)):
        show(f"  {participant}: {', '.join(condition.name for condition in order_for(study, participant))}")


def run_study(
    path: Path,
    services: Services,
    mode: RunMode,
    results: Path | None,
    code: str | None,
    rehearsed: int | None,
) -> bool:
    """False if it was stopped before the end. `rehearsed` is how many participants a rehearsal has."""
    named = None if code is None else Participant.parse(code)
    text = read_text(path)
    study = parse_study(text, path)
    check_study(study, path, services.simulator, services.fit_shaping)
    if not mode.simulated and any(one.camera == "vr" for one in study.conditions) and not find_spec("xr"):
        require_extra("vr", "pyopenxr")
    results = results or path.with_name(f"{path.stem}-{'simulated' if mode.simulated else 'results'}")
    with claim(results, study) as folder:
        folder.adopt(text, path, origin_of(study, services.simulator, mode.simulated))
        participants = _participants_to_run(study, folder, mode, named, rehearsed)
        try:
            services.start_hub(None)
            with closing(Seat(services.hub, services.start_hub)) as seat:
                runner = ParticipantRunner(study, folder, seat, services.simulator, mode)
                for participant in participants:
                    runner.run(participant)
        except (KeyboardInterrupt, Paused):
            show()
            show(say("run.stopped"))
            return False
    shown = f'"{results}"' if " " in str(results) else results
    show(say("run.simulated_report", shown=shown) if mode.simulated else say("run.report", shown=shown))
    return True


def _participants_to_run(
    study: Study, folder: Folder, mode: RunMode, named: Participant | None, rehearsed: int | None
) -> list[Participant]:
    if named is not None:
        if not folder.steps_left(named):
            raise UserError(say("run.already_finished", named=named, next=folder.next_participant()))
        return [named]
    if mode.simulated:
        count = rehearsed or len(balanced_square(len(study.conditions)))
        left = [one for one in map(Participant, range(1, count + 1)) if folder.steps_left(one)]
        if not left:
            show(say("run.rehearsal_complete"))
        return left
    chosen = folder.next_participant()
    for other in folder.participants():
        if other != chosen and folder.steps_left(other):
            show(say("run.unfinished", other=other))
    return [chosen]
