"""How scripted drivers stand in for participants and their devices."""

from collections.abc import Mapping
from typing import Any

from anywheel_study.plan import groups_of, orders_of
from anywheel_study.study_file import Condition, Study

_NOT_REHEARSED = ("invert", "lost_after_s")


def scripted_shaping(condition: Condition, hubs: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """As much of the device's shaping as a script can have. `hubs` is the hub's own, by kind."""
    shaping = {**hubs[condition.kind], **condition.shaping}
    return {key: shaping[key] for key in hubs["script"] if key not in _NOT_REHEARSED}


def usual_count(study: Study) -> int:
    """One participant for each order. Groups need two each before they can be compared."""
    groups = len(groups_of(study))
    return max(len(orders_of(study)), 2 * groups if groups > 1 else 1)
