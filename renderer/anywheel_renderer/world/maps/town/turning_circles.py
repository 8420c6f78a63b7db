"""Where a car can turn round: at dead ends, and between the ends of a dual carriageway."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.network import HEADROOM_M, Street
from anywheel_renderer.world.maps.town.tour_lanes import Lane
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.road import Road

PAVED_M = 8.5
DRIVEN_M = 6.6
APPROACH_M = 13.0
"""A car leaves its lane this far before the circle's centre."""
_ROOM_M = PAVED_M + 1.5
_SETBACKS_M = np.arange(0.0, 61.0, 4.0)
_SHORTEST_M = 8.0  # of lane that is left before the approach
_WIDEST_M = 30.0  # between the two halves of a dual carriageway


@dataclass(frozen=True)
class Circle:
    centre: complex
    along: complex
    """The direction in which a car arrives."""
    setback_m: float
    """From the ends of the two lanes."""
    roomy: bool
    """If not, it takes its room from buildings or water."""


def find_circles(
    town: TownMap, streets: Sequence[Street], lanes: Sequence[Lane]
) -> dict[tuple[int, int], Circle]:
    """By the lane that leads in and the lane that leads out."""
    solid = [outline.shape for outline in town.buildings]
    taken = shapely.STRtree(solid + [patch.shape for patch in town.patches if patch.cover == "water"])
    lines = shapely.STRtree([shapely.LineString(street.road.points[:, :2]) for street in streets])
    sources = [j for j, lane in enumerate(lanes) if lane.from_dead_end]
    mouths = np.array([lanes[j].line[0] for j in sources])
    west, south, east, north = town.bounds
    circles: dict[tuple[int, int], Circle] = {}
    for i, lane in enumerate(lanes):
        j = _way_back(lanes, i, sources, mouths) if lane.to_dead_end else None
        if j is None:
            continue
        back = lanes[j]
        length_m = min(lane.length_m, back.length_m) / (2 if lane.from_dead_end else 1)
        setbacks = _SETBACKS_M[: max(np.searchsorted(_SETBACKS_M, length_m - APPROACH_M - _SHORTEST_M), 1)]
        centres = (lane.at(lane.length_m - setbacks) + back.at(setbacks)) / 2
        before = (lane.at(lane.length_m - setbacks - APPROACH_M) + back.at(setbacks + APPROACH_M)) / 2
        x, y = centres.real, centres.imag
        spots = shapely.points(x, y)
        level = np.array(
            [lane.is_level(lane.length_m - s, APPROACH_M) and back.is_level(s, APPROACH_M) for s in setbacks]
        )
        roomy = np.minimum.reduce([x - west, east - x, y - south, north - y]) > _ROOM_M
        inside = roomy.copy()
        roomy[taken.query(spots, "dwithin", _ROOM_M)[0]] = False
        for spot, k in lines.query(spots, "dwithin", _ROOM_M + 4.0).T.tolist():
            if k not in lane.streets and k not in back.streets:
                roomy[spot] = False
                level[spot] &= _leaves_ground_free(streets[k].road, x[spot], y[spot])
        if level.any():
            k = int(np.argmax(4 * level + 2 * roomy + inside))
            along = complex(np.exp(1j * np.angle(centres[k] - before[k])))
            fits = bool(roomy[k]) and length_m > APPROACH_M + _SHORTEST_M
            circles[i, j] = Circle(complex(centres[k]), along, float(setbacks[k]), fits)
    return circles


def _leaves_ground_free(road: Road, x: float, y: float) -> bool:
    """Whether near a spot the road is on the ground, or else well over or under it."""
    if not road.points[:, 2].any():
        return True
    s, _ = road.from_world(x, y)
    z = np.abs(road.line(s + np.array([-_ROOM_M, 0.0, _ROOM_M]))[:, 2])
    return bool(z.max() == 0.0 or z.min() > HEADROOM_M)


def _way_back(lanes: Sequence[Lane], i: int, sources: list[int], mouths: Array) -> int | None:
    """The same street's other lane, or else a one-way street that begins beside this one's end."""
    lane = lanes[i]
    if lane.opposite is not None:
        return lane.opposite
    gaps = np.abs(mouths - lane.line[-1])
    for k in map(int, np.argsort(gaps)[: np.count_nonzero(gaps < _WIDEST_M)]):
        back = lanes[sources[k]]
        if back.opposite is None and (back.entry * lane.exit.conjugate()).real < -0.8:
            return sources[k]
    return None
