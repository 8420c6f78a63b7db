"""Runs a scenario with no physics and no picture, to find its mistakes and where its events happen."""

import sys
from dataclasses import dataclass, field
from itertools import pairwise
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
from anywheel_renderer.world.weather import Weather

_TRACK_STEPS = SCENARIO_HZ // 10
_TAKING_OVER_S = 2.0
_LONGEST_S = 600.0
_REACTING_S = 2.5  # nearly everyone has reacted by then
_KEYS = {"darkness": ("time",), "rain": ("weather",), "visibility_m": ("weather", "visibility_m")}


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
    overlapping: list[str] = field(default_factory=list)
    """The actors that start within the participant's car."""
    changes: set[str] = field(default_factory=set)
    """Which of `time`, `weather` and `visibility_m` were ever not as the drive asked."""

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
        if self.overlapping:
            found.append(say("scenario.overlapping", actors=", ".join(self.overlapping)))
        if early := [it.event for it in self.occurrences if it.hazard and not it.time_s]:
            found.append(say("scenario.at_once", events=", ".join(early)))
        for one, other in pairwise(it for it in self.occurrences if it.hazard):
            if (apart_s := other.time_s - one.time_s) < _REACTING_S:
                cure = say("xosc.choose_hazards") if self.files[0].suffix.lower() == ".xosc" else ""
                found.append(
                    say("scenario.close_hazards", first=one.event, second=other.event, seconds=apart_s) + cure
                )
                break
        return [printable(f"{self.files[0]}: {it}", 1000) for it in found]

    def print_warnings(self) -> None:
        for warning in self.warnings():
            print(say("scenario.warning", warning=warning), file=sys.stderr)

    def facts(self) -> dict[str, object]:
        """What `--check` prints."""
        return {
            "task_options": dict(self.run.scenario.options),
            "extensions": [str(path) for path in self.run.scenario.extensions],
            "files": [str(path.resolve()) for path in self.files],
            "warnings": self.warnings(),
            "changes": sorted(self.changes),
            "seconds": round(self.run.time_s, 1),
            "events": [
                {
                    "name": it.event,
                    "time_s": round(it.time_s, 2),
                    "at_m": round(it.at_m, 1),
                    "hazard": it.hazard,
                }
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
    gaps = {
        it.name: run.gap_to(it) for it in run.others() if abs(it.at - own.at) < it.length_m + own.length_m
    }
    found.overlapping = [name for name, gap in gaps.items() if max(gap.metres, gap.beside_m) < 0]
    placed: dict[str, int] = {}
    weather = Weather.named(spec.time, spec.weather, spec.visibility_m)
    asked_s = 0.0
    with blaming(run.scenario.extensions):
        while not (run.over or found.reached_end) and run.time_s < min(run.scenario.time_limit_s, _LONGEST_S):
            if run.steps % _TRACK_STEPS == 0:
                _trace(found, placed)
                found.changes.update(key for name in run.weather.differences(weather) for key in _KEYS[name])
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
