"""The ways in which an action can move an actor. Each ends when a later one takes over the same axis."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import Literal, NamedTuple

import numpy as np

from anywheel_renderer.drive.scenarios.actor import STEP_S, ScenarioActor
from anywheel_renderer.drive.scenarios.model import Spot, Steps
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.road import Road

Shape = Literal["step", "linear", "cubic", "sinusoidal"]

_CURVES: dict[Shape, tuple[Callable[[float], float], float]] = {  # each with its steepest slope
    "step": (lambda share: 1.0, 0.0),
    "linear": (lambda share: share, 1.0),
    "cubic": (lambda share: share**2 * (3 - 2 * share), 1.5),
    "sinusoidal": (lambda share: (1 - math.cos(math.pi * share)) / 2, math.pi / 2),
}
_CORNER_M = 0.4  # an actor turns within this distance of a path's corner


class Dynamics(NamedTuple):
    """How a value gets to its target: in so many seconds or metres, or at this greatest rate."""

    shape: Shape = "step"
    dimension: Literal["time", "distance", "rate"] = "time"
    value: float = 0.0


def _shares(actor: ScenarioActor, dynamics: Dynamics, change: float) -> Iterator[float]:
    """How much of the change has been made after each step. The last is 1."""
    (curve, slope), (shape, dimension, value) = _CURVES[dynamics.shape], dynamics
    span = value
    if dimension == "rate":
        span = slope * abs(change / value) if value else math.inf
    start_m = actor.travelled_m
    for step in count(1) if shape != "step" and change else ():
        done = actor.travelled_m - start_m if dimension == "distance" else step * STEP_S
        if done >= span - 1e-9:
            break
        yield curve(done / span)
    yield 1.0


def change_speed(
    actor: ScenarioActor, wanted_mps: Callable[[], float], dynamics: Dynamics, *, keep: bool = False
) -> Steps:
    """The target may move. With `keep`, the actor goes on following it."""

    def steps() -> Steps:
        start_mps, how = actor.speed_mps, dynamics
        if how.dimension == "distance":  # or it would never set off, and never quite stop
            mean_mps = abs(start_mps + wanted_mps()) / 2
            how = Dynamics(how.shape, "time", how.value / mean_mps if mean_mps else 0.0)
        for share in _shares(actor, how, wanted_mps() - start_mps):
            actor.speed_mps = start_mps + share * (wanted_mps() - start_mps)
            if share < 1:
                yield
        while keep:
            yield
            actor.speed_mps = wanted_mps()

    return actor.obey("speed", steps())


def move_sideways(actor: ScenarioActor, way: Road, offset_m: float, dynamics: Dynamics) -> Steps:
    """A lane change: the actor joins a way, and moves over to an offset from it."""

    def steps() -> Steps:
        actor.join(way)
        start_m = actor.offset_m
        if dynamics.shape == "step":
            actor.put(actor.spot._replace(offset_m=offset_m))
            return
        for share in _shares(actor, dynamics, offset_m - start_m):
            before_m, actor.offset_m = actor.offset_m, start_m + share * (offset_m - start_m)
            actor.sideways_mps = (actor.offset_m - before_m) / STEP_S
            yield

    return actor.obey("sideways", steps())


def follow_path(actor: ScenarioActor, path: Road) -> Steps:
    """From its start to its end, at the actor's own speed. There the actor stops."""
    actor.put(Spot(path, 0.0))

    def steps() -> Steps:
        while actor.s_m < path.length:
            yield

    return actor.obey("sideways", steps())


def path_through(points: Sequence[Vec3]) -> Road | None:
    """Straight from each point to the next. None if they are all in one place."""
    line = [np.array(points[0])]
    for a, b in pairwise(np.array(points)):
        if (length_m := math.dist(a[:2], b[:2])) > 1e-6:
            inset = (b - a) * min(_CORNER_M / length_m, 1 / 3)
            line += [a + inset, b - inset, b]
    return Road(np.array(line), 1.0, lanes=1, one_way=True) if len(line) > 1 else None
