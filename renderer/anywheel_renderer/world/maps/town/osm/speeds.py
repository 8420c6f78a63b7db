"""A road's speed limit, from a number or from the name of a country's rule."""

import re

from anywheel_renderer.world.maps.town.osm import values
from anywheel_renderer.world.maps.town.osm.elements import Tags

_KEYS = ("maxspeed", "maxspeed:forward", "maxspeed:backward")
_RULE_KEYS = ("maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic")
_SLOWEST_KMH, _FASTEST_KMH = 5, 160
_MILE_KM, _KNOT_KMH = 1.609344, 1.852
_IN_MPH = {"gb", "uk", "us", "im", "je", "gg", "pr"}
_RULES_MPH = {
    "nsl_single": 60,
    "nsl_dual": 70,
    "nsl_restricted": 30,
    "motorway": 70,
    "urban": 30,
    "rural": 60,
}

# For cars. Each rule has its usual limit in km/h, and the countries and regions that have another.
# Where there is no limit, it is the speed that Germany advises.
_RULES_KMH: dict[str, tuple[int, dict[int, str]]] = {
    "urban": (50, {30: "be-bru ph", 40: "ar", 60: "am az by kg kz ru za", 70: "uz"}),
    "rural": (
        90,
        {
            70: "be-bru be-vlg se",
            80: "ca-bc ca-on ch dk fi fr ie li nl no ph rs",
            100: "at au de nz uz za",
            110: "ar",
        },
    ),
    "trunk": (110, {90: "es sk", 100: "at ch fi nl pt ro rs", 120: "be bg pl"}),
    "motorway": (130, {100: "ca-qc", 110: "by no ru se uz", 120: "be ch es fi ie pt za", 140: "bg pl"}),
    "living_street": (20, {10: "at de rs", 15: "nl", 30: "uz"}),
    "expressway": (120, {}),
    "express": (100, {}),
    "urban_motorway": (80, {}),
    "urban_trunk": (80, {}),
    "motorway_urban": (90, {}),
    "nsl": (60, {80: "ca-sk"}),
    "bicycle_road": (30, {}),
    "cyclestreet": (30, {}),
    "school": (30, {}),
    "pedestrian_zone": (20, {}),
    "walk": (10, {}),
    "none": (130, {}),
}
_BY_CLASS_KMH = {"ar:urban:primary": 60, "ar:urban:secondary": 60}


def limit_kmh(tags: Tags) -> float | None:
    """What is signed comes before the rule that it is said to follow."""
    given = [_number_kmh(tags[key]) or _rule_kmh(tags[key]) for key in _KEYS if key in tags]
    implied = [_rule_kmh(tags[key]) for key in _RULE_KEYS if ":" in tags.get(key, "")]
    return next((kmh for kmh in (*given, *implied) if kmh and _SLOWEST_KMH <= kmh <= _FASTEST_KMH), None)


def _number_kmh(text: str) -> float | None:
    value, unit = values.quantity(text)
    return value and value * (_MILE_KM if unit.startswith("mph") else _KNOT_KMH if "knot" in unit else 1.0)


def _rule_kmh(text: str) -> float | None:
    """Such as ru:urban, be-vlg:rural, gb:nsl_dual, gb:zone20, de:zone:30 and de:30."""
    text = text.partition(";")[0].strip()
    region, rule = text.split(":", 1) if ":" in text else ("", text)
    country = region.partition("-")[0]
    if zone := re.fullmatch(r"(?:zone[:_ ]?)?([0-9]{1,3}) ?(mph)?", rule):
        return int(zone[1]) * (_MILE_KM if zone[2] or country in _IN_MPH else 1.0)
    if rule in _RULES_MPH and (country in _IN_MPH or rule.startswith("nsl_")):
        return (20 if text == "gb-wls:nsl_restricted" else _RULES_MPH[rule]) * _MILE_KM
    usual, others = _RULES_KMH.get(rule, (_BY_CLASS_KMH.get(text), {}))
    by_place = {place: kmh for kmh, places in others.items() for place in places.split()}
    return by_place.get(region) or by_place.get(country) or usual
