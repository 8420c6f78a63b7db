"""The triggers of a scenario's file. docs/reference/scenarios.md describes each."""

import math
from typing import Annotated, Literal

from anywheel_renderer.drive.scenarios.gaps import gap_between
from anywheel_renderer.drive.scenarios.model import Seconds, Trigger
from anywheel_renderer.drive.scenarios.places import LaneNumber, Metres, lane_of
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.settings import within

Kmh = Annotated[float, within(0, 250)]


def _is_between(value: float | None, above: float | None, below: float | None) -> bool:
    return value is not None and (above is None or value > above) and (below is None or value <= below)


def _need_a_bound(above: float | None, below: float | None, unit: str) -> None:
    if above is None and below is None:
        raise ValueError(say("scenario.no_bound", unit=unit))
    if above is not None and below is not None and above >= below:
        raise ValueError(say("scenario.empty_range", unit=unit))


class Time(Trigger, frozen=True):
    at_s: Seconds

    def holds(self, run: Run) -> bool:
        return run.time_s >= self.at_s


class Place(Trigger, frozen=True):
    """The middle of an actor has reached this distance from the start, the way that it is going."""

    at_m: Metres
    actor: str = "participant"

    def holds(self, run: Run) -> bool:
        actor, road = run.actor(self.actor), run.world.route
        s_m, _ = actor.on(road)
        onward = math.cos(actor.yaw - road.heading(s_m)) > -0.5
        return (s_m - run.start_m - self.at_m) * (1 if onward else -1) >= 0


class Gap(Trigger, frozen=True):
    """How far an actor is ahead of another, from bumper to bumper. It is less than 0 behind that one."""

    actor: str
    ahead_of: str = "participant"
    above_m: Metres | None = None
    below_m: Metres | None = None

    def __post_init__(self) -> None:
        _need_a_bound(self.above_m, self.below_m, "m")

    def holds(self, run: Run) -> bool:
        gap = gap_between(run.actor(self.ahead_of), run.actor(self.actor))
        return _is_between(max(gap.metres, 0.0) * (1 if gap.ahead else -1), self.above_m, self.below_m)


class Headway(Trigger, frozen=True):
    actor: str
    ahead_of: str = "participant"
    above_s: Seconds | None = None
    below_s: Seconds | None = None

    def __post_init__(self) -> None:
        _need_a_bound(self.above_s, self.below_s, "s")

    def holds(self, run: Run) -> bool:
        gap = gap_between(run.actor(self.ahead_of), run.actor(self.actor))
        return _is_between(gap.headway_s, self.above_s, self.below_s)


class Ttc(Trigger, frozen=True):
    """The time to collision with an actor, in whichever lane, and even if it cannot be seen yet."""

    actor: str
    below_s: Seconds
    ahead_of: str = "participant"

    def holds(self, run: Run) -> bool:
        return _is_between(
            gap_between(run.actor(self.ahead_of), run.actor(self.actor)).ttc_s, None, self.below_s
        )


class Speed(Trigger, frozen=True):
    actor: str = "participant"
    above_kmh: Kmh | None = None
    below_kmh: Kmh | None = None

    def __post_init__(self) -> None:
        _need_a_bound(self.above_kmh, self.below_kmh, "kmh")

    def holds(self, run: Run) -> bool:
        return _is_between(
            round(abs(run.actor(self.actor).speed_mps) * 3.6, 1), self.above_kmh, self.below_kmh
        )


class Lane(Trigger, frozen=True):
    lane: LaneNumber
    actor: str = "participant"

    def holds(self, run: Run) -> bool:
        return lane_of(run, run.actor(self.actor)) == self.lane


class Event(Trigger, frozen=True):
    """Another event has begun, or has ended for the last time."""

    event: str
    state: Literal["began", "ended"] = "ended"

    def holds(self, run: Run) -> bool:
        progress = run.progress_of(self.event)
        return progress.runs > 0 if self.state == "began" else progress.state == "complete"


class Brake(Trigger, frozen=True):
    above: Annotated[float, within(0, 1)] = 0.1

    def holds(self, run: Run) -> bool:
        return run.brake > self.above


class Collision(Trigger, frozen=True):
    def holds(self, run: Run) -> bool:
        return run.collisions > 0


class Manual(Trigger, frozen=True):
    """The participant drives, and the automation does not."""

    def holds(self, run: Run) -> bool:
        return not run.automated


class AllDone(Trigger, frozen=True):
    """Ends a scenario whose file has no `end`: every event is over, and none is still being measured."""

    def holds(self, run: Run) -> bool:
        return not run.hazard and all(event.state == "complete" for event in run.storyboard.children)


TRIGGERS = (Time, Place, Gap, Headway, Ttc, Speed, Lane, Event, Brake, Collision, Manual)
"""A file names each by its class's name in snake case."""
