"""The actions that set an actor's speed."""

import math
from typing import Literal, get_args

from anywheel_renderer.drive.scenarios.actor import STEP_S, ScenarioActor
from anywheel_renderer.drive.scenarios.model import Steps
from anywheel_renderer.drive.scenarios.motion import Dynamics, Shape, change_speed
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.xosc.context import ActorDeed, Context, route_of
from anywheel_renderer.drive.scenarios.xosc.distances import Metric, standing_at
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.drive.scenarios.xosc.positions import placed, read_position

_SHAPES: dict[str, Shape] = {shape: shape for shape in get_args(Shape)}
_DIMENSIONS: dict[str, Literal["time", "distance", "rate"]] = {
    "time": "time",
    "distance": "distance",
    "rate": "rate",
}
_THERE_M, _CLOSING_S = 0.1, 1.0
_LAST_S = 0.1  # of a synchronised approach, in which only the speed is still corrected
_ALONG = Metric("longitudinal", along_road=True, freespace=False)


def shape_of(node: Node) -> Shape:
    return _SHAPES[node.word("dynamicsShape", _SHAPES)]


def read_dynamics(node: Node) -> Dynamics:
    return Dynamics(
        shape_of(node), _DIMENSIONS[node.word("dynamicsDimension", _DIMENSIONS)], abs(node.number("value"))
    )


def speed(node: Node, context: Context) -> ActorDeed:
    dynamics, target = read_dynamics(node.need("SpeedActionDynamics")), node.need("SpeedActionTarget").choice
    value, keep = target.number("value"), target.flag("continuous")
    other = context.entity(target) if target.tag == "RelativeTargetSpeed" else None
    times = other and target.word("speedTargetValueType", ("delta", "factor")) == "factor"

    def perform(run: Run, actor: ScenarioActor) -> Steps:
        def now_mps() -> float:
            theirs = run.actors[other].speed_mps if other else 0.0
            return theirs * value if times else theirs + value

        first_mps = now_mps()
        if actor is run.participant and not context.scripted_ego:  # a rolling start
            return change_speed(actor, lambda: first_mps, Dynamics())
        return change_speed(actor, now_mps if keep else lambda: first_mps, dynamics, keep=keep)

    return perform


def keep_distance(node: Node, context: Context) -> ActorDeed:
    name, keep, limits = context.entity(node), node.flag("continuous"), node.find("DynamicConstraints")
    metres, seconds = node.number("distance", 0.0), node.number("timeGap", 0.0)
    side = node.word("displacement", ("any", "trailingReferencedEntity", "leadingReferencedEntity"), "any")
    metric = _ALONG._replace(freespace=node.flag("freespace"))
    up, down, top = (
        abs(limits.number(key, 1e3)) if limits else 1e3
        for key in ("maxAcceleration", "maxDeceleration", "maxSpeed")
    )

    def steps(run: Run, actor: ScenarioActor) -> Steps:
        other = placed(run, node, name)
        trailing = metric.between(actor, other).ahead if side == "any" else side.startswith("trailing")
        while True:
            gap = metric.between(actor, other)
            wanted_m = metres + seconds * abs(other.speed_mps)
            short_m = (gap.metres if gap.ahead else -gap.metres) - (wanted_m if trailing else -wanted_m)
            if limits is None:
                actor.s_m += math.copysign(1.0, math.cos(actor.turn)) * short_m
                actor.speed_mps = other.speed_mps
                if abs(short_m) > 1:
                    actor.put(actor.spot)
            else:
                extra = min(
                    abs(short_m) / _CLOSING_S, math.sqrt(abs(short_m) * (down if short_m > 0 else up))
                )
                wanted_mps = min(max(other.speed_mps + math.copysign(extra, short_m), 0.0), top)
                actor.speed_mps += min(max(wanted_mps - actor.speed_mps, -down * STEP_S), up * STEP_S)
            if abs(short_m) < _THERE_M and not keep:
                return
            yield

    return lambda run, actor: actor.obey("speed", steps(run, actor))


def synchronise(node: Node, context: Context) -> ActorDeed:
    """The actor reaches its target just as the master reaches its own."""
    name = context.entity(Node(node.tag, {"entityRef": node.text("masterEntityRef")}, node.file, node.line))
    theirs, own = (
        read_position(node.need(tag), context) for tag in ("TargetPositionMaster", "TargetPosition")
    )
    final = found.choice if (found := node.find("FinalSpeed")) else None
    value = final.number("value") if final else 0.0
    relative = (
        final and final.tag != "AbsoluteSpeed" and final.word("speedTargetValueType", ("delta", "factor"))
    )
    if final:
        final.allow_only()

    def steps(run: Run, actor: ScenarioActor) -> Steps:
        master = placed(run, node, name)
        goals = standing_at(theirs(run, route_of(run, master))), standing_at(own(run, route_of(run, actor)))
        while (left := _ALONG.between(master, goals[0])).ahead and (
            gap := _ALONG.between(actor, goals[1])
        ).ahead:
            if master.speed_mps > 0:
                left_s = max(left.metres / master.speed_mps, STEP_S)
                last_mps = (
                    master.speed_mps * value
                    if relative == "factor"
                    else value + master.speed_mps * bool(relative)
                )
                mean_mps, now_mps = gap.metres / left_s, actor.speed_mps
                # The acceleration now, if it is to be constant, or to change evenly and end at a speed.
                change = 6 * mean_mps - 4 * now_mps - 2 * last_mps if final else 2 * (mean_mps - now_mps)
                if left_s < _LAST_S:
                    change = last_mps - now_mps if final else 0.0
                actor.speed_mps = max(now_mps + change / left_s * STEP_S, 0.0)
            yield

    return lambda run, actor: actor.obey("speed", steps(run, actor))
