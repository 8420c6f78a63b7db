"""Triggers, and the kinds of condition."""

from collections.abc import Callable
from typing import Literal

from anywheel_renderer.drive.scenarios.actor import ScenarioActor
from anywheel_renderer.drive.scenarios.model import Condition, When
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.storyboard import Transition
from anywheel_renderer.drive.scenarios.xosc.context import ActorTest, Context, Test, rule_of, text_rule_of
from anywheel_renderer.drive.scenarios.xosc.distances import Metric, standing_at, touching
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.drive.scenarios.xosc.positions import read_position

_EDGES: dict[str, Literal["none", "rising", "falling", "either"]] = {
    "none": "none",
    "rising": "rising",
    "falling": "falling",
    "risingOrFalling": "either",
}
_TRANSITIONS: dict[str, Transition] = {
    "startTransition": "start",
    "endTransition": "end",
    "stopTransition": "stop",
    "skipTransition": "skip",
}
_STATES = ("standbyState", "runningState", "completeState")
_KINDS = ("story", "act", "maneuverGroup", "maneuver", "event", "action")
_STILL_MPS = 0.05

Target = Callable[[Run], ScenarioActor]


def read_trigger(node: Node | None, context: Context, otherwise: When) -> When:
    groups = node.all("ConditionGroup") if node else ()
    when = tuple(tuple(_condition(it, context) for it in group.all("Condition")) for group in groups)
    return tuple(filter(None, when)) or otherwise


def _condition(node: Node, context: Context) -> Condition:
    kind = node.choice
    if kind.tag == "ByValueCondition":
        test = kind.choice.reader(_BY_VALUE)(kind.choice, context)
    else:
        triggering, asked = kind.need("TriggeringEntities"), kind.need("EntityCondition").choice
        names = [context.entity(it) for it in triggering.all("EntityRef")]
        enough = all if triggering.word("triggeringEntitiesRule", ("any", "all"), "any") == "all" else any
        holds = asked.reader(_BY_ENTITY)(asked, context)

        def test(run: Run) -> bool:
            met = [run.actors[name].visible and holds(run, run.actors[name]) for name in names]
            return enough(met)

    return Condition(
        Test(test), node.number("delay", 0.0), _EDGES[node.word("conditionEdge", _EDGES, "none")]
    )


def _time(node: Node, _: Context) -> Callable[[Run], bool]:
    rule = rule_of(node)
    return lambda run: rule(run.time_s)


def _element_state(node: Node, context: Context) -> Callable[[Run], bool]:
    kind, name = node.word("storyboardElementType", _KINDS), node.text("storyboardElementRef").split("::")[-1]
    state = node.word("state", (*_STATES, *_TRANSITIONS))
    context.references.append((node, kind, name))

    def just_made(run: Run) -> bool:
        """Once, and as soon as can be: in the same step, if the element came first in it."""
        made = [
            step
            for step, transition in run.progress_of(name, kind).transitions
            if transition == _TRANSITIONS[state]
        ]
        is_new = bool(made) and made[-1] >= run.steps - 1 and run.notes.get(node) != made[-1]
        run.notes[node] = made[-1] if made else None
        return is_new

    if state in _TRANSITIONS:
        return just_made
    return lambda run: run.progress_of(name, kind).state == state.removesuffix("State")


def _value(node: Node, context: Context) -> Callable[[Run], bool]:
    name, rule = context.value_name(node), text_rule_of(node)
    return lambda run: rule(context.value(run, name))


def _target(node: Node, context: Context) -> Target:
    """The entity or the position that a condition names."""
    if position := node.find("Position"):
        find, fixed = read_position(position, context), not position.choice.tag.startswith("Relative")

        def marker(run: Run) -> ScenarioActor:
            if not (fixed and position in run.notes):
                run.notes[position] = standing_at(find(run, ()))
            found: ScenarioActor = run.notes[position]
            return found

        return marker
    name = context.entity(node.find("EntityRef") or node)
    return lambda run: run.actors[name]


def _distance(node: Node, context: Context) -> ActorTest:
    target, metric, rule = _target(node, context), Metric.of(node), rule_of(node)
    return lambda run, actor: target(run).visible and rule(metric.between(actor, target(run)).metres)


def _reach(node: Node, context: Context) -> ActorTest:
    target, tolerance_m = _target(node, context), node.number("tolerance")
    return lambda run, actor: abs(target(run).at - actor.at) <= tolerance_m


def _headway(node: Node, context: Context) -> ActorTest:
    target, metric, rule = _target(node, context), Metric.of(node), rule_of(node)

    def holds(run: Run, actor: ScenarioActor) -> bool:
        gap = metric.between(actor, other := target(run))
        return (
            other.visible
            and gap.ahead
            and actor.speed_mps > _STILL_MPS
            and rule(gap.metres / actor.speed_mps)
        )

    return holds


def _time_to_collision(node: Node, context: Context) -> ActorTest:
    target, metric, rule = (
        _target(node.need("TimeToCollisionConditionTarget"), context),
        Metric.of(node),
        rule_of(node),
    )

    def holds(run: Run, actor: ScenarioActor) -> bool:
        gap = metric.between(actor, other := target(run))
        return other.visible and gap.closing_mps > _STILL_MPS and rule(gap.metres / gap.closing_mps)

    return holds


def _travelled(node: Node, _: Context) -> ActorTest:
    metres = node.number("value")
    return lambda _, actor: actor.travelled_m >= metres


def _motion(node: Node, context: Context) -> ActorTest:
    node.word("direction", ("longitudinal",), "longitudinal")
    rule = rule_of(node)
    if node.tag == "RelativeSpeedCondition":
        target = _target(node, context)
        return lambda run, actor: rule(actor.speed_mps - target(run).speed_mps)
    return lambda _, actor: rule(actor.speed_mps if node.tag == "SpeedCondition" else actor.acceleration_mps2)


def _lasting(node: Node, _: Context) -> ActorTest:
    duration_s = node.number("duration")

    def holds(run: Run, actor: ScenarioActor) -> bool:
        at_the_end = not 0 < actor.s_m < actor.way.length
        if not (abs(actor.speed_mps) < _STILL_MPS if node.tag == "StandStillCondition" else at_the_end):
            run.notes.pop((node, actor), None)
            return False
        return bool(run.time_s - run.notes.setdefault((node, actor), run.time_s) >= duration_s)

    return holds


def _collision(node: Node, context: Context) -> ActorTest:
    node.allow_only("EntityRef")
    target = _target(node, context)
    return lambda run, actor: touching(actor, target(run))


_BY_VALUE: dict[str, Callable[[Node, Context], Callable[[Run], bool]]] = {
    "SimulationTimeCondition": _time,
    "StoryboardElementStateCondition": _element_state,
    "ParameterCondition": _value,
    "VariableCondition": _value,
}
_BY_ENTITY: dict[str, Callable[[Node, Context], ActorTest]] = {
    "DistanceCondition": _distance,
    "RelativeDistanceCondition": _distance,
    "ReachPositionCondition": _reach,
    "TimeHeadwayCondition": _headway,
    "TimeToCollisionCondition": _time_to_collision,
    "TraveledDistanceCondition": _travelled,
    "SpeedCondition": _motion,
    "RelativeSpeedCondition": _motion,
    "AccelerationCondition": _motion,
    "StandStillCondition": _lasting,
    "EndOfRoadCondition": _lasting,
    "CollisionCondition": _collision,
}
