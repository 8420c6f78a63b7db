"""A town's trees: those on the map, and likely ones in its parks, woods and gardens."""

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, numbered, raised, smoothstep, unit
from anywheel_renderer.world.maps.town.covers import CoverShapes
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.site import Site

_M2_EACH = {"wood": 130.0, "park": 170.0, "scrub": 300.0, "grass": 400.0}
_BUSH_M2_EACH = {"scrub": 60.0, "park": 500.0, "grass": 130.0}
_MOST_OF_A_KIND = 30_000
_IN_SIGHT_M = 110.0
_TOWN_MIX = {"oak": 0.6, "birch": 0.25, "maple": 0.15}
_WOOD_MIX = {"oak": 0.4, "birch": 0.15, "pine": 0.3, "spruce": 0.15}
_SMALLEST = 0.5
_ROOM_M = 8.0  # enough for any crown
_APART_M = 5.0


class _Room:
    """How wide a crown may be at a spot."""

    def __init__(self, site: Site, kept_clear: list[Geometry], taken: list[Geometry]) -> None:
        streets = site.network.roads
        self._lines = shapely.STRtree([shapely.LineString(road.points[:, :2]) for road in streets])
        self._halves_m = np.array([road.widths.max() / 2 for road in streets])
        self._clear, self._taken = shapely.STRtree(kept_clear), shapely.STRtree(taken)

    def radius_m(self, spots: Array) -> Array:
        """A crown may hang over a pavement and touch a wall, but stays off the road. 0 is no room."""
        points = shapely.points(spots)
        radius = np.full(len(spots), _ROOM_M)
        spot, line, gaps = _gaps(self._lines, points, _ROOM_M + self._halves_m.max(initial=0))
        np.minimum.at(radius, spot, gaps - self._halves_m[line])
        for index in (self._clear, self._taken):
            spot, _, gaps = _gaps(index, points, _ROOM_M)
            np.minimum.at(radius, spot, np.where(gaps < 0.5, 0, gaps + 1.2))
        return radius

    def by_a_street(self, shapes: Array) -> Array:
        boxes = shapely.box(*(shapely.bounds(shapes) + np.array([-1, -1, 1, 1]) * _IN_SIGHT_M).T)
        return np.isin(np.arange(len(shapes)), self._lines.query(boxes)[0])

    def off_the_road(self, spots: Array) -> Array:
        """Widths are often guesses, so a mapped tree that is in the way steps back, by up to 3 m."""
        spots = spots.copy()
        for _ in range(3 if len(self._halves_m) else 0):
            tight = np.flatnonzero(self.radius_m(spots) < 1.7)
            points = shapely.points(spots[tight])
            lines = shapely.shortest_line(self._lines.geometries[self._lines.nearest(points)], points)
            ends = shapely.get_coordinates(lines).reshape(-1, 2, 2)
            spots[tight] += unit(ends[:, 1] - ends[:, 0])
        return spots


def _gaps(index: shapely.STRtree, points: Array, reach_m: float) -> tuple[Array, Array, Array]:
    """For each point and shape that are near each other: their indices, and the distance between them."""
    x, y = shapely.get_coordinates(points).T
    spot, shape = index.query(shapely.box(x - reach_m, y - reach_m, x + reach_m, y + reach_m))
    return spot, shape, shapely.distance(points[spot], index.geometries[shape])


def plant_town(
    site: Site, town: TownMap, pieces: CoverShapes, kept_clear: list[Geometry], buildings: list[Geometry]
) -> None:
    room = _Room(site, kept_clear, [*buildings, *pieces["water"]])
    mapped = room.off_the_road(np.reshape(town.trees, (-1, 2)).astype(float))
    # Of a crowd of mapped trees, such as a hedge, one to a square is enough.
    mapped = mapped[np.sort(np.unique(np.floor(mapped / _APART_M), axis=0, return_index=True)[1])]
    _plant(site, room, mapped, _TOWN_MIX)
    known, noise = shapely.STRtree(shapely.points(mapped)), Noise(site.random)
    for cover, each_m2 in _M2_EACH.items():
        spots = _spots_in(site, room, pieces[cover], each_m2)
        if cover != "wood":  # in groves, with lawns between
            spots = spots[
                site.random.random(len(spots)) < smoothstep(-0.4, 0.5, noise(spots[:, 0], spots[:, 1], 70))
            ]
        spots = np.delete(spots, known.query(shapely.points(spots), "dwithin", 2 * _APART_M)[0], axis=0)
        _plant(site, room, spots, _WOOD_MIX if cover == "wood" else _TOWN_MIX)
    # The apron round the map is wooded, so that streets do not end at an empty lawn.
    mapped_land = shapely.box(*town.bounds)
    apron = pieces["grass"][~shapely.within(pieces["grass"], mapped_land)]
    spots = _spots_in(site, room, apron, 2 * _M2_EACH["wood"])
    beyond = ~shapely.contains_xy(mapped_land, *spots.T) & (noise(spots[:, 0], spots[:, 1], 160) > -0.1)
    _plant(site, room, spots[beyond], _WOOD_MIX)
    for cover, each_m2 in _BUSH_M2_EACH.items():
        spots = _spots_in(site, room, pieces[cover][room.by_a_street(pieces[cover])], each_m2)
        radius = room.radius_m(spots)
        wanted = radius < (_ROOM_M if cover == "grass" else np.inf)  # gardens have them along their edges
        site.plant("bush", raised(spots[wanted & (radius > 3.2)], 0.0), (0.6, 1.0))


def _spots_in(site: Site, room: _Room, polygons: Array, each_m2: float) -> Array:
    """From a shaken grid. It is wider far from the streets, and wherever there would be too many."""
    polygons = polygons[shapely.area(polygons) > 12]
    shares_m2 = np.where(room.by_a_street(polygons), each_m2, each_m2 * 3)
    shares_m2 *= max((shapely.area(polygons) / shares_m2).sum() / _MOST_OF_A_KIND, 1.0)
    steps = np.sqrt(shares_m2)
    west, south, east, north = shapely.bounds(polygons).T // steps
    columns, rows = (east - west + 1).astype(int), (north - south + 1).astype(int)
    owner, cell = numbered(columns * rows)
    row, column = np.divmod(cell, columns[owner])
    cells = np.column_stack([west[owner] + column, south[owner] + row])
    spots = (cells + site.random.uniform(0.12, 0.88, cells.shape)) * steps[owner, None]
    shapely.prepare(polygons)
    inside: Array = spots[shapely.contains_xy(polygons[owner], *spots.T)]
    return inside


def _crown_m(name: str) -> float:
    return float(np.linalg.norm(species()[name].meshes[0].positions[..., :2], axis=-1).max())


def _plant(site: Site, room: _Room, spots: Array, mix: dict[str, float]) -> None:
    """Each as large as its room allows. Where that is little, it is a birch."""
    radius = room.radius_m(spots)
    names = site.random.choice(list(mix), len(spots), p=list(mix.values()))
    names[radius < 2.8] = "birch"
    for name in mix:
        sizes = np.minimum(site.random.uniform(0.85, 1.3, len(spots)), radius / _crown_m(name))
        chosen = (names == name) & (sizes >= _SMALLEST)
        site.plant(name, raised(spots[chosen], 0.0), (sizes[chosen], sizes[chosen]))
