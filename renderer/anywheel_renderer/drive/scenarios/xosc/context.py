"""What the parts of a file need of the whole, and the model's classes that carry what they do."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from anywheel_plumbing.numbers import parse_number
from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.model import Action, Entity, Steps, Trigger
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.xosc.lanes import Itinerary, Lanes
from anywheel_renderer.drive.scenarios.xosc.node import Node

_EQUAL = 1e-6
_RULES: dict[str, Callable[[Any, Any], bool]] = {
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "greaterOrEqual": operator.ge,
    "lessOrEqual": operator.le,
    "equalTo": lambda a, b: bool(a == b if isinstance(a, str) else abs(a - b) < _EQUAL),
    "notEqualTo": lambda a, b: not _RULES["equalTo"](a, b),
}

ActorTest = Callable[[Run, ScenarioActor], bool]
ActorDeed = Callable[[Run, ScenarioActor], Steps | None]


class Test(Trigger, frozen=True):
    test: Callable[[Run], bool]

    def holds(self, run: Run) -> bool:
        return self.test(run)


class Deed(Action, frozen=True):
    deed: Callable[[Run], Steps | None]

    def perform(self, run: Run) -> Steps | None:
        return self.deed(run)


@dataclass
class Context:
    lanes: Lanes
    entities: dict[str, Entity]
    values: dict[str, str]
    """The parameters and variables, as they begin."""
    scripted_ego: bool
    controlled: set[str] = field(default_factory=set)
    """The entities that have a controller of their own."""
    references: list[tuple[Node, str, str]] = field(default_factory=list)
    """The kinds and names of the elements that conditions ask about."""
    changes_weather: bool = False
    hazards: list[str] | None = None
    """The events to measure, if they were chosen."""
    measurable: list[str] = field(default_factory=list)
    """The events in which another entity acts."""
    ego_speeds_mps: list[float | None] = field(default_factory=list)
    """That the file sets for the participant, in its order. None is relative to another entity."""

    def entity(self, node: Node) -> str:
        if (name := node.text("entityRef")) not in self.entities:
            raise node.fault("no_entity", name=name, known=", ".join(self.entities))
        return name

    def value_name(self, node: Node) -> str:
        name = node.text("variableRef" if node.tag.startswith("Variable") else "parameterRef")
        if name not in self.values:
            raise node.fault("no_parameter", name=name)
        return name

    def value(self, run: Run, name: str) -> str:
        return str(run.notes.get(("value", name), self.values[name]))


def route_of(run: Run, actor: ScenarioActor | None) -> Itinerary:
    route: Itinerary = run.notes.get(("route", actor), ())
    return route


def rule_of(node: Node) -> Callable[[float | None], bool]:
    """A value that does not exist, such as the time to a collision that will not come, meets no rule."""
    rule, wanted = _RULES[node.word("rule", _RULES)], node.number("value")
    return lambda value: value is not None and rule(value, wanted)


def text_rule_of(node: Node) -> Callable[[str], bool]:
    rule, wanted = _RULES[node.word("rule", _RULES)], node.text("value")

    def holds(value: str) -> bool:
        numbers = parse_number(value), parse_number(wanted)
        return rule(value.lower(), wanted.lower()) if None in numbers else rule(*numbers)

    return holds
