"""A file's entities and its storyboard."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Literal

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.scenarios.actor import STEP_S
from anywheel_renderer.drive.scenarios.model import (
    AT_ONCE,
    PARTICIPANT,
    Action,
    Driving,
    Element,
    Entity,
    Scenario,
    Spot,
    Wait,
)
from anywheel_renderer.drive.scenarios.moves import Speed
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.state import MOST_ACTORS, Kind
from anywheel_renderer.drive.scenarios.xosc.actions import MOVING, read_global, read_private
from anywheel_renderer.drive.scenarios.xosc.conditions import read_trigger
from anywheel_renderer.drive.scenarios.xosc.context import Context, Deed
from anywheel_renderer.drive.scenarios.xosc.document import HAZARDS, Document
from anywheel_renderer.drive.scenarios.xosc.lanes import Lanes
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.phrases import say

_VEHICLES: dict[str, Kind] = {"car": "saloon", "van": "van", "bus": "bus", "truck": "lorry"}
_SMALL_CAR_M = 4.1
_PAINTS = {"red": "#b8322a", "blue": "#24507e", "white": "#e0e3e7", "yellow": "#e8bb30", "green": "#3f7a58"}
_PRIORITIES: dict[str, Literal["parallel", "override", "skip"]] = {
    "parallel": "parallel",
    "override": "override",
    "overwrite": "override",
    "skip": "skip",
}


def read(path: Path, spec: DriveSpec) -> Scenario:
    document = Document(path, spec.task_options)
    root = document.root
    if signals := root.find("RoadNetwork", "TrafficSignals", "TrafficSignalController"):
        raise signals.refusal()
    logic = root.need("RoadNetwork", "LogicFile")
    if not (roads := document.beside(logic, "filepath")).is_file():
        raise logic.fault("no_roads", path=roads)
    if spec.world != OWN_COURSE:
        raise logic.fault("own_roads")
    root.need("Entities").allow_only("ScenarioObject")
    objects = list(root.all("Entities", "ScenarioObject"))
    entities = {it.text("name"): _entity(it, paint) for it, paint in zip(objects, cycle(_PAINTS.values()))}
    if PARTICIPANT not in entities or len(entities) != len(objects) or len(objects) > MOST_ACTORS:
        raise root.need("Entities").fault("entities", name=PARTICIPANT, limit=MOST_ACTORS)
    variables = {
        it.text("name"): it.text("value") for it in root.all("VariableDeclarations", "VariableDeclaration")
    }
    context = Context(Lanes(roads), entities, document.parameters | variables, spec.scripted_ego)
    context.hazards = document.hazards
    context.controlled = {it.text("name") for it in objects if it.find("ObjectController", "Controller")}

    board = root.need("Storyboard")
    init = tuple(_init(board, context))
    starts_at_rest = all(it == 0 for it in context.ego_speeds_mps)
    stories = tuple(
        Element(story.text("name", ""), "story", children=tuple(_act(it, context) for it in story.all("Act")))
        for story in board.all("Story")
    )
    storyboard = Element(
        "", "storyboard", stop=read_trigger(board.find("StopTrigger"), context, ()), children=stories
    )
    named = Counter((it.kind, it.name) for it in _every(storyboard))
    for node, kind, name in context.references:
        if named[kind, name] != 1:
            raise node.fault("no_element", kind=kind, name=name, count=named[kind, name])
    if unknown := [name for name in document.hazards or () if name not in context.measurable]:
        known = printable(", ".join(context.measurable), 500)
        raise UserError(say("xosc.no_hazard", name=printable(unknown[0], 100), known=known))
    chosen = {} if document.hazards is None else {HAZARDS: ", ".join(document.hazards)}
    driving = Driving()
    if starts_at_rest and not spec.scripted_ego and (mps := next(filter(None, context.ego_speeds_mps), 0)):
        driving = Driving(3.6 * abs(mps))
        init += Wait((STEP_S,)), Speed("participant", 3.6 * abs(mps))  # for the rehearsal's participant
    return Scenario(
        "",
        str(roads.resolve()),
        tuple(entities.values()),
        init,
        storyboard,
        driving=driving,
        changes_weather=context.changes_weather,
        files=document.catalogue_files,
        options=document.parameters | chosen,
    )


def _entity(node: Node, paint: str) -> Entity:
    node.allow_only("Vehicle", "Pedestrian", "ObjectController")
    if thing := node.find("Pedestrian"):
        thing.word("pedestrianCategory", ("pedestrian",), "pedestrian")
        kind: Kind = "person"
    else:
        thing = node.need("Vehicle")
        kind = _VEHICLES[thing.word("vehicleCategory", _VEHICLES)]
    for trailer in thing.all("Trailer"):
        if any(it.tag != "TrailerRef" or it.text("entityRef", "") for it in trailer.children):
            raise trailer.refusal()
    box = thing.need("BoundingBox", "Dimensions")
    length_m, width_m, height_m = (
        min(max(box.number(key), 0.05), 100.0) for key in ("length", "width", "height")
    )
    if (centre := thing.need("BoundingBox", "Center")).number("y", 0.0):
        raise centre.refusal("y")
    kind = "small_car" if kind == "saloon" and length_m < _SMALL_CAR_M else kind
    paint = next(
        (colour for word, colour in _PAINTS.items() if word in thing.text("name", "").lower()), paint
    )
    return Entity(
        printable(node.text("name"), 200), kind, (length_m, width_m, height_m), paint, centre.number("x")
    )


def _init(board: Node, context: Context) -> Iterator[Action]:
    """Routes, then places, then the rest, since a file may give them in any order."""
    actions = board.need("Init", "Actions")
    actions.allow_only("Private", "GlobalAction")
    private = [
        (context.entity(it), each) for it in actions.all("Private") for each in it.all("PrivateAction")
    ]

    def stage(node: Node) -> int:
        return (
            0 if node.find("RoutingAction", "AssignRouteAction") else 1 if node.find("TeleportAction") else 2
        )

    for name, node in sorted(private, key=lambda pair: stage(pair[1])):
        yield from read_private(node, [name], context, initial=True)
    for node in actions.all("GlobalAction"):
        yield read_global(node, context)
    later = {
        context.entity(it) for it in board.within() if it.tag == "EntityAction" and it.find("AddEntityAction")
    }

    def hold_back(run: Run) -> None:
        """An entity that is added later waits unseen."""
        for actor in map(run.actors.__getitem__, sorted(later)):
            if not actor.placements:
                actor.put(Spot(run.world.route, 0.0))
                actor.visible = False

    yield Deed(hold_back)


def _act(node: Node, context: Context) -> Element:
    start = read_trigger(node.find("StartTrigger"), context, AT_ONCE)
    stop = read_trigger(node.find("StopTrigger"), context, ())
    groups = tuple(_group(it, context) for it in node.all("ManeuverGroup"))
    return Element(node.text("name", ""), "act", start, stop, children=groups)


def _group(node: Node, context: Context) -> Element:
    actors = node.need("Actors")
    if actors.flag("selectTriggeringEntities"):
        raise actors.refusal("selectTriggeringEntities")
    names = [context.entity(it) for it in actors.all("EntityRef")]
    manoeuvres = tuple(
        Element(
            it.text("name", ""),
            "maneuver",
            children=tuple(_event(each, names, context) for each in it.all("Event")),
        )
        for it in node.all("Maneuver")
    )
    return Element(node.text("name", ""), "maneuverGroup", children=manoeuvres, times=_times(node))


def _event(node: Node, names: list[str], context: Context) -> Element:
    actions = []
    for action in node.all("Action"):
        action.allow_only("PrivateAction", "GlobalAction")
        private = action.choice.tag == "PrivateAction"
        deeds = (
            read_private(action.choice, names, context, initial=False)
            if private
            else [read_global(action.choice, context)]
        )
        actions.append(Element(action.text("name", ""), "action", actions=tuple(deeds)))
    title, others = printable(node.text("name", ""), 100), [name for name in names if name != PARTICIPANT]
    context.measurable += [title] if others else []
    measured = any(it.tag in MOVING for it in node.within())
    if context.hazards is not None:
        measured = title in context.hazards
    return Element(
        title,
        start=read_trigger(node.find("StartTrigger"), context, AT_ONCE),
        children=tuple(actions),
        times=_times(node),
        priority=_PRIORITIES[node.word("priority", _PRIORITIES, "parallel")],
        hazard=others[0] if others and measured else None,
    )


def _times(node: Node) -> int:
    return max(round(node.number("maximumExecutionCount", 1)), 1)


def _every(element: Element) -> Iterator[Element]:
    yield element
    for child in element.children:
        yield from _every(child)
