"""Where the poles of traffic lights and signs stand, and what each carries. Points are east + i north."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.network.parts import SignalKind
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.network.stop_lines import ZEBRA_M, StopLine
from anywheel_renderer.world.world import World

POLE_RADIUS_M = 0.08
_READABLE_RAD, _EYE_BACK_M = math.radians(19), 2.8  # to the side of a seat that is this far behind the line
_HEAD_M, _LOW_HEAD_M, _OVERHEAD_M, _WALK_HEAD_M, _SIGN_M = 2.95, 1.9, 5.5, 2.05, 2.45
_CLEAR_M = 0.5  # from the asphalt
# The places that are tried, in order: out from the edge of the lanes, and on from the line.
_OUT_M, _AWKWARD_OUT_M = (0.9, 1.4, 2.0), (3.0, 4.5, -1.0, -3.0, -5.0, 6.5, 9.0)
_NEAR_M, _FAR_M = tuple(range(8, 18, 2)), tuple(range(18, 46, 2))
_SHARED_M = 2.6  # a head for people takes any pole that is this near


@dataclass(frozen=True)
class Fitting:
    kind: SignalKind | Literal["walk"]
    index: int
    """Of its line in the plan, or of its crossing."""
    place: Vec3
    yaw: float
    """The way that it faces."""


@dataclass
class Post:
    foot: Vec3
    fittings: list[Fitting] = field(default_factory=list)

    @property
    def at(self) -> complex:
        return complex(*self.foot[:2])

    def fit(self, kind: SignalKind | Literal["walk"], index: int, height_m: float, facing: complex) -> "Post":
        x, y, z = self.foot
        self.fittings.append(Fitting(kind, index, (x, y, z + height_m), cmath.phase(facing)))
        return self


def signal_posts(world: World, plan: SignalPlan) -> list[Post]:
    lone = {entry.line for found in plan.installations if not found.nodes for entry in found.entries}
    signed = ((i, line) for i, line in enumerate(plan.lines) if line.signed)
    posts = [post for i, line in signed for post in _at_line(world, line, i, lone=line in lone)]
    for index in np.flatnonzero(plan.at(0.0).crossings != Aspect.DARK).tolist():
        crossing = world.network.crossings[index]
        road = world.network.roads[crossing.road]
        x, y, z = road.to_world(crossing.s_m)
        along, half_m = cmath.exp(1j * road.heading(crossing.s_m)), road.width(crossing.s_m) / 2
        for out in (1j * along, -1j * along):
            kerb = complex(x, y) + out * half_m
            near = (it for it in posts if abs(it.at - kerb - out) < _SHARED_M + ZEBRA_M / 2 and _has_room(it))
            spots = (kerb + out * m + side * along * (ZEBRA_M / 2 + 0.4) for m in _OUT_M for side in (1, -1))
            if post := next(near, None) or _first_free(world.ground, spots, z):
                posts += [] if post.fittings else [post]
                post.fit("walk", index, _WALK_HEAD_M, -out)
    return posts


def as_obstacles(posts: list[Post]) -> Array:
    """Rows for `Obstacles.posts`."""
    return np.array([(x, y, z - 0.5, POLE_RADIUS_M, 3.5) for x, y, z in (it.foot for it in posts)]).reshape(
        -1, 5
    )


def _has_room(post: Post) -> bool:
    """Whether it has room for a head for people."""
    return all(it.kind == "lights" and it.place[2] > post.foot[2] + _HEAD_M - 0.1 for it in post.fittings)


class _Approach:
    """The road at a stop line, as its drivers see it."""

    def __init__(self, network: RoadNetwork, line: StopLine) -> None:
        road = network.roads[line.road]
        poses = [network.lane_pose(lane, line.s_m) for lane in network.lanes_of(line.road, line.forward)]
        x, y, self.z = road.to_world(line.s_m)
        self.middle, self._half_m = complex(x, y), road.width(line.s_m) / 2
        self.ahead, self.lanes = cmath.exp(1j * poses[0].yaw), [complex(pose.x, pose.y) for pose in poses]
        self.kerbward = self.ahead * (1j if road.left_hand else -1j)

    def beside(self, ahead_m: float, side: int, outs_m: Sequence[float]) -> Iterator[complex]:
        """Beyond the edge of the lanes, on the kerb's side (1) or the other (-1)."""
        return (
            self.middle + self.ahead * ahead_m + side * self.kerbward * (self._half_m + m) for m in outs_m
        )

    def can_read(self, lane: complex, spot: complex, height_m: float) -> bool:
        """From the seat of a car that waits in a lane, through its windscreen and below its mirror."""
        local = (spot - lane) / self.ahead + _EYE_BACK_M
        return height_m <= _highest_m(local.real) and abs(cmath.phase(local)) < _READABLE_RAD


def _highest_m(from_eye_m: float) -> float:
    return 0.8 + 0.105 * from_eye_m


def _at_line(world: World, line: StopLine, index: int, *, lone: bool) -> list[Post]:
    """A sign at the kerb; or lights there and overhead, and more beyond the line for those who wait."""
    way, ground = _Approach(world.network, line), world.ground
    backs_m = (0.3, -1.5, -3.5) if line.kind == "lights" else (-1.0, -3.0, -5.0, -8.0)
    spots = (spot for side in (1, -1) for m in backs_m for spot in way.beside(m, side, _OUT_M))
    first = _first_free(ground, spots, way.z)
    posts = (
        [first.fit(line.kind, index, _HEAD_M if line.kind == "lights" else _SIGN_M, -way.ahead)]
        if first
        else []
    )
    if line.kind != "lights":
        return posts
    open_sky = ground.over(way.middle.real, way.middle.imag, way.z + 1.0) > way.z + _OVERHEAD_M + 2.0
    if first and open_sky and not world.network.roads[line.road].is_service:
        over = first.at + way.kerbward * (((way.lanes[0] + way.lanes[-1]) / 2 - first.at) / way.kerbward).real
        place = over.real, over.imag, way.z + _OVERHEAD_M
        first.fittings.append(Fitting("lights", index, place, cmath.phase(-way.ahead)))
    for lane in reversed(way.lanes):
        if not any(way.can_read(lane, post.at, post.fittings[0].place[2] - post.foot[2]) for post in posts):
            posts += _beyond_line(ground, way, lane, index, lone=lone)
    return posts


def _beyond_line(ground: Ground, way: _Approach, lane: complex, index: int, *, lone: bool) -> list[Post]:
    """Across a junction if there is room. A nearer head is lower."""
    spots = (
        spot
        for outs_m in (_OUT_M, _AWKWARD_OUT_M)
        for ahead_m in (_NEAR_M + _FAR_M if lone else _FAR_M + _NEAR_M)
        for side in (1, -1)
        for spot in way.beside(ahead_m, side, outs_m)
        if way.can_read(lane, spot, _LOW_HEAD_M)
    )
    if not (post := _first_free(ground, spots, way.z)):
        return []
    height_m = min(_highest_m(((post.at - lane) / way.ahead).real + _EYE_BACK_M) - 0.01, _HEAD_M)
    return [post.fit("lights", index, height_m, lane - 15 * way.ahead - post.at)]


def _first_free(ground: Ground, spots: Iterator[complex], z: float) -> Post | None:
    """At the first spot that is level with the road and clear of its asphalt."""
    for spot in spots:
        around = (spot + _CLEAR_M * way for way in (0, 1, -1, 1j, -1j))
        contacts = (ground.under(point.real, point.imag, z + 1.0) for point in around)
        if all(surface != Surface.ASPHALT and abs(height - z) < 1.0 for height, *_, surface in contacts):
            return Post((spot.real, spot.imag, ground.under(spot.real, spot.imag, z + 1.0)[0]))
    return None
