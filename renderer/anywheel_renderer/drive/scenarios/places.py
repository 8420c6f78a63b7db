"""Places as a scenario's file gives them: along the world's route, or from another actor."""

import math
from typing import Annotated

from anywheel_protocol import UserError
from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.model import Place, Spot
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.settings import within
from anywheel_renderer.world.road import Road

Metres = Annotated[float, within(-100_000, 100_000)]
Aside = Annotated[float, within(-100, 100)]
LaneNumber = Annotated[int, within(0, 20)]
"""1 is the lane by the kerb, and the numbers rise from there. 0 is a lane's width outside the road."""


class RoutePlace(Place, frozen=True, kw_only=True):
    at_m: Metres | None = None
    """From the start, to the middle of the actor."""
    ahead_of: str | None = None
    gap_m: Metres | None = None
    gap_s: Annotated[float, within(-600, 600)] | None = None
    """From bumper to bumper, the second at the other actor's speed. Less than 0 is behind it."""
    lane: LaneNumber | None = None
    """By default the first, or that of the other actor."""
    offset_m: Aside = 0.0
    heading_deg: Annotated[float, within(-360, 360)] = 0.0

    def __post_init__(self) -> None:
        gaps = (self.gap_m is not None) + (self.gap_s is not None)
        if gaps > 1 or (self.at_m is not None and (gaps or self.ahead_of)):
            raise ValueError(say("scenario.two_places"))

    def find(self, run: Run, length_m: float = 0.0) -> Spot:
        """For something of this length."""
        road, s_m, offset_m = run.world.route, run.start_m + (self.at_m or 0.0), None
        if self.ahead_of or self.gap_m is not None or self.gap_s is not None:
            other = run.actor(self.ahead_of or "participant")
            if not other.placements:
                raise UserError(say("scenario.placed_later", other=other.name))
            s_m, offset_m = other.on(road)
            gap_m = (self.gap_s or 0.0) * abs(other.speed_mps) + (self.gap_m or 0.0)
            along_m = gap_m + math.copysign(other.length_m + length_m, gap_m) / 2
            turn = math.remainder(road.heading(s_m + along_m) - road.heading(s_m), math.tau)
            s_m += along_m + offset_m * turn  # the outside of a bend is longer
        lane = self.lane
        if lane is None:
            lane = 1 if offset_m is None else lane_at(road, s_m, offset_m)
        offset_m = lane_offset(road, s_m, lane) + self.offset_m
        return Spot(road, s_m if road.closed else road.wrap(s_m), offset_m, math.radians(self.heading_deg))

    def check(self, run: Run) -> None:
        road = run.world.route
        check_lane(road, self.lane or 1)
        if not (road.closed or 0 <= run.start_m + (self.at_m or 0.0) <= road.length):
            low, high = -math.floor(run.start_m), math.floor(road.length - run.start_m)
            raise UserError(say("scenario.off_the_road", at_m=self.at_m, low=low, high=high))


def lane_offset(road: Road, s_m: float, lane: int) -> float:
    return road.lane_offset(s_m, lane - 1)


def lane_at(road: Road, s_m: float, offset_m: float) -> int:
    first_m = lane_offset(road, s_m, 1)
    return 1 + round((offset_m - first_m) / (lane_offset(road, s_m, 2) - first_m))


def lane_of(run: Run, actor: ScenarioActor) -> int:
    return lane_at(run.world.route, *actor.on(run.world.route))


def check_lane(road: Road, lane: int) -> None:
    """A town's route is one lane wide, and has others beside it."""
    if 1 < road.lanes < lane - 1:
        raise UserError(say("scenario.no_lane", lane=lane, lanes=road.lanes))
