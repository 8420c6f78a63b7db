"""What the runner, the simulator and the experimenter's page tell each other, each from its own thread."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import msgspec

from anywheel_plumbing.language import LANGUAGES
from anywheel_protocol.supervision import Orders, Progress
from anywheel_study.folder import Folder, save
from anywheel_study.notes import Kind, Note, next_note_file, note_files
from anywheel_study.phrases import say
from anywheel_study.plan import Participant, PlannedForm, Step, Trial, steps_for
from anywheel_study.results import TrialResult
from anywheel_study.seat import Seat
from anywheel_study.study_file import Study

_PHRASES = {language: say.in_language(language) for language in LANGUAGES}
_NEARLY_DONE = 0.97
_HEALTH = ("name", "status", "rate_hz", "gap_ms", "dropped", "steer", "throttle", "brake", "hints")


class Desk:
    """The experimenter's wishes are noted in the results first, so none takes effect unrecorded."""

    def __init__(self, study: Study, folder: Folder, seconds: Mapping[tuple[str, str], float | None]) -> None:
        """`seconds` is `Findings.seconds`, since a scenario cannot tell how far it has come."""
        self.is_paused = False
        """It holds the trial under way, or else the next step."""
        self.has_stopped_trial = False
        """The latest simulator was told to stop, for a repeat."""
        self._study, self._folder, self._seconds = study, folder, seconds
        self._lock = threading.RLock()
        self._participant: Participant | None = None
        self._steps: list[Step] = []
        self._flags: dict[str, list[str]] = {}
        """Of each step that is done, by its name."""
        self._notes: list[Note] = []
        self._step: Step | None = None
        self._link = ""
        self._device: dict[str, Any] = {}
        self._progress: Progress | None = None
        self._repeats: list[Trial] = []

    def begin(self, participant: Participant, step: Step | None) -> None:
        """`step` is None after the last."""
        with self._lock:
            if participant != self._participant:
                self._participant, self._steps = participant, steps_for(self._study, participant)
                self._notes = list(self._read_notes(participant))
            self._step, self._link = step, ""
            self._flags = {
                one.name: self._read_flags(one) for one in self._steps if self._folder.is_done(one)
            }

    def invite(self, link: str) -> None:
        """The step is a questionnaire, at this link."""
        self._link = link

    def watch(self, seat: Seat) -> None:
        holder = seat.holder
        if holder:
            self._device = {key: holder.get(key) for key in _HEALTH}
        else:
            status = "no_hub" if seat.obstacle else "waiting" if seat.awaited is None else "lost"
            self._device = {"name": seat.awaited, "status": status}

    @contextmanager
    def driving(self) -> Iterator[None]:
        """For as long as a simulator runs."""
        self.has_stopped_trial = False
        try:
            yield
        finally:
            self._progress = None

    def take_repeats(self) -> list[Trial]:
        with self._lock:
            repeats, self._repeats = self._repeats, []
            return repeats

    def hear(self, progress: Progress) -> Orders:
        """A trial that has not begun gives way to the repeat of the one before it."""
        with self._lock:
            self._progress, step = progress, self._step
            if isinstance(step, Trial) and (
                seconds := self._seconds.get((step.task.title, step.condition.name))
            ):
                progress.done = max(progress.done, min(progress.time_s / seconds, _NEARLY_DONE))
            self.has_stopped_trial = bool(self._repeats)
            return Orders(self.is_paused, self.has_stopped_trial)

    def pause(self, is_paused: bool) -> None:
        with self._lock:
            if is_paused != self.is_paused:
                try:
                    self._record("pause" if is_paused else "resume")
                finally:  # a full disk must not keep someone who feels sick driving
                    self.is_paused = is_paused

    def repeat(self, number: int) -> bool:
        """False if that trial cannot be repeated now."""
        with self._lock:
            trial = next((one for one in self._repeatable() if one.number == number), None)
            if trial:
                self._record("repeat", trial=trial)
                self._repeats.append(trial)
            return bool(trial)

    def write(self, text: str) -> None:
        with self._lock:
            self._record("note", text)

    def state(self, language: str) -> dict[str, Any]:
        """All that the page shows."""
        with self._lock:
            repeatable = self._repeatable()
            return {
                "participant": str(self._participant or ""),
                "paused": self.is_paused,
                "link": self._link,
                "device": self._device,
                "progress": self._progress,
                "notes": list(self._notes),
                "steps": [
                    {
                        "title": _title(step, language),
                        "condition": "" if _is_of_study(step) else step.condition.name,
                        "trial": step.number if isinstance(step, Trial) else None,
                        "is_current": step == self._step,
                        "flags": self._flags.get(step.name),
                        "can_repeat": step in repeatable,
                        "will_repeat": step in self._repeats,
                    }
                    for step in self._steps
                ],
            }

    def _repeatable(self) -> list[Trial]:
        """The latest trial to have begun. An earlier one would be driven out of its order."""
        if isinstance(self._step, Trial) and self._progress and self._progress.phase != "instructions":
            trials = [self._step]
        else:
            trials = [step for step in self._steps if isinstance(step, Trial) and step.name in self._flags][
                -1:
            ]
        return [trial for trial in trials if trial not in self._repeats]

    def _record(self, kind: Kind, text: str = "", trial: Trial | None = None) -> None:
        if self._participant is None:
            return
        step, progress = trial or self._step, self._progress
        note = Note(
            str(self._participant),
            datetime.now().astimezone().isoformat(timespec="seconds"),
            kind,
            step.number if isinstance(step, Trial) else None,
            progress.time_s if progress and progress.time_s and step == self._step else None,
            text,
        )
        save(next_note_file(self._folder.path / note.participant), note)
        self._notes.append(note)

    def _read_notes(self, participant: Participant) -> Iterator[Note]:
        for path in note_files(self._folder.path / str(participant)):
            with suppress(OSError, msgspec.DecodeError):  # the report names what is damaged
                yield msgspec.json.decode(path.read_bytes(), type=Note)

    def _read_flags(self, step: Step) -> list[str]:
        if isinstance(step, Trial):
            with suppress(OSError, msgspec.DecodeError):
                result = (self._folder.place(step) / "result.json").read_bytes()
                return msgspec.json.decode(result, type=TrialResult).flags
        return []


def _is_of_study(step: Step) -> bool:
    return isinstance(step, PlannedForm) and step.is_of_study


def _title(step: Step, language: str) -> str:
    words = _PHRASES[language]
    if isinstance(step, Trial):
        run = words("run.practice" if step.practice else "run.run", repeat=step.repeat)
        return f"{step.task.title}, {run}"
    if isinstance(step, PlannedForm):
        return words("desk.questionnaire", name=step.chosen.name)
    return words(f"desk.sickness_{step.when}")
