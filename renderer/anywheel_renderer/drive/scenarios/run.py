"""A scenario under way: all that its triggers can ask and its actions can change. It needs no physics."""

import random
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import structs

from anywheel_protocol import UserError
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ, ScenarioActor
from anywheel_renderer.drive.scenarios.gaps import Gap, gap_between
from anywheel_renderer.drive.scenarios.model import PARTICIPANT, Element, Scenario
from anywheel_renderer.drive.scenarios.state import Sound
from anywheel_renderer.drive.scenarios.storyboard import Progress
from anywheel_renderer.phrases import say
from anywheel_renderer.world.weather import CLEAR_DAY, Weather
from anywheel_renderer.world.world import World

_LEAD_M = 400.0


class Hazard(NamedTuple):
    """An event that is being measured."""

    event: str
    actor: ScenarioActor
    until_s: float


class Message(NamedTuple):
    text: str
    until_s: float
    alarm: bool = False


class Run:
    def __init__(
        self,
        scenario: Scenario,
        world: World,
        *,
        seed: int = 1,
        weather: Weather = CLEAR_DAY,
        car_m: tuple[float, float, float] | None = None,
    ) -> None:
        """`car_m` is the size of the participant's car. With none, the scenario drives that car too."""
        self.scenario, self.world, self.weather = scenario, world, weather
        self.steps = 0
        self.chance = random.Random(seed)
        """The only source of randomness that a trigger or an action may use."""
        self.notes: dict[object, Any] = {}
        """For what a trigger or an action must remember."""
        self.actors = {
            it.name: ScenarioActor(replace(it, size_m=car_m) if car_m and it.name == PARTICIPANT else it)
            for it in scenario.entities
        }
        self.participant = self.actors[PARTICIPANT]
        self.start_m = world.station_of(scenario.at)
        """The station of the world's route from which a scenario file counts its metres."""
        self.events: list[str] = []
        """For the trial's log, which empties it."""
        self.hazard: Hazard | None = None
        self.message: Message | None = None
        self.sounds: list[Sound] = []
        self.automated = self.requested = False
        """The car drives itself; and the participant has been asked to take over."""
        self.throttle = self.brake = 0.0
        """How far the participant presses each pedal, from 0 to 1."""
        self.collisions = 0
        self.ended = False
        """An action has ended the run."""
        self.storyboard = Progress(scenario.storyboard, self)
        self._init = Progress(Element("init", "init", actions=scenario.init), self)
        self._init.step()
        asked = {name: getattr(weather, name) for name in weather.differences(CLEAR_DAY)}
        self.weather = structs.replace(self.weather, **asked)  # a study's condition overrules the file
        for actor in self.actors.values():
            if not actor.placements:
                raise UserError(say("scenario.not_placed", actor=actor.name))
        self.wanted_mps = self.participant.speed_mps
        """The speed that is held for the participant, or that they are asked to keep."""
        if scenario.driving.speed_kmh is not None:
            self.wanted_mps = scenario.driving.speed_kmh / 3.6
        self.participant.scripted = car_m is None
        for progress in self.storyboard.all():
            for action in progress.element.actions:
                try:
                    action.check(self)
                except UserError as error:
                    raise UserError(f"events.{progress.element.name}: {error}") from None

    @property
    def time_s(self) -> float:
        return self.steps / SCENARIO_HZ

    @property
    def over(self) -> bool:
        return self.ended or self.storyboard.state == "complete"

    def step(self) -> None:
        """Triggers see this moment, and the actors then move on to the next."""
        if self.hazard and self.time_s >= self.hazard.until_s:
            self._end_hazard()
        if self.steps:
            self._init.step()
        self.storyboard.step()
        self.steps += 1
        for actor in self.actors.values():
            if actor.scripted:
                actor.advance()

    def gap_to(self, other: ScenarioActor) -> Gap:
        """From the participant."""
        return gap_between(self.participant, other)

    def others(self) -> list[ScenarioActor]:
        """The vehicles and people that can be seen, apart from the participant."""
        actors = self.actors.values()
        return [
            it for it in actors if it.visible and it is not self.participant and it.entity.kind != "lights"
        ]

    def lead(self) -> tuple[ScenarioActor, Gap] | None:
        """The nearest of them that is ahead of the participant, and in the car's path."""
        near = (it for it in self.others() if abs(it.at - self.participant.at) < _LEAD_M)
        in_path = [(it, gap) for it in near if (gap := self.gap_to(it)).ahead and gap.beside_m < 0]
        return min(in_path, key=lambda it: it[1].metres, default=None)

    def red_lights(self) -> list[tuple[ScenarioActor, Gap]]:
        return [(it, self.gap_to(it)) for it in self.actors.values() if it.visible and it.signal == "red"]

    def actor(self, name: str) -> ScenarioActor:
        """A scenario's file may call `PARTICIPANT` "participant"."""
        return self.participant if name == "participant" else self.actors[name]

    def progress_of(self, name: str, kind: str = "event") -> Progress:
        if (key := (Progress, kind, name)) not in self.notes:
            named = (it for it in self.storyboard.all() if (it.element.kind, it.element.name) == (kind, name))
            self.notes[key] = next(named)
        found: Progress = self.notes[key]
        return found

    def log(self, event: str, name: str = "") -> None:
        """Adds a word to the `event` column of the trial's next row."""
        self.events.append(f"{event}:{one_word(name)}" if name else event)

    def began(self, progress: Progress) -> None:
        element = progress.element
        name = element.name if element.times == 1 else f"{element.name}#{progress.runs}"
        if element.kind == "event":
            self.log("event", name)
        if element.hazard:
            self._end_hazard()
            self.hazard = Hazard(name, self.actor(element.hazard), self.time_s + element.measured_s)
            self.log("hazard", name)

    def _end_hazard(self) -> None:
        if self.hazard:
            self.hazard = None
            self.log("hazard_end")


def one_word(name: str) -> str:
    return "_".join(name.split())
