"""Where a car can turn round: at dead ends, and between the ends of a dual carriageway."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.links import TownLink
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.network.parts import TurningCircle
from anywheel_renderer.world.paving.design import HEADROOM_M
from anywheel_renderer.world.road import Road

_PAVED_M = 8.5
_DRIVEN_M = 6.6
_APPROACH_M = 13.0  # a car leaves its lane this far before the circle's centre
_ROOM_M = _PAVED_M + 1.5
_SETBACKS_M = np.arange(0.0, 61.0, 4.0)
_SHORTEST_M = 8.0  # of lane that is left before the approach
_WIDEST_M = 30.0  # between the two halves of a dual carriageway


@dataclass(frozen=True)
class CircleSite:
    circle: TurningCircle
    roomy: bool
    """If not, it takes its room from buildings or water."""


def find_circles(
    town: TownMap, roads: Sequence[Road], links: Sequence[TownLink]
) -> dict[tuple[int, int], CircleSite]:
    """By the link that leads in and the link that leads out."""
    solid = [outline.shape for outline in town.buildings]
    taken = shapely.STRtree(solid + [patch.shape for patch in town.patches if patch.cover == "water"])
    lines = shapely.STRtree([shapely.LineString(road.points[:, :2]) for road in roads])
    sources = [j for j, link in enumerate(links) if link.from_dead_end]
    mouths = np.array([links[j].line[0] for j in sources])
    west, south, east, north = town.bounds
    circles: dict[tuple[int, int], CircleSite] = {}
    for i, link in enumerate(links):
        j = _way_back(links, i, sources, mouths) if link.to_dead_end else None
        if j is None:
            continue
        back = links[j]
        length_m = min(link.length_m, back.length_m) / (2 if link.from_dead_end else 1)
        setbacks = _SETBACKS_M[: max(np.searchsorted(_SETBACKS_M, length_m - _APPROACH_M - _SHORTEST_M), 1)]
        centres = (link.at(link.length_m - setbacks) + back.at(setbacks)) / 2
        before = (link.at(link.length_m - setbacks - _APPROACH_M) + back.at(setbacks + _APPROACH_M)) / 2
        x, y = centres.real, centres.imag
        spots = shapely.points(x, y)
        level = np.array(
            [
                link.is_level(link.length_m - s, _APPROACH_M) and back.is_level(s, _APPROACH_M)
                for s in setbacks
            ]
        )
        roomy = np.minimum.reduce([x - west, east - x, y - south, north - y]) > _ROOM_M
        inside = roomy.copy()
        roomy[taken.query(spots, "dwithin", _ROOM_M)[0]] = False
        for spot, k in lines.query(spots, "dwithin", _ROOM_M + 4.0).T.tolist():
            if k not in link.roads and k not in back.roads:
                roomy[spot] = False
                level[spot] &= _leaves_ground_free(roads[k], x[spot], y[spot])
        if level.any():
            k = int(np.argmax(4 * level + 2 * roomy + inside))
            centre, yaw = (float(x[k]), float(y[k]), 0.0), float(np.angle(centres[k] - before[k]))
            circle = TurningCircle(centre, _PAVED_M, _DRIVEN_M, yaw, float(setbacks[k]) + _APPROACH_M)
            fits = bool(roomy[k]) and length_m > _APPROACH_M + _SHORTEST_M
            circles[i, j] = CircleSite(circle, fits)
    return circles


def _leaves_ground_free(road: Road, x: float, y: float) -> bool:
    """Whether near a spot the road is on the ground, or else well over or under it."""
    if not road.points[:, 2].any():
        return True
    s, _ = road.from_world(x, y)
    z = np.abs(road.line(s + np.array([-_ROOM_M, 0.0, _ROOM_M]))[:, 2])
    return bool(z.max() == 0.0 or z.min() > HEADROOM_M)


def _way_back(links: Sequence[TownLink], i: int, sources: list[int], mouths: Array) -> int | None:
    """The same street's other link, or else a one-way street that begins beside this one's end."""
    link = links[i]
    if link.opposite is not None:
        return link.opposite
    gaps = np.abs(mouths - link.line[-1])
    for k in map(int, np.argsort(gaps)[: np.count_nonzero(gaps < _WIDEST_M)]):
        back = links[sources[k]]
        if back.opposite is None and (back.entry * link.exit.conjugate()).real < -0.8:
            return sources[k]
    return None
