"""What tags say of signals, arrows and turn restrictions."""

from collections.abc import Iterator, Mapping, Sequence

from anywheel_renderer.world.maps.town.town_map import MappedRestriction, MappedSignal
from anywheel_renderer.world.network.parts import SignalKind, Turn

Member = tuple[str, int, str]
"""Of a relation: n, w or r, the id, and the role."""

SIGNALS: dict[str, SignalKind] = {"traffic_signals": "lights", "stop": "stop", "give_way": "give_way"}
_TURNS: dict[str, Turn] = {"left": "left", "right": "right", "reverse": "back"}
_CARS = ("motorcar", "motor_vehicle", "vehicle")
_MOST_MEMBERS = 20


def signal(tags: Mapping[str, str]) -> MappedSignal | None:
    kind = SIGNALS.get(tags.get("highway", ""))
    if tags.get("highway") == "crossing" and tags.get("crossing") == "traffic_signals":
        kind = "lights"
    direction = tags.get("traffic_signals:direction") or tags.get("direction", "")
    return MappedSignal(kind, {"forward": True, "backward": False}.get(direction)) if kind else None


def arrows(value: str | None) -> list[set[Turn]]:
    """From `turn:lanes`, such as left|through;slight_right. A lane with no arrow goes straight on."""
    lanes = [lane.replace("slight_", "").replace("sharp_", "") for lane in value.split("|")] if value else []
    return [{_TURNS.get(arrow.strip(), "straight") for arrow in lane.split(";")} for lane in lanes]


def restrictions(members: Sequence[Member], tags: Mapping[str, str]) -> Iterator[MappedRestriction]:
    """Those that bind a car at all hours."""
    keys = (*(f"restriction:{vehicle}" for vehicle in _CARS), "restriction")
    rule = next((tags[key].strip().lower() for key in keys if key in tags), "")
    exempt = {vehicle.strip() for vehicle in tags.get("except", "").split(";")}
    if not rule.startswith(("no_", "only_")) or rule.endswith("_on_red") or exempt.intersection(_CARS):
        return

    def having(kind: str, role: str) -> tuple[int, ...]:
        return tuple(member[1] for member in members[:_MOST_MEMBERS] if member[::2] == (kind, role))

    via_node, via_ways = next(iter(having("n", "via")), None), having("w", "via")
    for first in having("w", "from"):
        for last in having("w", "to"):
            yield MappedRestriction(
                first, via_node, via_ways, last, rule.startswith("only_"), "u_turn" in rule
            )
