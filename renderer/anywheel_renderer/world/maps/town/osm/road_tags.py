"""What a way's tags say of it as a road or a path."""

import re
from typing import Literal, NamedTuple

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.osm import rule_tags, speeds, values
from anywheel_renderer.world.maps.town.osm.elements import Tags
from anywheel_renderer.world.maps.town.town_map import Way


class _Class(NamedTuple):
    rank: int
    lane_m: float
    limit_kmh: float


_CLASSES = {
    "motorway": _Class(0, 3.6, 110),
    "trunk": _Class(0, 3.5, 80),
    "primary": _Class(1, 3.4, 50),
    "secondary": _Class(2, 3.3, 50),
    "tertiary": _Class(3, 3.2, 50),
    "unclassified": _Class(4, 3.0, 40),
    "residential": _Class(4, 3.0, 30),
    "road": _Class(4, 3.0, 30),
    "living_street": _Class(4, 2.6, 20),
    "service": _Class(5, 2.4, 20),
    "raceway": _Class(0, 5.5, 110),
}
_PIT_LANE = re.compile(r"\bpits?\b|\bpit_?lane|\bbox(es|engasse)?\b|\bstands\b", re.IGNORECASE)
_PATHS = {"footway", "path", "cycleway", "pedestrian", "bridleway", "track"}
_MINOR_SERVICES = {"driveway", "parking_aisle", "drive-through", "emergency_access", "slipway"}
_SHORT_DRIVE_M = 40.0
_NARROWEST_M = 4.0
"""Room for a car to take a corner, whatever the map says."""
_NARROWEST_LANE_M, _WIDEST_LANE_M = 2.7, 4.5


def is_road(tags: Tags) -> bool:
    return tags.get("highway", "").removesuffix("_link") in _CLASSES and tags.get("area") != "yes"


def skipped_kind(tags: Tags) -> str | None:
    """The map's word for a way of a kind that cars do not drive on here, such as track or busway."""
    if "highway" not in tags or is_road(tags):
        return None
    return values.name(tags["highway"])[:20] + " (area)" * (tags.get("area") == "yes")


def is_path(tags: Tags) -> bool:
    beside_road = any(tags.get(key) in ("sidewalk", "crossing") for key in ("footway", "cycleway", "path"))
    level = _structure(tags) in ("ground", "passage") and layer(tags) == 0 and not _indoors(tags)
    return tags.get("highway") in _PATHS and tags.get("area") != "yes" and level and not beside_road


def is_short_drive(tags: Tags, length_m: float) -> bool:
    return (
        tags["highway"] == "service" and tags.get("service") in _MINOR_SERVICES and length_m < _SHORT_DRIVE_M
    )


def reason_to_skip(tags: Tags) -> Literal["indoors", "closed"] | None:
    """Private roads stay, because a school's own drive is one."""
    service = tags["highway"] == "service"
    if _indoors(tags) and (service or says(tags, "indoor")):
        return "indoors"
    if service and (_structure(tags) == "tunnel" or (layer(tags) < 0 and _structure(tags) != "bridge")):
        return "indoors"
    access = next(
        (tags[key] for key in ("motorcar", "motor_vehicle", "vehicle", "access") if key in tags), ""
    )
    buses = any(says(tags, key) for key in ("bus", "psv"))
    return "closed" if (access == "no" and not buses) or tags.get("service") == "emergency_access" else None


def raceway(tags: Tags, nodes: list[int], points: Array) -> Way:
    """A pit lane has a service road's rank."""
    way = road(tags, nodes, points)
    way.width_m = values.length_m(tags.get("width"), 3, 40) or (
        7.0 if "kart" in tags.get("sport", "") else 11.0
    )
    if any(_PIT_LANE.search(tags.get(key, "")) for key in ("name", "raceway", "service")):
        way.rank = _CLASSES["service"].rank
    return way


def road(tags: Tags, nodes: list[int], points: Array, map_id: int = 0) -> Way:
    highway = tags["highway"]
    kind = _CLASSES[highway.removesuffix("_link")]
    roundabout = tags.get("junction") in ("roundabout", "circular")
    oneway = tags.get("oneway", "yes" if roundabout or highway.startswith("motorway") else "no")
    if oneway in ("-1", "reverse"):
        nodes, points = nodes[::-1], points[::-1]
    forward, back, middle = _lanes(tags, oneway in ("yes", "true", "1", "-1", "reverse"))
    lanes = forward + back + middle
    single_track = back > 0 and values.count(tags.get("lanes"), 1, 12) == 1 and lanes == 2
    width_m = values.length_m(tags.get("width") or tags.get("est_width"), 1.5, 60)
    width_m = width_m or (4.6 if single_track else lanes * kind.lane_m)
    # Widths often count parking and pavements, or leave no room for the lanes.
    least_m = lanes * _NARROWEST_LANE_M if lanes > 2 or not back else 4.6
    width_m = max(min(width_m, lanes * _WIDEST_LANE_M + 1.5), least_m, 5.5 if roundabout else _NARROWEST_M)
    painted = tags.get("lane_markings", "no" if kind.rank == 5 or highway == "living_street" else "yes")
    structure = _structure(tags)
    return Way(
        nodes,
        points,
        name=values.name(tags.get("name") or tags.get("ref", "")),
        rank=kind.rank,
        width_m=width_m,
        lanes_forward=forward,
        lanes_back=back,
        marked=painted != "no" and not single_track and width_m >= lanes * _NARROWEST_LANE_M,
        limit_kmh=speeds.limit_kmh(tags)
        or min(kind.limit_kmh, 60 if highway.endswith("_link") else kind.limit_kmh),
        lanes_middle=middle,
        roundabout=roundabout,
        structure=structure,
        layer=layer(tags) or {"bridge": 1, "tunnel": -1}.get(structure, 0),
        map_id=map_id,
        arrows_forward=rule_tags.arrows(
            tags.get("turn:lanes:forward") or (None if back else tags.get("turn:lanes"))
        ),
        arrows_back=rule_tags.arrows(tags.get("turn:lanes:backward")),
    )


def says(tags: Tags, key: str) -> bool:
    return tags.get(key, "no") not in ("no", "false", "0", "")


def layer(tags: Tags) -> int:
    return values.count(tags.get("layer"), -5, 5) or 0


def _indoors(tags: Tags) -> bool:
    off_the_ground = bool(values.count(tags.get("level"), -20, 200))
    return says(tags, "indoor") or off_the_ground or tags.get("location") in ("underground", "rooftop")


def _structure(tags: Tags) -> Literal["ground", "bridge", "tunnel", "passage"]:
    if says(tags, "bridge"):
        return "bridge"
    if tags.get("tunnel") in ("building_passage", "passage", "avalanche_protector"):
        return "passage"
    if says(tags, "tunnel"):
        return "tunnel"
    return "passage" if says(tags, "covered") else "ground"


def _lanes(tags: Tags, oneway: bool) -> tuple[int, int, int]:
    """Forward, back, and in the middle for both directions. `lanes` is their sum."""
    total = values.count(tags.get("lanes"), 1, 12)
    forward, back = (_lanes_of(tags, side) for side in ("forward", "backward"))
    if oneway:
        given = total or forward or back or _lanes_of(tags, "")
        return min(given or (2 if tags["highway"] in ("motorway", "trunk") else 1), 6), 0, 0
    middle = min(_lanes_of(tags, "both_ways") or says(tags, "centre_turn_lane"), 1)
    if total and forward and back:
        middle = middle or total > forward + back
    elif total and total < 3:
        middle = 0
    sides = total - middle if total else 2
    forward = forward or (sides - back if back else (sides + 1) // 2)
    return min(max(forward, 1), 6), min(max(back or sides - forward, 1), 6), int(middle)


def _lanes_of(tags: Tags, side: str) -> int:
    """Where only the arrows are mapped, there is one entry for each lane."""
    arrows = tags.get(f"turn:lanes:{side}".rstrip(":"))
    return values.count(tags.get(f"lanes:{side}"), 1, 6) or (min(arrows.count("|") + 1, 6) if arrows else 0)
