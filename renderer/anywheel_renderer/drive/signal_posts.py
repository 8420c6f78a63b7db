"""Where the poles of traffic lights and signs stand, and what each carries. Points are east + i north."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.network.parts import SignalKind
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.network.stop_lines import ZEBRA_M, StopLine
from anywheel_renderer.world.world import World

POLE_RADIUS_M = 0.08
READABLE_RAD = math.radians(24)
"""From the seat of a car at the line, some head is no further than this to the side."""
EYE_M = 2.8
"""How far behind the line that seat is."""
_HEAD_M, _OVERHEAD_M, _WALK_HEAD_M, _SIGN_M = 2.95, 5.5, 2.05, 2.45
_CLEAR_M = 0.5  # from the asphalt
_OUT_M = (0.9, 1.4, 2.0, 3.0, 4.5)  # from the edge of the lanes, in the order of trial
_AHEAD_M = tuple(np.arange(5.5, 36.0, 1.5).tolist())
_SHARED_M = 2.6  # a head for people takes any pole that is this near


class Fitting(NamedTuple):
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
    posts = [post for i, line in enumerate(plan.lines) if line.signed for post in _at_line(world, line, i)]
    for index in np.flatnonzero(plan.at(0.0).crossings != Aspect.DARK).tolist():
        crossing = world.network.crossings[index]
        road = world.network.roads[crossing.road]
        x, y, z = road.to_world(crossing.s_m)
        along, half_m = cmath.exp(1j * road.heading(crossing.s_m)), road.width(crossing.s_m) / 2
        for out in (1j * along, -1j * along):
            kerb = complex(x, y) + out * half_m
            near = (it for it in posts if abs(it.at - kerb - out) < _SHARED_M + ZEBRA_M / 2 and _is_bare(it))
            spots = (
                kerb + out * m + side * along * (ZEBRA_M / 2 + 0.4) for m in _OUT_M[:3] for side in (1, -1)
            )
            if post := next(near, None) or _first_free(world.ground, spots, z):
                posts += [] if post.fittings else [post]
                post.fit("walk", index, _WALK_HEAD_M, -out)
    return posts


def as_obstacles(posts: list[Post]) -> Array:
    """Rows for `Obstacles.posts`."""
    return np.array([(x, y, z - 0.5, POLE_RADIUS_M, 3.5) for x, y, z in (it.foot for it in posts)]).reshape(
        -1, 5
    )


def _is_bare(post: Post) -> bool:
    return all(fitting.kind == "lights" for fitting in post.fittings)


def _at_line(world: World, line: StopLine, index: int) -> list[Post]:
    """A sign at the kerb; or lights there and overhead, and more beyond the line for those who wait."""
    network, ground = world.network, world.ground
    road, poses = (
        network.roads[line.road],
        [network.lane_pose(it, line.s_m) for it in network.lanes_of(line.road, line.forward)],
    )
    x, y, z = road.to_world(line.s_m)
    ahead, lanes = cmath.exp(1j * poses[0].yaw), [complex(pose.x, pose.y) for pose in poses]
    kerbward = ahead * (1j if road.left_hand else -1j)

    def beside(ahead_m: float, side: int, outs_m: tuple[float, ...] = _OUT_M) -> Iterator[complex]:
        half_m = road.width(line.s_m) / 2
        return (complex(x, y) + ahead * ahead_m + side * kerbward * (half_m + out_m) for out_m in outs_m)

    backs_m = (0.3, -1.5, -3.5) if line.kind == "lights" else (-1.0, -3.0, -5.0, -8.0)
    spots = (spot for side in (1, -1) for ahead_m in backs_m for spot in beside(ahead_m, side, _OUT_M[:3]))
    first = _first_free(ground, spots, z)
    if line.kind != "lights":
        return [first.fit(line.kind, index, _SIGN_M, -ahead)] if first else []
    posts = [first.fit("lights", index, _HEAD_M, -ahead)] if first else []
    if first and not road.is_service and ground.over(x, y, z + 1.0) > z + _OVERHEAD_M + 2.0:
        over = first.at + kerbward * (((lanes[0] + lanes[-1]) / 2 - first.at) / kerbward).real
        first.fittings.append(
            Fitting("lights", index, (over.real, over.imag, z + _OVERHEAD_M), cmath.phase(-ahead))
        )
    for lane in reversed(lanes):
        eye = lane - ahead * EYE_M
        if not any(_is_readable(post.at, eye, ahead) for post in posts):
            spots = (
                spot
                for outs_m in (_OUT_M[:2], _OUT_M[2:], (-2.0, -4.0, 6.5, 9.0, 12.0))
                for ahead_m in _AHEAD_M
                for side in (1, -1)
                for spot in beside(ahead_m, side, outs_m)
                if _is_readable(spot, eye, ahead)
            )
            if post := _first_free(ground, spots, z):
                posts.append(post.fit("lights", index, _HEAD_M, eye - 10 * ahead - post.at))
    return posts


def _is_readable(spot: complex, eye: complex, ahead: complex) -> bool:
    local = (spot - eye) / ahead
    return local.real > 7.0 and abs(cmath.phase(local)) < READABLE_RAD


def _first_free(ground: Ground, spots: Iterator[complex], z: float) -> Post | None:
    """At the first spot that is level with the road and clear of its asphalt."""
    for spot in spots:
        around = (spot + _CLEAR_M * way for way in (0, 1, -1, 1j, -1j))
        contacts = (ground.under(point.real, point.imag, z + 1.0) for point in around)
        if all(surface != Surface.ASPHALT and abs(height - z) < 1.0 for height, *_, surface in contacts):
            return Post((spot.real, spot.imag, ground.under(spot.real, spot.imag, z + 1.0)[0]))
    return None
