"""The kinds of action, and those of them that move nothing."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from anywheel_plumbing.numbers import parse_number
from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.model import PARTICIPANT, Action, Steps
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.state import Signal
from anywheel_renderer.drive.scenarios.xosc import lateral, longitudinal
from anywheel_renderer.drive.scenarios.xosc.context import ActorDeed, Context, Deed
from anywheel_renderer.drive.scenarios.xosc.node import Node

_GROUPS = ("LongitudinalAction", "LateralAction", "RoutingAction", "AppearanceAction")
_OF_THE_START = ("TeleportAction", "SpeedAction", "AssignRouteAction", "AcquirePositionAction")
_LAMPS: dict[str, Signal] = {"indicatorLeft": "left", "indicatorRight": "right", "warningLights": "hazard"}
_DARKNESS = {**dict.fromkeys(range(7, 19), 0.0), 6: 0.5, 19: 0.5, 20: 0.5}
"""By the hour. At any other it is night."""
_CLEAR_M = 50_000.0
_DOWNPOUR_MM_H = 10.0

MOVING = (
    "SpeedAction",
    "LaneChangeAction",
    "LaneOffsetAction",
    "FollowTrajectoryAction",
    "SynchronizeAction",
)
"""An event in which another actor does one of these is measured as a hazard."""


def read_private(node: Node, names: Sequence[str], context: Context, *, initial: bool) -> list[Action]:
    """From a <PrivateAction>. The participant's car takes only its start from the file."""
    action = node.children[0] if node.children and node.children[0].tag in _GROUPS else node
    action = action.choice
    deed = action.reader(_PRIVATE)(action, context)
    if action.tag.endswith("ControllerAction"):
        assigned = action.find("AssignControllerAction") or action.tag == "AssignControllerAction"
        for name in set(names) - {PARTICIPANT}:
            if assigned or name in context.controlled:
                raise action.fault("controller", name=name)
    if PARTICIPANT in names and action.tag == "SpeedAction":
        target = action.find("SpeedActionTarget", "AbsoluteTargetSpeed")
        context.ego_speeds_mps.append(target.number("value") if target else None)
    if PARTICIPANT in names and not context.scripted_ego and not (initial and action.tag in _OF_THE_START):
        if action.tag == "TeleportAction":
            raise action.fault("moves_participant")
        names = [name for name in names if name != PARTICIPANT]
    return [Deed(partial(_by, deed, name)) for name in names]


def read_global(node: Node, context: Context) -> Action:
    action = node.choice
    return Deed(action.reader(_GLOBAL)(action, context))


def _by(deed: ActorDeed, name: str, run: Run) -> Steps | None:
    return deed(run, run.actors[name])


def _controller(node: Node, _: Context) -> ActorDeed:
    """The participant drives from the start, and no other entity may have a controller."""
    node.allow_only("AssignControllerAction", "ActivateControllerAction")
    return lambda run, actor: None


def _visibility(node: Node, _: Context) -> ActorDeed:
    if (visible := node.flag("graphics")) != node.flag("traffic", visible):
        raise node.refusal("traffic")
    return lambda _, actor: setattr(actor, "visible", visible)


def _lamp(node: Node, _: Context) -> ActorDeed:
    signal = _LAMPS[node.need("LightType", "VehicleLight").word("vehicleLightType", _LAMPS)]
    lit = node.need("LightState").word("mode", ("on", "flashing", "off")) != "off"

    def perform(_: Run, actor: ScenarioActor) -> None:
        if lit or actor.signal == signal:
            actor.signal = signal if lit else "off"

    return perform


def _entity(node: Node, context: Context) -> Callable[[Run], None]:
    name, adding = context.entity(node), node.choice.tag == "AddEntityAction"
    if name == PARTICIPANT:
        raise node.fault("moves_participant")
    put = lateral.teleport(node.choice, context) if adding else None

    def perform(run: Run) -> None:
        actor = run.actors[name]
        actor.visible = adding
        if put:
            put(run, actor)
        else:
            actor.drop_orders()
            actor.speed_mps = 0.0

    return perform


def _set_value(node: Node, context: Context) -> Callable[[Run], None]:
    name = context.value_name(node)
    change = node.find("SetAction") or node.need("ModifyAction", "Rule").choice
    text = change.text("value") if change.tag == "SetAction" else str(change.number("value"))

    def perform(run: Run) -> None:
        before, value = parse_number(context.value(run, name)) or 0.0, parse_number(text) or 0.0
        run.notes["value", name] = {"AddValue": before + value, "MultiplyByValue": before * value}.get(
            change.tag, text
        )

    return perform


def _environment(node: Node, context: Context) -> Callable[[Run], None]:
    environment, changes = node.need("Environment"), dict[str, float | None]()
    if (road := environment.find("RoadCondition")) and road.number("frictionScaleFactor", 1.0) != 1:
        raise road.refusal("frictionScaleFactor")
    if (wind := environment.find("Weather", "Wind")) and wind.number("speed"):
        raise wind.refusal()
    if time := environment.find("TimeOfDay"):
        if not (hour := re.search(r"T(\d\d):", time.text("dateTime"))):
            raise time.refusal("dateTime")
        changes["darkness"] = _DARKNESS.get(int(hour[1]), 1.0)
    if fog := environment.find("Weather", "Fog"):
        range_m = fog.number("visualRange")
        changes["visibility_m"] = max(range_m, 10.0) if range_m < _CLEAR_M else None
    if fall := environment.find("Weather", "Precipitation"):
        wet = fall.word("precipitationType", ("dry", "rain")) == "rain"
        share = fall.number(
            "intensity", fall.number("precipitationIntensity", _DOWNPOUR_MM_H) / _DOWNPOUR_MM_H
        )
        changes["rain"] = wet * min(max(share, 0.0), 1.0)
    context.changes_weather = True
    return lambda run: setattr(run, "weather", replace(run.weather, **changes))


_PRIVATE: dict[str, Callable[[Node, Context], ActorDeed]] = {
    "TeleportAction": lateral.teleport,
    "SpeedAction": longitudinal.speed,
    "LongitudinalDistanceAction": longitudinal.keep_distance,
    "SynchronizeAction": longitudinal.synchronise,
    "LaneChangeAction": lateral.change_lane,
    "LaneOffsetAction": lateral.lane_offset,
    "AssignRouteAction": lateral.assign_route,
    "AcquirePositionAction": lateral.acquire_position,
    "FollowTrajectoryAction": lateral.follow_trajectory,
    "ControllerAction": _controller,
    "ActivateControllerAction": _controller,
    "VisibilityAction": _visibility,
    "LightStateAction": _lamp,
}
_GLOBAL: dict[str, Callable[[Node, Context], Callable[[Run], None]]] = {
    "EntityAction": _entity,
    "ParameterAction": _set_value,
    "VariableAction": _set_value,
    "EnvironmentAction": _environment,
}
