"""What a building looks like: what the map says, or else a guess from its kind, size and neighbours."""

import math
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.world import buildings
from anywheel_renderer.world.buildings import STOREY_M, Windows
from anywheel_renderer.world.maps.town.town_map import Outline

T = TypeVar("T")
Use = Literal["house", "block", "office", "hall", "shed", "school", "church", "canopy"]

DOWNTOWN = 0.27
"""The share of the land round a building that is built on, above which it is in a town's centre."""
_KINDS: dict[Use, str] = {
    "house": "house detached semidetached_house semi terrace bungalow cabin farm villa static_caravan",
    "block": "apartments dormitory hotel",
    "office": "office commercial hospital",
    "hall": "industrial warehouse hangar barn supermarket sports_hall sports_centre stadium factory "
    "manufacture farm_auxiliary cowshed stable greenhouse grandstand storage_tank silo",
    "shed": "garage garages shed hut kiosk service toilets container transformer_tower ruins",
    "school": "school kindergarten college university",
    "church": "church cathedral chapel",
    "canopy": "roof carport canopy shelter",
}
_USES = {kind: use for use, kinds in _KINDS.items() for kind in kinds.split()}
_WALLS: dict[Use, tuple[str, ...]] = {
    "office": buildings.CLADDING,
    "hall": ("#e6e9ec", "#c9b79c", "#8fa3b3", "#d8c9a3"),
    "shed": ("#d8c9a3", "#cfcabf", "#a4705a", "#f3ede2"),
    "school": ("#c8694a", "#e9b872"),
    "church": ("#f0dfc0", "#f3ede2", "#d8c9a3"),
}
_WINDOWS: dict[Use, tuple[Windows, ...]] = {
    "office": buildings.OFFICES,
    "hall": (Windows(5.0, 10, 3), Windows(4.0, 12, 4)),
    "shed": (buildings.NO_WINDOWS,),
    "school": (Windows(3.4, 12, 8),),
    "church": (Windows(4.5, 4, 9),),
}
_FLAT_ROOFS = (buildings.FLAT_ROOF, "#7c8088", "#9c9a96", "#858a86")
_CITY_ROOFS = (*buildings.TILES, "#5a6473", "#6c7480", "#5f9484")
_TALLEST_M = 830.0


@dataclass
class Style:
    use: Use
    eaves_m: float
    """The top of the walls."""
    storeys: int
    colour: Array
    windows: Windows
    glass: float
    roof: Literal["flat", "gabled", "hipped"]
    rise_m: float
    roof_colour: Array
    shopfront: Array | None
    """The colour of the ground floor where it faces a street, if it has shops."""


def choose_style(outline: Outline, built_share: float, random: np.random.Generator) -> Style:
    def pick(choices: tuple[T, ...]) -> T:
        return choices[int(random.random() * len(choices))]

    area_m2 = outline.shape.area
    use = _use(outline, built_share, random)
    roof = _roof(outline, use, random)
    # Twice the area over the perimeter is a long building's width, and half of a square one's.
    width_m = 2.8 * area_m2 / outline.shape.length
    rise_m = 0.0 if roof == "flat" else min(width_m * random.uniform(0.3, 0.42), 7 if use == "church" else 4)
    storey_m = {"hall": 6.5, "shed": 2.7, "house": 2.9, "school": 3.6}.get(use, STOREY_M)
    storeys = outline.storeys or _storeys(outline, use, built_share, random)
    eaves_m = storeys * (storey_m if storeys == 1 or use != "hall" else 4.0) + 0.6
    if not outline.storeys:
        eaves_m += outline.base_m
    if outline.height_m:
        rise_m = min(rise_m, outline.height_m * 0.3)
        eaves_m = outline.height_m - rise_m
    if use == "church":  # a church's height is that of its spire
        eaves_m = min(eaves_m if outline.height_m else math.inf, 5 + 0.3 * math.sqrt(area_m2), 20.0)
    if use == "canopy":
        eaves_m = outline.height_m or (3.0 if area_m2 < 60 else 5.4)
    eaves_m = min(max(eaves_m, outline.base_m + 1.0, 2.2), _TALLEST_M)
    if not outline.storeys or not 2.4 < eaves_m / storeys < 6:
        storeys = max(round(eaves_m / storey_m - 0.2), 1)

    windows = pick(_WINDOWS.get(use, buildings.HOMES))
    roofs = _FLAT_ROOFS if roof == "flat" else buildings.TILES if use == "house" else _CITY_ROOFS
    shops = outline.kind == "retail" or (use in ("block", "office") and built_share > DOWNTOWN)
    return Style(
        use=use,
        eaves_m=eaves_m,
        storeys=1 if use == "church" else storeys,
        colour=_toned(outline.colour, pick(_WALLS.get(use, buildings.PLASTER)), "#e2dacb"),
        windows=windows,
        glass=random.uniform(0.5, 1) if use == "office" else random.random() ** 2,
        roof=roof,
        rise_m=rise_m,
        roof_colour=_toned(outline.roof_colour, pick(roofs), buildings.FLAT_ROOF),
        shopfront=rgba(pick(buildings.SHOPFRONTS)) if shops and outline.base_m == 0 else None,
    )


def _toned(mapped: str | None, otherwise: str, neutral: str) -> Array:
    """Mappers write "red" for brick, so their colours are softened toward the palette."""
    return rgba(otherwise) if mapped is None else 0.58 * rgba(mapped) + 0.42 * rgba(neutral)


def _use(outline: Outline, built_share: float, random: np.random.Generator) -> Use:
    area_m2 = outline.shape.area
    storeys = outline.storeys or (outline.height_m or 0) / STOREY_M
    use = _USES.get(outline.kind)
    if use == "office" and storeys < 8 and random.random() < 0.5:
        return "block"
    if use:
        return use
    if storeys > 9:
        return "office" if random.random() < 0.6 else "block"
    if area_m2 < 38 and storeys < 2:
        return "shed"
    if area_m2 < 240 and storeys < 4 and built_share < DOWNTOWN and outline.kind != "retail":
        return "house"
    if area_m2 > 1500 and storeys < 2 and built_share < DOWNTOWN and outline.kind != "residential":
        return "hall"
    return "office" if area_m2 > 900 and random.random() < 0.2 else "block"


def _storeys(outline: Outline, use: Use, built_share: float, random: np.random.Generator) -> int:
    area_m2 = outline.shape.area
    if use == "house":
        return 1 if outline.kind in ("bungalow", "cabin", "static_caravan") or random.random() < 0.15 else 2
    if use == "school":
        return 1 if outline.kind == "kindergarten" else 2 + (area_m2 > 900) + (built_share > DOWNTOWN)
    if use not in ("block", "office"):
        return 1
    usual = 2.2 + 7 * min(built_share, 0.5) + (outline.kind in ("apartments", "hotel", "office"))
    return max(round(min(usual + random.uniform(-1, 1), math.sqrt(area_m2) / 3.2)), 1)


def _roof(outline: Outline, use: Use, random: np.random.Generator) -> Literal["flat", "gabled", "hipped"]:
    if use == "canopy" or outline.roof in ("flat", "skillion"):
        return "flat"
    if outline.roof:
        return "gabled" if outline.roof in ("gabled", "gambrel", "saltbox", "round") else "hipped"
    chance = {"house": 1.0, "church": 1.0, "block": 0.6, "school": 0.6, "shed": 0.3}.get(use, 0.0)
    large = outline.shape.area / outline.shape.length > 11 or (outline.storeys or 0) > 8
    if random.random() >= chance or (large and use != "church"):
        return "flat"
    return "gabled" if use == "church" or random.random() < 0.6 else "hipped"
