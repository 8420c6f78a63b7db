"""The actions that decide where an actor goes: lanes, offsets, routes and trajectories."""

import math

import numpy as np

from anywheel_renderer.drive.scenarios.actor import STEP_S, ScenarioActor
from anywheel_renderer.drive.scenarios.model import Spot, Steps
from anywheel_renderer.drive.scenarios.motion import Dynamics, move_sideways, path_through
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.xosc.context import ActorDeed, Context, route_of
from anywheel_renderer.drive.scenarios.xosc.lanes import Itinerary, Lanes, Way
from anywheel_renderer.drive.scenarios.xosc.longitudinal import read_dynamics, shape_of
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.drive.scenarios.xosc.positions import (
    beside,
    lane_spot,
    placed,
    point_of,
    read_position,
    read_route,
    whereabouts_of,
)

_SHARPEST = {"step": 0.0, "linear": 2.0, "cubic": 6.0, "sinusoidal": math.pi**2 / 2}
"""Each shape's greatest acceleration, for a change of 1 in a time of 1."""


def teleport(node: Node, context: Context) -> ActorDeed:
    find = read_position(node.need("Position"), context)
    return lambda run, actor: actor.put(find(run, route_of(run, actor)))


def change_lane(node: Node, context: Context) -> ActorDeed:
    dynamics, target = (
        read_dynamics(node.need("LaneChangeActionDynamics")),
        node.need("LaneChangeTarget").choice,
    )
    value, offset, lanes = round(target.number("value")), node.number("targetLaneOffset", 0.0), context.lanes
    name = context.entity(target) if target.tag == "RelativeTargetLane" else None

    def perform(run: Run, actor: ScenarioActor) -> Steps:
        here, lane = lanes.whereabouts(placed(run, node, actor.name)), value
        if name:
            other = placed(run, node, name)
            theirs = lanes.whereabouts(other)
            if theirs.stretch is not here.stretch and isinstance(here_way := actor.way, Way):
                s_m, _ = actor.on(other.way)  # their lane, where it passes this actor
                theirs = lanes.on_way(here_way, actor.s_m, point_of(Spot(other.way, s_m, other.offset_m)))
            along = math.cos(other.yaw - float(theirs.stretch.road.heading(np.array(theirs.s)))) > 0
            lane = beside(theirs.lane, value if along else -value)
        spot = lane_spot(target, lanes, here.stretch, lane, here.s, offset, route_of(run, actor))
        return move_sideways(actor, spot.way, spot.offset_m, dynamics)

    return perform


def lane_offset(node: Node, context: Context) -> ActorDeed:
    how, target, lanes = (
        node.need("LaneOffsetActionDynamics"),
        node.need("LaneOffsetTarget").choice,
        context.lanes,
    )
    shape, most, value = shape_of(how), how.number("maxLateralAcc", 0.0), target.number("value")
    name = context.entity(target) if target.tag == "RelativeTargetLaneOffset" else None
    if node.flag("continuous") and name:
        raise node.refusal("continuous")

    def perform(run: Run, actor: ScenarioActor) -> Steps:
        here = lanes.whereabouts(placed(run, node, actor.name))
        way, _, offset_m, _ = lane_spot(
            node, lanes, here.stretch, here.lane, here.s, value, route_of(run, actor)
        )
        offset_m += placed(run, node, name).on(way)[1] if name else 0.0
        seconds = math.sqrt(_SHARPEST[shape] * abs(offset_m - actor.on(way)[1]) / most) if most > 0 else 0.0
        return move_sideways(actor, way, offset_m, Dynamics(shape if seconds else "step", "time", seconds))

    return perform


def _rejoin(run: Run, actor: ScenarioActor, lanes: Lanes) -> None:
    here = lanes.whereabouts(actor)
    actor.join(lanes.spot(here.stretch, here.lane, here.s, route_of(run, actor)).way)


def _take(run: Run, actor: ScenarioActor, route: Itinerary, lanes: Lanes) -> None:
    run.notes["route", actor] = route
    if actor.placements:
        _rejoin(run, actor, lanes)


def assign_route(node: Node, context: Context) -> ActorDeed:
    find = read_route(node.need("Route"), context)
    return lambda run, actor: _take(run, actor, find(run)[0], context.lanes)


def acquire_position(node: Node, context: Context) -> ActorDeed:
    find, lanes = read_position(node.need("Position"), context), context.lanes

    def perform(run: Run, actor: ScenarioActor) -> None:
        route = lanes.route(
            [lanes.whereabouts(placed(run, node, actor.name)), whereabouts_of(find(run, ()), lanes)]
        )
        if route is None:
            raise node.fault("no_route")
        _take(run, actor, route, lanes)

    return perform


def follow_trajectory(node: Node, context: Context) -> ActorDeed:
    trajectory = node.find("TrajectoryRef", "Trajectory") or node.need("Trajectory")
    shape, timing = trajectory.need("Shape").choice, node.find("TimeReference", "Timing")
    if trajectory.flag("closed"):
        raise trajectory.refusal("closed")
    if shape.tag != "Polyline":
        raise shape.refusal()
    if timing and node.number("initialDistanceOffset", 0.0):
        raise node.refusal("initialDistanceOffset")
    finders = [read_position(it.need("Position"), context) for it in shape.all("Vertex")]
    skipped_m, times_s, from_now = node.number("initialDistanceOffset", 0.0), [], False
    if timing:
        scale, later_s = timing.number("scale", 1.0), timing.number("offset", 0.0)
        times_s = [it.number("time") * scale + later_s for it in shape.all("Vertex")]
        from_now = timing.word("domainAbsoluteRelative", ("absolute", "relative")) == "relative"
    shape.need("Vertex")

    def perform(run: Run, actor: ScenarioActor) -> Steps:
        points = [(spot := find(run, ())).way.to_world(spot.s_m, spot.offset_m) for find in finders]
        if (path := path_through(points)) is None:
            raise shape.fault("no_length")
        stations = np.cumsum([0.0, *np.linalg.norm(np.diff(points, axis=0)[:, :2], axis=1)])
        due_s = np.add(times_s, run.time_s * from_now)
        actor.put(Spot(path, float(np.interp(run.time_s, due_s, stations)) if timing else skipped_m))

        def steps() -> Steps:
            while True:
                if timing:
                    wanted_m = float(np.interp(run.time_s + STEP_S, due_s, stations))
                    actor.speed_mps = (
                        (wanted_m - actor.s_m) / STEP_S
                        if run.time_s + STEP_S <= due_s[-1]
                        else actor.speed_mps
                    )
                if (
                    run.time_s + STEP_S > due_s[-1]
                    if timing
                    else actor.s_m + actor.speed_mps * STEP_S >= path.length
                ):
                    _rejoin(run, actor, context.lanes)
                    return
                yield

        return actor.obey("sideways", steps())

    return perform
