"""The simulator as a process: the arguments for a trial, and what it reports back."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from anywheel_protocol.text import printable
from anywheel_study.plan import Trial
from anywheel_study.study_file import Task

_STOP_S = 5.0
_UTF8 = {"PYTHONIOENCODING": "utf-8"}


class Outcome(msgspec.Struct):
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
    log_failed: bool = False
    recording_failed: bool = False


class _Stats(msgspec.Struct):
    task: Outcome
    recording_failed: bool = False


@dataclass(frozen=True)
class Simulator:
    command: Sequence[str]
    """`anywheel drive`, in a form that ends when its stdin closes."""
    shared_arguments: Sequence[str]
    cars_in: Path

    def car(self, name: str) -> str:
        """A car's file is looked for beside the study file."""
        path = self.cars_in / name
        return str(path.absolute()) if path.suffix else name.strip().lower()

    def place(self, task: Task) -> list[str]:
        """The arguments for where a task is driven. A map is looked for where a car is."""
        arguments = [f"--world={self.car(task.world)}"] if task.world else []
        return arguments + [f"--at={task.at}"] * bool(task.at) + ["--left-hand"] * task.left_hand

    def complaint(self, arguments: Sequence[str]) -> str | None:
        """What the simulator has against these arguments, if anything."""
        with subprocess.Popen(
            [*self.command, "--check", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | _UTF8,
        ) as process:
            assert process.stderr
            said = process.stderr.read()
            return _last_words(said) if process.wait() else None

    @contextmanager
    def drive(self, trial: Trial, place: Path, more: Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
        condition = trial.condition
        switches = {
            "abs": condition.assists.anti_lock,
            "traction-control": condition.assists.traction_control,
            "steering-assist": condition.assists.steering_assist,
            "vignette": condition.vignette,
        }
        arguments = [
            *task_arguments(trial.task.name, {"seed": trial.seed} | trial.task.options),
            *self.place(trial.task),
            *(f"--{name}" if on else f"--no-{name}" for name, on in switches.items()),
            f"--car={self.car(condition.car)}",
            f"--camera={condition.camera}",
            f"--trial={place / 'trial.csv'}",
            f"--record={place / 'drive.awr'}",
            f"--stats={place / 'stats.json'}",
        ]
        with (place / "simulator.txt").open("xb") as log:
            process = subprocess.Popen(
                [*self.command, *self.shared_arguments, *arguments, *more],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | _UTF8,
            )
        try:
            yield process
        finally:
            try:
                process.communicate(timeout=_STOP_S)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def task_arguments(task: str, options: dict[str, Any]) -> list[str]:
    typed = {key: str(value).lower() if isinstance(value, bool) else value for key, value in options.items()}
    return [f"--task={task}", *(f"--task-option={key}={value}" for key, value in typed.items())]


def read_outcome(place: Path) -> Outcome | None:
    """None if the simulator did not live to write it."""
    try:
        stats = msgspec.json.decode((place / "stats.json").read_bytes(), type=_Stats)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return msgspec.structs.replace(stats.task, recording_failed=stats.recording_failed)


def read_last_words(place: Path) -> str:
    return _last_words((place / "simulator.txt").read_bytes())


def _last_words(said: bytes) -> str:
    text = said.decode(errors="replace").strip()
    _, is_message, message = text.rpartition("anywheel: ")
    return printable(" ".join((message if is_message else text.rpartition("\n")[2]).split()), 1000)
