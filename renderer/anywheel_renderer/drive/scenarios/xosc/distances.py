"""The distance between two things, in each of the ways that a condition can ask for it."""

import cmath
import math
from typing import NamedTuple, Self

import shapely

from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.gaps import gap_between
from anywheel_renderer.drive.scenarios.model import Entity, Spot
from anywheel_renderer.drive.scenarios.xosc.node import Node

_POINT = Entity("", "person", (1e-3, 1e-3, 1e-3))
_STRAIGHT = ("cartesianDistance", "euclidianDistance")


class Distance(NamedTuple):
    metres: float
    ahead: bool
    closing_mps: float


class Metric(NamedTuple):
    kind: str
    along_road: bool
    freespace: bool
    """Between their boxes, and not between their rear axles."""

    @classmethod
    def of(cls, node: Node) -> Self:
        along_route = node.flag("alongRoute")
        frame = node.word("coordinateSystem", ("entity", "road", "lane"), "road" if along_route else "entity")
        usual = "longitudinal" if along_route else _STRAIGHT[0]
        kind = node.word("relativeDistanceType", ("longitudinal", "lateral", *_STRAIGHT), usual)
        return cls(kind, frame != "entity", node.flag("freespace"))

    def between(self, actor: ScenarioActor, other: ScenarioActor) -> Distance:
        facing = cmath.rect(1.0, -actor.yaw)
        apart, closing = (other.at - actor.at) * facing, (actor.velocity - other.velocity) * facing
        if self.kind in _STRAIGHT:
            metres = _box(actor).distance(_box(other)) if self.freespace else abs(apart)
            return Distance(
                metres, apart.real >= 0, (closing * apart.conjugate()).real / max(abs(apart), 1e-9)
            )
        if self.along_road:
            gap, (s_m, offset_m) = gap_between(actor, other), other.on(actor.way)
            clear = complex(gap.metres, gap.beside_m)
            apart = complex(actor.way.ahead(actor.s_m, s_m), offset_m - actor.offset_m)
            apart *= math.copysign(1.0, math.cos(actor.turn))
            closing = complex(gap.speed_mps - gap.other_mps, closing.imag)
        else:
            centres, turn = (other.centre - actor.centre) * facing, cmath.rect(1.0, other.yaw - actor.yaw)
            cos, sin = abs(turn.real), abs(turn.imag)
            clear = complex(
                abs(centres.real) - (actor.length_m + cos * other.length_m + sin * other.width_m) / 2,
                abs(centres.imag) - (actor.width_m + sin * other.length_m + cos * other.width_m) / 2,
            )
        signed, free, speed = (
            (it.imag if self.kind == "lateral" else it.real) for it in (apart, clear, closing)
        )
        metres = max(free, 0.0) if self.freespace else abs(signed)
        return Distance(metres, apart.real >= 0, speed if signed >= 0 else -speed)


def standing_at(spot: Spot) -> ScenarioActor:
    """A position, as something to measure to."""
    marker = ScenarioActor(_POINT)
    marker.put(spot)
    return marker


def touching(actor: ScenarioActor, other: ScenarioActor) -> bool:
    near = abs(actor.centre - other.centre) < actor.length_m + other.length_m + actor.width_m + other.width_m
    return near and other.visible and bool(_box(actor).intersects(_box(other)))


def _box(actor: ScenarioActor) -> shapely.Polygon:
    half, turn = complex(actor.length_m, actor.width_m) / 2, cmath.rect(1.0, actor.yaw)
    corners = (actor.centre + it * turn for it in (half, -half.conjugate(), -half, half.conjugate()))
    return shapely.Polygon([(it.real, it.imag) for it in corners])
