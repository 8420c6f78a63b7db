"""Fills a folder of results. Nothing that a participant did is ever replaced or deleted."""

import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from anywheel_plumbing.drafts import replace_file
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_study.exclusions import read_exclusions
from anywheel_study.phrases import say
from anywheel_study.plan import Participant, PlannedForm, Step, Trial, group_for, orders_of, steps_for
from anywheel_study.results import Origin
from anywheel_study.study_file import Study

_MOST_CHANGES = 8


class Folder:
    def __init__(self, path: Path, study: Study) -> None:
        self.path, self._study = path, study

    def place(self, step: Step) -> Path:
        return self.path / str(step.participant) / step.name

    def is_done(self, step: Step) -> bool:
        return (self.place(step) / "result.json" if isinstance(step, Trial) else self.place(step)).exists()

    def steps_left(self, participant: Participant) -> list[Step]:
        return [step for step in steps_for(self._study, participant) if not self.is_done(step)]

    def participants(self) -> list[Participant]:
        found = []
        for path in self.path.iterdir():
            with suppress(UserError):
                if path.is_dir() and str(participant := Participant.parse(path.name)) == path.name:
                    found.append(participant)
        return sorted(found)

    def unfinished(self) -> list[Participant]:
        """Who could still resume."""
        excluded = read_exclusions(self.path)
        return [one for one in self.participants() if str(one) not in excluded and self.steps_left(one)]

    def next_participant(self, group: str | None = None) -> Participant:
        """The latest participant, if unfinished, or else a new one. Earlier drop-outs are passed over.

        A new one gets the order that the fewest have had, so whoever was excluded is replaced.
        """
        known, study = self.participants(), self._study
        last = max(known, key=lambda one: ((self.path / str(one)).stat().st_mtime_ns, one), default=None)
        if last and last in self.unfinished() and group in (None, group_for(study, last)):
            return last
        first, orders = known[-1].number + 1 if known else 1, len(orders_of(study))
        codes = [Participant(first + later, last.letter if last else "P") for later in range(orders)]
        excluded = read_exclusions(self.path)
        if group is None and not excluded:
            return codes[0]
        had = Counter(one.number % orders for one in known if str(one) not in excluded)
        return min(
            (one for one in codes if group in (None, group_for(study, one))),
            key=lambda one: had[one.number % orders],
        )

    def keep_measures(self, files: Iterable[Path]) -> None:
        """Copies a lab's own measures to where the report finds them, unless the copy is the newer."""
        for file in files:
            copy = self.path / "measures" / file.name
            if not copy.exists() or copy.stat().st_mtime_ns < file.stat().st_mtime_ns:
                copy.parent.mkdir(exist_ok=True)
                replace_file(copy, file.read_bytes())

    def begin(self, trial: Trial) -> bool:
        """Makes the trial's folder, moving an earlier attempt aside. True if any of it was driven before."""
        self.take_back(trial)
        place = self.place(trial)
        place.mkdir(parents=True)
        logs = place.parent.glob(f"unfinished/{trial.name}-attempt-*/trial.csv")
        return any(log.read_bytes().count(b"\n") > 1 for log in logs)

    def take_back(self, trial: Trial) -> None:
        """Moves the trial's attempt aside, with the answers that followed it, so that all are due again."""
        place = self.place(trial)
        if not place.exists():
            return
        for step in steps_for(self._study, trial.participant):
            if isinstance(step, PlannedForm) and step.trial == trial.number and self.is_done(step):
                self.place(step).rename(place / step.name)
        aside = place.with_name("unfinished")
        aside.mkdir(exist_ok=True)
        names = (aside / f"{trial.name}-attempt-{number}" for number in itertools.count(1))
        place.rename(next(name for name in names if not name.exists()))

    def adopt(self, text: str, source: Path, origin: Origin) -> None:
        """Keeps the study file with its results, or checks that it is still the one that they came from."""
        kept, marker = self.path / "study.toml", self.path / "origin.json"
        if not self.participants():
            if kept.exists() and (not marker.exists() or kept.samefile(source)):
                raise UserError(say("results.not_empty", path=self.path))
            save(marker, origin)
            replace_file(kept, text.encode())
            return
        try:
            was = msgspec.json.decode(marker.read_bytes(), type=Origin)
            changes = list(_changes(_filled(was.design), _filled(origin.design), ""))
        except (OSError, msgspec.DecodeError):
            raise UserError(say("results.no_origin", marker=marker)) from None
        if was.simulated != origin.simulated:
            raise UserError(say("results.simulated" if was.simulated else "results.real", path=self.path))
        changes += [say("results.file_edited", car=car) for car in was.cars if _edited(car, was, origin)]
        if changes:
            listed = "".join(f"\n  {printable(change, 200)}" for change in changes[:_MOST_CHANGES])
            raise UserError(say("results.changed", source=source, path=self.path, listed=listed, kept=kept))


@contextmanager
def claim(path: Path, study: Study) -> Iterator[Folder]:
    """Locks the results folder for this run. The system drops the lock however the runner ends."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / ".lock", timeout=0)
        lock.acquire()
    except Timeout:
        raise UserError(say("results.in_use", path=path)) from None
    except OSError as error:
        raise UserError(say("results.unusable", path=path, reason=error.strerror)) from None
    try:
        yield Folder(path, study)
    except OSError as error:
        raise UserError(
            say("results.unwritable", file=error.filename or path, reason=error.strerror)
        ) from None
    finally:
        lock.release()


def save(path: Path, record: msgspec.Struct) -> None:
    replace_file(path, msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def flush_files(folder: Path) -> None:
    """Syncs a trial's files, so that after a power cut no trial counts as done without its log."""
    for path in folder.iterdir():
        if path.is_file():
            with path.open("ab") as file:
                os.fsync(file.fileno())


def _filled(design: dict[str, Any]) -> Any:
    """The design with its defaults filled in, so that a key added by a later release is no change."""
    return msgspec.to_builtins(msgspec.convert(design, Study))


def _edited(car: str, was: Origin, now: Origin) -> bool:
    return car in now.cars and now.cars[car] != was.cars[car]


def _changes(was: Any, now: Any, key: str) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for name in was | now:
            yield from _changes(was.get(name), now.get(name), f"{key}.{name}".lstrip("."))
    elif key in ("condition", "task") and len(was) == len(now):
        for number, pair in enumerate(zip(was, now, strict=True)):
            yield from _changes(pair[0], pair[1], f"{key}[{number}]")
    elif key in ("condition", "task"):
        before, after = (
            ", ".join(item.get("label") or item["name"] for item in items) for items in (was, now)
        )
        yield say("results.list_changed", key=key, before=before, after=after)
    elif was != now:
        before, after = (
            say("results.not_set") if one is None else msgspec.json.encode(one).decode() for one in (was, now)
        )
        yield say("results.value_changed", key=key, before=before, after=after)
