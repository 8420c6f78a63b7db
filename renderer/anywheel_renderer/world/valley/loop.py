"""The line and the heights of the valley's loop."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world.alignment import closed_line, smoothed
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.valley import plan

_COUNTRY_WIDTH_M = 8.4
_HAIRPIN_M = 18.0
_JUNCTION_M = 13.0
_LINE_X = plan.AVENUES_X[0] + 50

# x, y, the radius of the bend, and the height. The seed moves those of the open country a little.
_Corner = tuple[float, float, float, float]
_CITY: list[_Corner] = [
    (_LINE_X, plan.WEST_GATE_Y, 0, 0),
    (plan.TURN_X, plan.WEST_GATE_Y, _JUNCTION_M, 0),
    (plan.TURN_X, plan.EAST_GATE_Y, _JUNCTION_M, 0),
    (plan.CITY_HIGH[0] + 50, plan.EAST_GATE_Y, 0, 0),
    (-70, plan.EAST_GATE_Y, 300, 2),
]
_FOREST: list[_Corner] = [
    (190, -640, 380, 6),
    (620, -610, 300, 1.5),
    (800, -330, 380, 2),
    (770, -70, 400, 8),
    (900, 190, 150, 25),
]
_CLIMB: list[_Corner] = [  # before it is turned to face down the valley
    (730, 300, 110, 39),
    (480, 330, _HAIRPIN_M, 57),
    (480, 367, _HAIRPIN_M, 59),
    (690, 395, _HAIRPIN_M, 74),
    (690, 432, _HAIRPIN_M, 76),
    (480, 460, _HAIRPIN_M, 91),
    (480, 497, _HAIRPIN_M, 93),
    (670, 525, _HAIRPIN_M, 107),
    (670, 562, _HAIRPIN_M, 109),
    (330, 625, 160, 132),
]
_DESCENT: list[_Corner] = [
    (160, 345, 75, 113),
    (-130, 490, 120, 98),
    (-400, 360, 170, 82),
    (-720, 360, 130, 56),
    (-900, 60, 240, 28),
    (-830, -230, 260, 9),
]
_RETURN: list[_Corner] = [(-930, plan.WEST_GATE_Y, 85, 0.5), (plan.CITY_LOW[0] - 50, plan.WEST_GATE_Y, 0, 0)]


@dataclass(frozen=True)
class Loop:
    road: Road
    country: tuple[float, float]
    """The stations at which it leaves the city and comes back."""
    forest: tuple[float, float]
    climb: tuple[float, float]
    places: dict[str, float]


def plan_loop(random: np.random.Generator) -> Loop:
    def moved(corners: list[_Corner]) -> list[_Corner]:
        return [(x + random.uniform(-14, 14), y + random.uniform(-14, 14), *rest) for x, y, *rest in corners]  # type: ignore[misc]

    turn = math.radians(random.uniform(17, 23))
    cos, sin = math.cos(turn), math.sin(turn)
    climb = [
        (580 + (x - 580) * cos - (y - 430) * sin, 430 + (x - 580) * sin + (y - 430) * cos, radius, z)
        for x, y, radius, z in _CLIMB
    ]
    forest = moved(_FOREST)
    corners = [*_CITY, *forest, *climb, *moved(_DESCENT), *_RETURN]
    line = closed_line([corner[:3] for corner in corners])
    flat = Road(np.column_stack([line, np.zeros(len(line))]), 1.0, closed=True)

    def station(spot: tuple[float, ...]) -> float:
        return flat.from_world(spot[0], spot[1])[0]

    leaves, returns = (
        station((plan.CITY_HIGH[0], plan.EAST_GATE_Y)),
        station((plan.CITY_LOW[0], plan.WEST_GATE_Y)),
    )
    s = flat.stations[:-1]
    open_road = smoothstep(leaves, leaves + 40, s) * smoothstep(returns, returns - 40, s)
    heights = _heights(flat, [0.0, *map(station, corners[1:])], [corner[3] for corner in corners])
    # Hairpins are wider, because the rear wheels cut the corner and beginners run wide.
    hairpin = smoothed((np.abs(flat.curvatures()[:-1]) > 1 / 30) * open_road, 50)
    widths = plan.STREET_M + (_COUNTRY_WIDTH_M - plan.STREET_M) * open_road + 1.6 * hairpin
    foot, top = station(forest[-1]), station(climb[-1])
    limits = [(leaves + 70, 110), (foot + 90, 80), (top + 60, 100), (returns - 25, 50)]
    return Loop(
        road=Road(
            np.column_stack([line, heights * open_road]), widths, closed=True, name="loop", limits=limits
        ),
        country=(leaves, returns),
        forest=(leaves + 60, foot),
        climb=(foot, top),
        places={
            "city": flat.length - 24,
            "forest": station(forest[0]) + 70,
            "mountain": station(climb[5]) - 85,
        },
    )


def _heights(flat: Road, stations: list[float], heights: list[float]) -> Array:
    """Join the given heights with even grades, easing off in the hairpins."""
    effort = np.cumsum(np.where(np.abs(flat.curvatures()) > 1 / 30, 0.4, 1.0))
    return smoothed(np.interp(effort[:-1], np.interp(stations, flat.stations, effort), heights), 70)
