"""The actions of a scenario's file that move an actor. docs/reference/scenarios.md describes each."""

import math
from collections.abc import Iterator
from itertools import count, takewhile
from typing import Annotated

from msgspec import Meta

from anywheel_renderer.drive.scenarios.actor import STEP_S, ScenarioActor
from anywheel_renderer.drive.scenarios.model import Action, Seconds, Steps, TimeRange
from anywheel_renderer.drive.scenarios.motion import (
    Dynamics,
    Shape,
    change_speed,
    follow_path,
    move_sideways,
    path_through,
)
from anywheel_renderer.drive.scenarios.places import (
    Aside,
    LaneNumber,
    Metres,
    RoutePlace,
    check_lane,
    lane_of,
    lane_offset,
)
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.triggers import Kmh
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.settings import within

Rate = Annotated[float, within(0.05, 20)]
_USUAL_MPS2 = 2.0
_GAP_GAIN = 0.4  # m/s for each metre that a kept gap is out
_RUNNING_MPS = 5.0


def _approach(actor: ScenarioActor, wanted_mps: float, rate_mps2: float) -> None:
    most_mps = rate_mps2 * STEP_S
    actor.speed_mps += min(max(max(wanted_mps, 0.0) - actor.speed_mps, -most_mps), most_mps)


def _times_s(run: Run, seconds: tuple[float, ...]) -> Iterator[float]:
    """The time at each step, from 0. With no seconds it has no end."""
    length_s = run.chance.uniform(seconds[0], seconds[-1]) if seconds else math.inf
    return takewhile(lambda time_s: time_s < length_s, (step * STEP_S for step in count()))


class Speed(Action, frozen=True):
    actor: str
    kmh: Annotated[float, within(-250, 250)]
    relative_to: str | None = None
    rate_mps2: Rate | None = None
    seconds: Seconds | None = None
    shape: Shape = "linear"

    def __post_init__(self) -> None:
        if self.rate_mps2 is not None and self.seconds is not None:
            raise ValueError(say("scenario.one_of", keys="rate_mps2, seconds"))
        if self.kmh < 0 and not self.relative_to:
            raise ValueError(say("scenario.backward"))

    def perform(self, run: Run) -> Steps:
        actor, base_mps = (
            run.actor(self.actor),
            run.actor(self.relative_to).speed_mps if self.relative_to else 0,
        )
        wanted_mps = max(base_mps + self.kmh / 3.6, 0.0)
        if actor is run.participant:
            run.wanted_mps = wanted_mps
        dynamics = Dynamics(self.shape, "rate", self.rate_mps2 or _USUAL_MPS2)
        if self.seconds is not None:
            dynamics = Dynamics(self.shape, "time", self.seconds)
        return change_speed(actor, lambda: wanted_mps, dynamics)


class VarySpeed(Action, frozen=True):
    """A sine wave about a speed."""

    actor: str
    kmh: Kmh
    by_kmh: Kmh = 10.0
    period_s: Annotated[float, within(1, 600)] = 20.0
    seconds: TimeRange = ()

    def perform(self, run: Run) -> Steps:
        actor, pace = run.actor(self.actor), math.tau / self.period_s

        def steps() -> Steps:
            for time_s in _times_s(run, self.seconds):
                wanted_mps = (self.kmh + self.by_kmh * math.sin(pace * time_s)) / 3.6
                _approach(actor, wanted_mps, max(self.by_kmh / 3.6 * pace, _USUAL_MPS2))
                yield

        return actor.obey("speed", steps())


class KeepGap(Action, frozen=True):
    """The actor changes its speed so as to stay so far ahead of the participant, or behind."""

    actor: str
    gap_m: Metres = 0.0
    gap_s: Annotated[float, within(-60, 60)] = 0.0
    rate_mps2: Rate = 3.0
    seconds: TimeRange = ()

    def perform(self, run: Run) -> Steps:
        actor = run.actor(self.actor)

        def steps() -> Steps:
            for _ in _times_s(run, self.seconds):
                gap, lengths_m = run.gap_to(actor), (actor.length_m + run.participant.length_m) / 2
                wanted_m = self.gap_m + self.gap_s * gap.speed_mps
                short_m = wanted_m + math.copysign(lengths_m, wanted_m)
                short_m -= (gap.metres + lengths_m) * (1 if gap.ahead else -1)
                spare_mps = min(_GAP_GAIN * abs(short_m), math.sqrt(self.rate_mps2 * abs(short_m)))
                _approach(actor, gap.speed_mps + math.copysign(spare_mps, short_m), self.rate_mps2)
                yield

        return actor.obey("speed", steps())


class LaneChange(Action, frozen=True):
    """With no lane, to the one that the participant is in."""

    actor: str
    lane: LaneNumber | None = None
    offset_m: Aside = 0.0
    seconds: Seconds = 3.0
    shape: Shape = "sinusoidal"
    indicate: bool = True

    def check(self, run: Run) -> None:
        check_lane(run.world.route, self.lane or 1)

    def perform(self, run: Run) -> Steps:
        actor, road = run.actor(self.actor), run.world.route
        s_m, from_m = actor.on(road)
        lane = lane_of(run, run.participant) if self.lane is None else self.lane
        to_m = lane_offset(road, s_m, lane) + self.offset_m
        if indicates := self.indicate and abs(to_m - from_m) > 1:
            leftward = (to_m - from_m) * math.cos(actor.yaw - road.heading(s_m)) > 0
            actor.signal = "left" if leftward else "right"
        try:
            yield from move_sideways(actor, road, to_m, Dynamics(self.shape, "time", self.seconds))
        finally:
            if indicates and actor.signal in ("left", "right"):
                actor.signal = "off"


class Path(Action, frozen=True):
    """From where the actor is, straight to each point in turn. It stops at the last."""

    actor: str
    points: Annotated[tuple[RoutePlace, ...], Meta(min_length=1, max_length=1000)]
    kmh: Kmh | None = None

    def check(self, run: Run) -> None:
        for point in self.points:
            point.check(run)

    def perform(self, run: Run) -> Steps:
        actor, spots = run.actor(self.actor), [point.find(run) for point in self.points]
        points = [spot.way.to_world(spot.s_m, spot.offset_m) for spot in (actor.spot, *spots)]
        if not actor.scripted or (path := path_through(points)) is None:
            return
        if self.kmh is not None:
            actor.drop_orders()
            actor.speed_mps = self.kmh / 3.6
        yield from follow_path(actor, path)
        if actor.way is path:
            actor.join(run.world.route)


class Cross(Action, frozen=True):
    """Straight over the road, from the side that the actor is on."""

    actor: str
    kmh: Annotated[float, within(0.5, 100)] = 5.0
    meet: bool = False
    """Its first steps are paced to bring it before the middle of the car just as that would arrive."""
    across_m: Annotated[float, within(0, 100)] | None = None
    """By default, until it is as far beyond the middle of the road as it was before it."""

    def perform(self, run: Run) -> Steps:
        actor, road = run.actor(self.actor), run.world.route
        actor.join(road)
        from_m, ttc_s = actor.offset_m, run.gap_to(actor).ttc_s
        side = -math.copysign(1.0, from_m)
        across_m = 2 * abs(from_m) if self.across_m is None else self.across_m
        meeting_m = side * (run.participant.on(road)[1] - from_m) if self.meet and ttc_s else 0.0
        meeting_mps = min(meeting_m / ttc_s, max(_RUNNING_MPS, self.kmh / 3.6)) if ttc_s else 0.0
        actor.put(actor.spot._replace(turn=side * math.pi / 2))

        def steps() -> Steps:
            while (done_m := side * (actor.offset_m - from_m)) < across_m:
                actor.speed_mps = meeting_mps if done_m < meeting_m else self.kmh / 3.6
                yield
            actor.speed_mps = 0.0

        return actor.obey("speed", steps())


class Appear(Action, frozen=True):
    """Where it is, or at a place."""

    actor: str
    place: RoutePlace | None = None
    kmh: Kmh | None = None

    def check(self, run: Run) -> None:
        if self.place:
            self.place.check(run)

    def perform(self, run: Run) -> None:
        actor = run.actor(self.actor)
        if self.place:
            self.check(run)
            actor.put(self.place.find(run, actor.length_m))
        if self.kmh is not None:
            actor.drop_orders()
            actor.speed_mps = self.kmh / 3.6
        actor.visible = True


class Disappear(Action, frozen=True):
    actor: str

    def perform(self, run: Run) -> None:
        run.actor(self.actor).visible = False


MOVES = (Speed, VarySpeed, KeepGap, LaneChange, Path, Cross, Appear, Disappear)
"""A file names each by its class's name in snake case."""
