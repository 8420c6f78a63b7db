"""The simulator as a process: the spec of a trial's drive, and what it reports back."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from anywheel_plumbing.children import Child
from anywheel_plumbing.text import printable
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_protocol.supervision import LINK_VARIABLE
from anywheel_study.plan import Trial
from anywheel_study.results import Apparatus
from anywheel_study.study_file import Condition, Study, Task


class Outcome(Apparatus):
    """The `task` of the simulator's statistics."""

    finished: bool
    timed_out: bool
    options: dict[str, Any]
    half_track_m: float
    front_axle_m: float
    camera: str
    camera_changed: bool
    dropout_s: float
    slow_frames: int
    resets: int
    device: str | None = None
    shaping: dict[str, Any] | None = None
    began: str | None = None
    was_paused: bool = False
    log_failed: bool = False
    recording_failed: bool = False


class _Stats(msgspec.Struct):
    task: Outcome
    pauses: list[Any] = []
    recording_failed: bool = False


class Checked(msgspec.Struct):
    """What the simulator makes of a drive without driving it."""

    fault: str | None = None
    warnings: list[str] = []
    task_options: dict[str, Any] = {}
    seconds: float | None = None
    """About how long a scenario lasts."""
    changes: list[str] = []
    """The keys of the light and weather that a scenario sets otherwise than it was asked to."""
    files: list[str] = []
    """That a scenario reads."""
    extensions: list[str] = []
    """The Python files among them."""


@dataclass(frozen=True)
class Simulator:
    command: Sequence[str]
    """`anywheel drive`, in a form that ends when its stdin closes."""
    shared_arguments: Sequence[str]
    cars_in: Path

    def car(self, name: str) -> str:
        """The name of a built-in car, or the path of a file, which is looked for beside the study file."""
        path = self.cars_in / name
        return str(path.absolute()) if path.suffix else name.strip().lower()

    def file(self, name: str) -> Path:
        return (self.cars_in / name).absolute()

    def spec(self, study: Study, task: Task, condition: Condition) -> DriveSpec:
        """A task in a condition, without the car and the view. A map is looked for where a car is."""
        return DriveSpec(
            self.car(task.world) if task.world else OWN_COURSE,
            task.at or None,
            task=task.name,
            scenario=str(self.file(task.scenario)) if task.scenario else None,
            task_options=condition.options_for(task),
            left_hand=task.left_hand,
            **study.setup_of(task, condition),
        )

    def check(self, spec: DriveSpec) -> Checked:
        command = [*self.command, "--check", f"--spec={spec.to_json()}"]
        with TemporaryFile() as output, Child(command, stdout=output, stderr=subprocess.PIPE) as process:
            assert process.stderr
            said = process.stderr.read()
            if process.wait():
                return Checked(_last_message(said))
            output.seek(0)
            return msgspec.json.decode(output.readlines()[-1], type=Checked)  # a lab's file may print too

    @contextmanager
    def drive(
        self, study: Study, trial: Trial, place: Path, more: Sequence[str], supervisor: str
    ) -> Iterator[Child]:
        """`supervisor` is the link to which it reports its progress."""
        condition = trial.condition
        spec = self.spec(study, trial.task, condition)
        spec = msgspec.structs.replace(
            spec,
            task_options={"seed": trial.seed} | spec.task_options,
            instructions=trial.task.instructions,
            more_instructions=condition.instructions,
            car=self.car(condition.car),
            camera=condition.camera,
            vignette=condition.vignette,
            **msgspec.structs.asdict(condition.assists),
        )
        arguments = [
            f"--spec={spec.to_json()}",
            f"--trial={place / 'trial.csv'}",
            f"--record={place / 'drive.awr'}",
            f"--stats={place / 'stats.json'}",
        ]
        with (place / "simulator.txt").open("xb") as log:
            process = Child(
                [*self.command, *self.shared_arguments, *arguments, *more],
                stdout=log,
                stderr=log,
                env={LINK_VARIABLE: supervisor},
            )
        with process:
            yield process


def read_outcome(place: Path) -> Outcome | None:
    """The outcome in a trial's folder, or None if the simulator ended before writing it."""
    try:
        stats = msgspec.json.decode((place / "stats.json").read_bytes(), type=_Stats)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return msgspec.structs.replace(
        stats.task, was_paused=bool(stats.pauses), recording_failed=stats.recording_failed
    )


def read_last_message(place: Path) -> str:
    return _last_message((place / "simulator.txt").read_bytes())


def _last_message(said: bytes) -> str:
    text = said.decode(errors="replace").strip()
    _, is_message, message = text.rpartition("anywheel: ")
    return printable(" ".join((message if is_message else text.rpartition("\n")[2]).split()), 1000)
