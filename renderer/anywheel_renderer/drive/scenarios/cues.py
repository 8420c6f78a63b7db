"""The actions of a scenario's file that move nothing. docs/reference/scenarios.md describes each."""

import math
from typing import Annotated

from msgspec import Meta, structs

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import MAX_VISIBILITY_M, Sky, TimeOfDay, Visibility
from anywheel_renderer.drive.scenarios import run as running
from anywheel_renderer.drive.scenarios import state
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ
from anywheel_renderer.drive.scenarios.model import Action, Seconds, Steps, Wait
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.phrases import say
from anywheel_renderer.world import weather

Words = Annotated[str, Meta(min_length=1, max_length=200)]


class Signal(Action, frozen=True):
    """A vehicle's indicators, or the colour of lights."""

    actor: str
    show: state.Signal

    def check(self, run: Run) -> None:
        if (run.actor(self.actor).entity.kind == "lights") != (self.show in ("red", "green")):
            raise UserError(say("scenario.wrong_signal", actor=self.actor, show=self.show))

    def perform(self, run: Run) -> None:
        self.check(run)
        run.actor(self.actor).signal = self.show


class Weather(Action, frozen=True):
    """What it does not name stays as it is."""

    time: TimeOfDay | None = None
    weather: Sky | None = None
    visibility_m: Visibility | None = None
    seconds: Seconds = 0.0

    def perform(self, run: Run) -> Steps:
        old = run.weather
        named = weather.Weather.named(self.time or "day", self.weather or "clear", self.visibility_m)
        new = structs.replace(
            old,
            darkness=(named if self.time else old).darkness,
            rain=(named if self.weather else old).rain,
            visibility_m=(named if self.weather or self.visibility_m else old).visibility_m,
        )
        steps = round(self.seconds * SCENARIO_HZ)
        for step in range(steps):
            if step % (SCENARIO_HZ // 20) == 0:  # a recording keeps each change
                run.weather = _between(old, new, step / steps)
            yield
        run.weather = new


def _between(old: weather.Weather, new: weather.Weather, share: float) -> weather.Weather:
    """Fog thickens evenly if its density does, which goes as one over the visibility."""
    before, after = (1 / (it.visibility_m or math.inf) for it in (old, new))
    density = before + share * (after - before)
    return structs.replace(
        old,
        darkness=old.darkness + share * (new.darkness - old.darkness),
        rain=old.rain + share * (new.rain - old.rain),
        visibility_m=1 / density if density > 1 / MAX_VISIBILITY_M else None,
    )


class Message(Action, frozen=True):
    text: Words
    seconds: Seconds = 4.0
    alarm: bool = False

    def perform(self, run: Run) -> None:
        run.message = running.Message(self.text, run.time_s + self.seconds, self.alarm)


class Sound(Action, frozen=True):
    sound: state.Sound = "beep"

    def perform(self, run: Run) -> None:
        run.sounds.append(self.sound)


class Marker(Action, frozen=True):
    name: Words

    def perform(self, run: Run) -> None:
        run.log("marker", self.name)


class Automation(Action, frozen=True):
    on: bool = True

    def perform(self, run: Run) -> None:
        if self.on and not run.automated:
            run.log("automation")
        if run.requested:
            run.message = None
        run.automated, run.requested = self.on, False


class TakeOver(Action, frozen=True):
    """The request stays on the screen, and the car drives on, until the participant steers or brakes."""

    text: Words | None = None
    sound: state.Sound | None = "alarm"

    def perform(self, run: Run) -> None:
        if run.automated:
            run.requested = True
            run.message = running.Message(self.text or say("scenario.take_over"), math.inf, alarm=True)
            run.sounds += [self.sound] if self.sound else []
            run.log("request")


class End(Action, frozen=True):
    def perform(self, run: Run) -> None:
        run.ended = True


CUES = (Signal, Weather, Message, Sound, Marker, Automation, TakeOver, Wait, End)
"""A file names each by its class's name in snake case."""
