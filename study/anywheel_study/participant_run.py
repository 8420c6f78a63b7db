"""Takes participants through their questionnaires and trials."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import structs

from anywheel_protocol import UserError
from anywheel_study.asking import Asker, Planned, invitation
from anywheel_study.console import show
from anywheel_study.experimenter.page import ExperimenterPage
from anywheel_study.folder import Folder, flush_files, save
from anywheel_study.phrases import say
from anywheel_study.plan import (
    Participant,
    Step,
    Trial,
    count_trials,
    order_for,
    planned_settings,
)
from anywheel_study.rehearsal import scripted_shaping
from anywheel_study.results import Apparatus, TrialResult, TrialSettings
from anywheel_study.seat import Seat, WantedDevice
from anywheel_study.simulator import Outcome, Simulator, read_last_message, read_outcome
from anywheel_study.study_file import Condition, Study

_POLL_S = 0.05
_PROMPT_AFTER_S = 1.0
_ATTEMPTS = 3
# These devices reach the hub through the simulator, so it has to start first.
_WINDOW_KINDS = ("keyboard", "xr")


class Paused(Exception):
    """The simulator's window was closed before the trial's end."""


@dataclass(frozen=True)
class RunMode:
    """Whether people drive or scripted drivers rehearse, and what is shown."""

    simulated: bool = False
    watched: bool = False
    """A rehearsal in a window, at the speed of the clock, with the questionnaire's page."""
    open_browser: bool = True


class ParticipantRunner:
    """Runs each step of a participant's plan, and repeats a trial that was cut short."""

    def __init__(
        self,
        study: Study,
        folder: Folder,
        seat: Seat,
        simulator: Simulator,
        asker: Asker,
        page: ExperimenterPage,
        mode: RunMode,
    ) -> None:
        self._study, self._folder, self._seat, self._simulator = study, folder, seat, simulator
        self._asker, self._mode = asker, mode
        self._desk, self._supervisor = page.desk, page.simulator_link
        self._count = count_trials(study)

    def run(self, participant: Participant) -> None:
        steps = self._folder.steps_left(participant)
        is_resumed = participant in self._folder.participants()
        order = ", ".join(condition.name for condition in order_for(self._study, participant))
        show()
        show(f"{participant}{say('run.simulated') * self._mode.simulated}: {order}.")
        if is_resumed:
            done = self._count - sum(isinstance(step, Trial) for step in steps)
            show(say("run.resuming", done=done, count=self._count))
        for condition in self._study.conditions:  # a shaping that the hub refuses should show now
            self._take_seat(condition)
        if is_resumed:
            self._seat.forget_pin()
        with ExitStack() as pages:  # an answered page is still served, in case it is reloaded
            while step := self._next_step(participant):
                self._take_seat(step.condition, step.seed if isinstance(step, Trial) else 1)
                if isinstance(step, Trial):
                    self._complete(step)
                else:
                    self._ask(step, pages)
        show(say("run.finished", participant=participant))

    def _next_step(self, participant: Participant) -> Step | None:
        """Waits while the experimenter pauses. A trial that is to be repeated comes first."""
        desk, folder = self._desk, self._folder
        desk.begin(participant, next(iter(folder.steps_left(participant)), None))
        if desk.is_paused:
            self._wait(lambda: say("desk.paused") if desk.is_paused else None)
        for trial in desk.take_repeats():
            show(say("desk.repeating", number=trial.number))
            folder.take_back(trial)
        step = next(iter(folder.steps_left(participant)), None)
        desk.begin(participant, step)
        return step

    def _maintain_seat(self) -> bool:
        is_ours = self._seat.maintain()
        self._desk.watch(self._seat)
        return is_ours

    def _kind(self, condition: Condition) -> str:
        return "script" if self._mode.simulated else condition.kind

    @cached_property
    def _hubs_shaping(self) -> dict[str, dict[str, Any]]:
        """By kind, as it was before any condition changed it."""
        self._wait(lambda: None)
        return dict(self._seat.info["shaping"])

    def _take_seat(self, condition: Condition, seed: int = 1) -> None:
        wanted, shaping = WantedDevice(condition.device, condition.device_name), condition.shaping
        if self._mode.simulated:
            wanted, shaping = WantedDevice("script"), scripted_shaping(condition, self._hubs_shaping)
        if shaping.get("jitter_ms") and "jitter_seed" not in condition.shaping:
            shaping = shaping | {"jitter_seed": seed}
        self._seat.want(wanted, shaping)
        self._wait(lambda: None)

    def _wait(self, missing: Callable[[], str | None]) -> None:
        """Waits until the seat is ours and nothing is missing."""
        began_s, said = time.monotonic(), None
        while (
            prompt := missing()
            if self._maintain_seat()
            else say("waiting.seat", obstacle=self._seat.obstacle)
        ):
            if prompt != said and time.monotonic() - began_s > _PROMPT_AFTER_S:
                show(f"  {prompt}")
                said = prompt
            time.sleep(_POLL_S)

    def _missing_device(self, condition: Condition) -> str | None:
        if self._seat.holder:
            return None
        if (name := self._seat.awaited) is not None:
            return say("waiting.come_back", name=name)
        named = say("waiting.named", device_name=condition.device_name) if condition.device_name else ""
        return say(f"waiting.{condition.device}", named=named, url=self._seat.info["join"]["url"])

    def _ask(self, planned: Planned, pages: ExitStack) -> None:
        place = self._folder.place(planned)
        if self._mode.simulated and not self._mode.watched:
            self._asker.invent(planned, place)
            return
        page = pages.enter_context(self._asker.page(planned, place))
        show(invitation(planned, page.link))
        self._desk.invite(page.link)
        if self._mode.open_browser:
            page.open_in_browser()
        while not page.answered.wait(_POLL_S):
            self._maintain_seat()

    def _complete(self, trial: Trial) -> None:
        run = say("run.practice" if trial.practice else "run.run", repeat=trial.repeat)
        names = {"condition": trial.condition.name, "task": trial.task.title, "run": run}
        show(say("run.trial", number=trial.number, count=self._count, **names))
        for attempt in range(1, _ATTEMPTS + 1):
            mishap = self._attempt(trial)
            if mishap is None:
                return
            show(f"  {mishap}{say('run.again') * (attempt < _ATTEMPTS)}")
        raise UserError(
            say("run.cut_short", number=trial.number, attempts=_ATTEMPTS, folder=self._folder.place(trial))
        )

    def _attempt(self, trial: Trial) -> str | None:
        """Runs a trial once. Returns what cut it short, or None if it was finished or is to be repeated."""
        seat, place = self._seat, self._folder.place(trial)
        kind = self._kind(trial.condition)
        if self._mode.simulated or kind in _WINDOW_KINDS:
            self._wait(lambda: None)
            seat.expect_new_window()
        else:
            self._wait(lambda: self._missing_device(trial.condition))
        is_repeated = self._folder.begin(trial)
        began, breaks, seated = datetime.now().astimezone(), seat.breaks, None
        if kind in _WINDOW_KINDS:
            show("  " + say(f"waiting.{kind}"))
        simulator = self._simulator.drive(self._study, trial, place, self._arguments(trial), self._supervisor)
        with self._desk.driving(), simulator as process:
            while seat.breaks == breaks:
                has_ended = process.poll() is not None
                if self._maintain_seat() and has_ended:  # only a hub that still answers vouches for the trial
                    break
                if seat.holder and seat.holder["source"] != seated and not self._mode.simulated:
                    seated = seat.holder["source"]
                    show(say("run.locked", name=seat.holder["name"]))
                time.sleep(_POLL_S)
        if seat.breaks != breaks:
            return say("run.hub_lost")
        outcome = read_outcome(place)
        if outcome is None and process.returncode == 2:
            raise UserError(read_last_message(place))
        if outcome is None:
            return say(
                "run.simulator_stopped", returncode=process.returncode, cause=read_last_message(place)
            ).strip()
        if not outcome.finished and self._desk.has_stopped_trial:
            return None
        if not outcome.finished:
            raise Paused
        if outcome.log_failed:
            raise UserError(say("run.log_failed", cause=read_last_message(place)))
        if outcome.device not in (None, kind):
            return say("run.other_device")
        self._keep(trial, place, outcome, began, is_repeated)
        return None

    def _arguments(self, trial: Trial) -> list[str]:
        key = "caption.practice" if trial.practice else "caption.trial"
        arguments = [f"--caption={say(key, number=trial.number, count=self._count)}"]
        if self._mode.simulated:
            arguments.append(f"--simulate={_driver(trial)},{trial.seed}")
            arguments += [] if self._mode.watched else ["--fast"]
        return arguments

    def _keep(self, trial: Trial, place: Path, outcome: Outcome, began: datetime, is_repeated: bool) -> None:
        condition, kind = trial.condition, self._kind(trial.condition)
        assists = structs.asdict(condition.assists)
        settings = TrialSettings(
            study=self._study.name,
            participant=str(trial.participant),
            number=trial.number,
            condition=condition.name,
            task=trial.task.name,
            repeat=trial.repeat,
            practice=trial.practice,
            device=kind,
            camera=outcome.camera,
            car=condition.car,
            half_track_m=outcome.half_track_m,
            front_axle_m=outcome.front_axle_m,
            assists=assists | ({"vignette": condition.vignette} if outcome.camera == "vr" else {}),
            shaping=outcome.shaping or self._seat.info["shaping"][kind],
            task_options=outcome.options,
            world=Path(trial.task.world).name,
            simulated=_driver(trial) if self._mode.simulated else None,
            release=version("anywheel"),
            began=outcome.began or began.isoformat(timespec="seconds"),
            **{name: getattr(outcome, name) for name in Apparatus.__struct_fields__},
            **planned_settings(self._study, trial),
        )
        raised = {
            "dropout": outcome.dropout_s > 0,
            "slow_frames": outcome.slow_frames > 0,
            "reset": outcome.resets > 0,
            "timed_out": outcome.timed_out,
            "camera_changed": outcome.camera_changed or outcome.camera != condition.camera,
            "paused": outcome.was_paused,
            "repeated": is_repeated,
        }
        flags = [flag for flag, is_raised in raised.items() if is_raised]
        flush_files(place)
        save(place / "settings.json", settings)
        save(place / "result.json", TrialResult(flags, outcome.dropout_s, outcome.slow_frames))
        if outcome.recording_failed:
            show(say("run.recording_failed"))
        if flags:
            sizes = {"dropout": f" ({outcome.dropout_s:.1f} s)", "slow_frames": f" ({outcome.slow_frames})"}
            show(say("run.flagged", flags=", ".join(flag + sizes.get(flag, "") for flag in flags)))


def _driver(trial: Trial) -> str:
    return f"{trial.condition.simulated.noise:g},{trial.condition.simulated.delay_s:g}"
