"""What a study file allows, but would bias its results."""

from collections.abc import Iterator, Mapping

from anywheel_study.phrases import say
from anywheel_study.simulator import Checked
from anywheel_study.study_file import Study, Task

_ROUND = 6
"""So many signs ask for each change of lane once, in a random order, from the middle lane and back to it."""
_ALIKE_IN_ANY_ORDER = (0, 1, _ROUND - 1)


def biases_in(study: Study, checked: Mapping[tuple[str, str], Checked]) -> Iterator[str]:
    """`checked` is by the task's title and the condition's name."""
    for condition in study.conditions:
        if condition.assists.steering_assist and condition.device in ("wheel", "vr"):
            yield say("warning.steering_assist", condition=condition.name)
    for task in study.tasks:
        drives = {condition.name: checked[task.title, condition.name] for condition in study.conditions}
        if task.name == "lane-change" and _may_cross_unequal_lanes(study, task, drives):
            yield say("warning.unequal_lanes", task=task.title, round=_ROUND)
        asked = {key for condition in study.conditions for key in study.setup_of(task, condition)}
        for name, drive in drives.items():
            if key := next((key for key in drive.changes if key in asked), None):
                yield say("warning.own_weather", task=task.title, condition=name, key=key)
        from_s = study.scored_from_s(task)
        for drive in drives.values():
            if (seconds := drive.seconds or drive.task_options.get("seconds")) and from_s >= seconds:
                yield say("warning.nothing_scored", task=task.title, from_s=from_s, seconds=seconds)


def _may_cross_unequal_lanes(study: Study, task: Task, drives: Mapping[str, Checked]) -> bool:
    courses = set()
    for condition in study.conditions:
        options = drives[condition.name].task_options
        if options["signs"] % _ROUND in _ALIKE_IN_ANY_ORDER:
            courses.add((options["signs"], ""))
        else:
            is_fixed = "seed" in condition.options_for(task)
            courses.add((options["signs"], options["seed"] if is_fixed else condition.name))
    return len(courses) > 1
