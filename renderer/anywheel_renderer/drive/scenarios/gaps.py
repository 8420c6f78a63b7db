"""How two actors stand to each other along a road, from bumper to bumper."""

import math
from typing import NamedTuple

from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.world.road import Road

_CREEPING_MPS = 0.01


class Gap(NamedTuple):
    ahead: bool
    """The other's middle is ahead of the first one's."""
    metres: float
    """Between their boxes, along the road. It is 0 or less while they are side by side."""
    beside_m: float
    """Between their boxes, across the road. It is less than 0 if one is in the other's path."""
    speed_mps: float
    other_mps: float
    """Both along the road, the way that the first is going."""

    @property
    def headway_s(self) -> float | None:
        moving = self.ahead and self.speed_mps > _CREEPING_MPS
        return max(self.metres, 0.0) / self.speed_mps if moving else None

    @property
    def ttc_s(self) -> float | None:
        """The time to collision, whichever lanes they are in. None unless the first closes on the other."""
        closing_mps = self.speed_mps - self.other_mps
        return max(self.metres, 0.0) / closing_mps if self.ahead and closing_mps > _CREEPING_MPS else None


def gap_between(actor: ScenarioActor, other: ScenarioActor) -> Gap:
    """Along the first one's way, at its offset."""
    way, direction = actor.way, math.copysign(1.0, math.cos(actor.turn))
    own, theirs = _box_on(way, actor), _box_on(way, other)
    along_m = way.ahead(own.s_m, theirs.s_m)
    along_m -= own.offset_m * math.remainder(theirs.heading - own.heading, math.tau)
    return Gap(
        direction * along_m > 0,
        abs(along_m) - own.half_along_m - theirs.half_along_m,
        abs(theirs.offset_m - own.offset_m) - own.half_across_m - theirs.half_across_m,
        direction * own.along_mps,
        direction * theirs.along_mps,
    )


class _Box(NamedTuple):
    s_m: float
    offset_m: float
    heading: float
    """Of the road."""
    half_along_m: float
    half_across_m: float
    along_mps: float


def _box_on(way: Road, actor: ScenarioActor) -> _Box:
    s_m, offset_m = actor.on(way)
    heading, centre_m = way.heading(s_m), actor.entity.centre_m
    cos, sin = math.cos(actor.yaw - heading), math.sin(actor.yaw - heading)
    return _Box(
        s_m + centre_m * cos,
        offset_m + centre_m * sin,
        heading,
        (abs(cos) * actor.length_m + abs(sin) * actor.width_m) / 2,
        (abs(sin) * actor.length_m + abs(cos) * actor.width_m) / 2,
        actor.speed_mps * cos,
    )
