"""Runs a scenario with no physics and no picture, to find its mistakes and where its events happen."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from anywheel_plumbing.python_files import blaming
from anywheel_plumbing.text import printable
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ
from anywheel_renderer.drive.scenarios.loading import road_of, scenario_file, set_up_run
from anywheel_renderer.drive.scenarios.model import Spot
from anywheel_renderer.drive.scenarios.run import Run, one_word
from anywheel_renderer.phrases import say
from anywheel_renderer.world.catalogue import map_file

_TRACK_STEPS = SCENARIO_HZ // 10
_TAKING_OVER_S = 2.0
_LONGEST_S = 600.0


class Occurrence(NamedTuple):
    event: str
    time_s: float
    at: complex
    at_m: float
    """Where the participant was: on the map, and how far they had come."""
    hazard: bool


@dataclass
class Rehearsal:
    """The participant keeps their lane and their speed, passes through others, and takes over when asked."""

    run: Run
    files: list[Path]
    """The scenario's own, and then all others that it is read from."""
    start: Spot
    """The participant's."""
    occurrences: list[Occurrence] = field(default_factory=list)
    tracks: dict[str, list[list[complex]]] = field(default_factory=dict)
    """For each actor, a line for each time that it was put somewhere and could be seen."""
    reached_end: bool = False
    """Of the road."""

    def warnings(self) -> list[str]:
        run, seconds = self.run, round(self.run.time_s)
        began = {it.event.partition("#")[0] for it in self.occurrences}
        events = [it.element.name for it in run.storyboard.all() if it.element.kind == "event"]
        found = []
        if never := [name for name in events if one_word(name) not in began]:
            found.append(say("scenario.never_began", events=", ".join(never), seconds=seconds))
        if self.reached_end and not run.over:
            found.append(say("scenario.road_ends", seconds=seconds))
        elif not run.over and run.time_s >= run.scenario.time_limit_s:
            found.append(say("scenario.never_ends", seconds=seconds))
        return [printable(f"{self.files[0]}: {it}", 1000) for it in found]

    def facts(self) -> dict[str, object]:
        """What `--check` prints."""
        return {
            "task_options": dict(self.run.scenario.options),
            "extensions": [str(path) for path in self.run.scenario.extensions],
            "files": [str(path.resolve()) for path in self.files],
            "warnings": self.warnings(),
            "seconds": round(self.run.time_s, 1),
            "events": [
                {"name": it.event, "time_s": round(it.time_s, 2), "at_m": round(it.at_m, 1)}
                for it in self.occurrences
            ],
        }


def rehearse(spec: DriveSpec, *, quiet: bool) -> Rehearsal:
    run = set_up_run(spec, None, quiet=quiet)
    own, scenario = run.participant, run.scenario
    files = [
        scenario_file(spec),
        *scenario.files,
        *scenario.extensions,
        map_file(road_of(scenario, spec).world),
    ]
    found = Rehearsal(run, [path for path in files if path], own.spot, tracks={own.name: []})
    placed: dict[str, int] = {}
    asked_s = 0.0
    with blaming(run.scenario.extensions):
        while not (run.over or found.reached_end) and run.time_s < min(run.scenario.time_limit_s, _LONGEST_S):
            if run.steps % _TRACK_STEPS == 0:
                _trace(found, placed)
            moment = run.time_s, own.centre, own.travelled_m
            run.step()
            found.occurrences += [
                Occurrence(name, *moment, f"hazard:{name}" in run.events)
                for kind, _, name in (event.partition(":") for event in run.events)
                if kind == "event"
            ]
            run.events.clear()
            found.reached_end = not own.way.closed and own.s_m >= own.way.length
            asked_s = asked_s if run.requested else run.time_s
            if run.time_s - asked_s >= _TAKING_OVER_S:
                run.automated = run.requested = False
    return found


def _trace(found: Rehearsal, placed: dict[str, int]) -> None:
    for actor in found.run.actors.values():
        if not actor.visible:
            placed.pop(actor.name, None)
            continue
        lines = found.tracks.setdefault(actor.name, [])
        if placed.get(actor.name) != actor.placements:
            placed[actor.name] = actor.placements
            lines.append([])
        if actor.centre not in lines[-1][-1:]:
            lines[-1].append(actor.centre)
