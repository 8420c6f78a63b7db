"""Writes small OpenSCENARIO files, with two cars on the road of `roads.xodr`."""

_CAR = (
    '<Vehicle name="plain" vehicleCategory="car"><BoundingBox><Center x="1.4" y="0" z="0.7"/>'
    '<Dimensions length="5" width="2" height="1.4"/></BoundingBox></Vehicle>'
)


def tag(path, inner="", **attributes):
    """Elements within one another, as `Outer/Inner`. The attributes are the innermost one's."""
    for name in reversed(path.split("/")):
        pairs, attributes = "".join(f' {key}="{value}"' for key, value in attributes.items()), {}
        inner = f"<{name}{pairs}>{inner}</{name}>"
    return inner


def private(action):
    return f"<PrivateAction>{action}</PrivateAction>\n"


def lane_position(s, lane=-1, road="1"):
    return f'<LanePosition roadId="{road}" laneId="{lane}" s="{s}"/>'


def speed(mps, shape="step", seconds=0):
    how = f'<SpeedActionDynamics dynamicsShape="{shape}" dynamicsDimension="time" value="{seconds}"/>'
    target = f'<SpeedActionTarget><AbsoluteTargetSpeed value="{mps}"/></SpeedActionTarget>'
    return private(f"<LongitudinalAction><SpeedAction>{how}{target}</SpeedAction></LongitudinalAction>")


def start(position, mps):
    return speed(mps) + private(f"<TeleportAction><Position>{position}</Position></TeleportAction>")


def _trigger(condition):
    return (
        f'<ConditionGroup><Condition delay="0" conditionEdge="none">{condition}</Condition></ConditionGroup>'
    )


def by_value(condition):
    return _trigger(f"<ByValueCondition>{condition}</ByValueCondition>")


def by_entity(condition):
    who = '<TriggeringEntities triggeringEntitiesRule="any"><EntityRef entityRef="Ego"/></TriggeringEntities>'
    return _trigger(
        f"<ByEntityCondition>{who}<EntityCondition>{condition}</EntityCondition></ByEntityCondition>"
    )


def at(seconds):
    return by_value(f'<SimulationTimeCondition value="{seconds}" rule="greaterOrEqual"/>')


def event(action, when="", name="event"):
    body = f'<Action name="do {name}">{action}</Action><StartTrigger>{when}</StartTrigger>'
    return f'<Event name="{name}" priority="parallel">{body}</Event>\n'


def scenario(events="", *, ego=None, other=None, actor="Other", stop=None):
    ego, other = (
        ego or start(lane_position(50), "$Speed"),
        other or start(lane_position(150), "${$Speed / 2}"),
    )
    return f"""<OpenSCENARIO>
<ParameterDeclarations><ParameterDeclaration name="Speed" value="20"/></ParameterDeclarations>
<RoadNetwork><LogicFile filepath="roads.xodr"/></RoadNetwork>
<Entities>
<ScenarioObject name="Ego">{_CAR}</ScenarioObject><ScenarioObject name="Other">{_CAR}</ScenarioObject>
</Entities>
<Storyboard>
<Init><Actions>
<Private entityRef="Ego">{ego}</Private><Private entityRef="Other">{other}</Private>
</Actions></Init>
<Story name="story"><Act name="act"><ManeuverGroup name="group" maximumExecutionCount="1">
<Actors><EntityRef entityRef="{actor}"/></Actors><Maneuver name="manoeuvre">{events}</Maneuver>
</ManeuverGroup></Act></Story>
<StopTrigger>{stop or at(60)}</StopTrigger>
</Storyboard>
</OpenSCENARIO>"""
