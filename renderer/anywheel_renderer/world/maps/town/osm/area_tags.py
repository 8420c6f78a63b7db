"""What tags say of a building, and of the ground."""

from typing import Literal

from shapely import Polygon

from anywheel_renderer.world.maps.town.osm import values
from anywheel_renderer.world.maps.town.osm.elements import Tags
from anywheel_renderer.world.maps.town.osm.road_tags import layer, says
from anywheel_renderer.world.maps.town.town_map import Outline

Cover = Literal["water", "park", "wood", "scrub", "field", "pitch", "sand", "square", "parking", "rail"]

_WORDS: dict[Cover, dict[str, str]] = {
    "water": {
        "natural": "water",
        "waterway": "riverbank dock",
        "landuse": "reservoir basin",
        "leisure": "swimming_pool",
    },
    "pitch": {"leisure": "pitch track"},
    "sand": {"natural": "beach sand shingle", "leisure": "playground", "golf": "bunker"},
    "wood": {"natural": "wood", "landuse": "forest orchard"},
    "scrub": {"natural": "scrub heath wetland", "landuse": "vineyard"},
    "park": {
        "leisure": "park garden common golf_course dog_park",
        "landuse": "grass village_green recreation_ground cemetery allotments flowerbed",
        "amenity": "grave_yard",
    },
    "field": {"landuse": "farmland meadow greenfield", "natural": "grassland"},
    "parking": {"amenity": "parking"},
    "square": {"place": "square", "amenity": "marketplace"},
    "rail": {"landuse": "railway"},
}
_COVERS = {
    (key, word): cover
    for cover, keys in _WORDS.items()
    for key, words in keys.items()
    for word in words.split()
}
_RIVERS_M = {"river": 14.0, "canal": 9.0, "stream": 2.5}
_STOREY_M = 3.0


def is_building(tags: Tags) -> bool:
    return says(tags, "building")


def is_school(tags: Tags) -> bool:
    return tags.get("amenity") in ("school", "kindergarten", "college")


def is_underground(tags: Tags) -> bool:
    if "underground" in (tags.get("location"), tags.get("parking"), tags.get("building")):
        return True
    storeys = values.number(tags.get("building:levels"), 0, 200)
    if storeys or values.length_m(tags.get("height"), 1, 900):
        return False
    return layer(tags) < 0 or (storeys == 0 and "building:levels:underground" in tags)


def outline(tags: Tags, shape: Polygon) -> Outline:
    height_m = values.length_m(tags.get("height") or tags.get("building:height"), 1.5, 900)
    storeys = values.count(tags.get("building:levels"), 1, 200)
    base_m = values.length_m(tags.get("min_height"), 0, 900)
    base_m = base_m or _STOREY_M * (values.count(tags.get("building:min_level"), 0, 200) or 0)
    top_m = height_m or (storeys * _STOREY_M if storeys else base_m + _STOREY_M)
    kind = tags["building"]
    if kind == "yes" and tags.get("amenity") in ("school", "kindergarten", "university", "hospital"):
        kind = tags["amenity"]
    elif kind == "yes" and (tags.get("amenity"), tags.get("religion")) == ("place_of_worship", "christian"):
        kind = "church"
    return Outline(
        shape,
        kind=values.name(kind),
        height_m=height_m,
        storeys=storeys,
        base_m=base_m if base_m < top_m else 0.0,
        roof=values.name(tags.get("roof:shape", "")) or None,
        colour=values.colour(tags.get("building:colour") or tags.get("building:color")),
        roof_colour=values.colour(tags.get("roof:colour") or tags.get("roof:color")),
        name=values.name(tags.get("name", "")),
    )


def cover(tags: Tags) -> Cover | None:
    found = next((_COVERS[tag] for tag in sorted(tags.items() & _COVERS.keys())), None)
    if tags.get("natural") == "water":
        found = "water"
    elif not found and "highway" in tags and (tags.get("area") == "yes" or "type" in tags):
        found = "parking" if tags["highway"] == "service" else "square"
    if (
        found is None
        or _out_of_sight(tags)
        or (found != "water" and (layer(tags) < 0 or says(tags, "bridge")))
    ):
        return None
    # These are on a building, or part of the road.
    return None if tags.get("parking") in ("multi-storey", "rooftop", "lane") else found


def river_width_m(tags: Tags) -> float | None:
    if tags.get("waterway") not in _RIVERS_M or _out_of_sight(tags):
        return None
    return values.length_m(tags.get("width"), 1, 300) or _RIVERS_M[tags["waterway"]]


def _out_of_sight(tags: Tags) -> bool:
    hidden = {"underground", "indoor", "roof", "rooftop"} & {tags.get("location"), tags.get("parking")}
    return bool(hidden) or any(says(tags, key) for key in ("tunnel", "covered", "indoor"))
