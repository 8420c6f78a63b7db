"""The ground between the streets, cut so that each spot has exactly one cover."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, raised
from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import (
    ShapeIndex,
    areas_m2,
    merged,
    polygons_in,
    shared,
    triangles_of,
    without,
)
from anywheel_renderer.world import palette
from anywheel_renderer.world.baking import CHART_LAND, CHART_PARK, CHART_WATER, CHART_YARD
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.town import outskirts
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.paving.paint import Marking, marked
from anywheel_renderer.world.site import Site


@dataclass(frozen=True)
class Cover:
    colour: str
    surface: Surface
    ink: str | None = None
    """On the chart."""
    marking: Marking = Marking.NONE


COVERS = {
    "grass": Cover(palette.MEADOW, Surface.GRASS),
    "park": Cover("#7fae4e", Surface.GRASS, CHART_PARK),
    "wood": Cover(palette.FOREST_FLOOR, Surface.GRASS, CHART_PARK),
    "scrub": Cover(palette.HEATH, Surface.GRASS),
    "field": Cover("#b9bd62", Surface.GRASS),
    "pitch": Cover("#5da04c", Surface.GRASS, CHART_PARK),
    "line": Cover(palette.WHITE, Surface.GRASS),
    "sand": Cover(palette.SAND, Surface.GRAVEL),
    "path": Cover("#cdbf9f", Surface.GRAVEL),
    "rail": Cover("#948a7d", Surface.GRAVEL, CHART_YARD),
    "parking": Cover("#74767c", Surface.ASPHALT, CHART_YARD),
    "square": Cover("#c9bca6", Surface.PAVEMENT, CHART_YARD, Marking.SLABS),
    "yard": Cover("#b0aba1", Surface.PAVEMENT, CHART_YARD),
}
_CROSSED_BY_PATHS = ("grass", "park", "wood", "scrub", "field")
_PATH_M = 2.2
_SMALL_M2 = 60.0  # a smaller triangle is a pixel or two at the distance at which verges are dropped
_QUAY = "#a39d92"
_BANK = "#7d8a4c"

CoverShapes = dict[str, Array]
"""The polygons of each cover, and of "water"."""
Piece = tuple[str, Geometry]
"""A cover, and a part of the ground that has it."""


def divide_ground(
    site: Site, town: TownMap, streets: list[Geometry], yards: list[Geometry], workers: Executor
) -> Iterator[list[Piece]]:
    """Tile by tile. Water comes first, then smaller patches before larger ones, then yards, then grass."""
    patches = sorted(town.patches, key=lambda patch: (patch.cover != "water", patch.shape.area))
    claims = [("yard", pier) for pier in _in_water(town)] + [("water", outskirts.water_beyond(town))]
    for patch in patches:
        if patch.cover == "pitch":
            claims.append(("line", _pitch_lines(patch.shape)))
        claims.append((patch.cover, patch.shape if patch.cover == "water" else patch.shape.simplify(0.3)))
    lines = shapely.simplify([shapely.LineString(path) for path in town.paths if len(path) > 1], 0.5)
    paths = shapely.buffer(lines, _PATH_M / 2, cap_style="square", join_style="mitre", mitre_limit=1.5)
    claimed = shapely.STRtree([shape for _, shape in claims])
    street_index, yard_index, path_index = ShapeIndex(streets), ShapeIndex(yards), shapely.STRtree(paths)

    def divide(tile: Geometry) -> list[Piece]:
        free = without(tile, street_index.near(tile)).simplify(1e-4)
        taken: list[Piece] = []
        for index in np.sort(claimed.query(free, "intersects")).tolist():
            cover, shape = claims[index]
            taken.append((cover, shared(free, shape)))
            free = without(free, shape)
        yard = yard_index.near(tile).simplify(1.0)
        taken += [("yard", shared(free, yard)), ("grass", without(free, yard))]
        green = [shape for cover, shape in taken if cover in _CROSSED_BY_PATHS]
        trodden = merged(paths[np.unique(path_index.query(green, "intersects")[1])])
        pieces: list[Piece] = []
        for cover, shape in taken:
            if cover in _CROSSED_BY_PATHS and shape.intersects(trodden):
                pieces += [("path", shared(shape, trodden)), (cover, without(shape, trodden))]
            else:
                pieces.append((cover, shape))
        return pieces

    return workers.map(divide, _tiles(site, town))


def by_cover(tiles: Iterable[list[Piece]]) -> CoverShapes:
    pieces: dict[str, list[Geometry]] = defaultdict(list)
    for tile in tiles:
        for cover, shape in tile:
            pieces[cover].append(shape)
    return {cover: polygons_in(np.array(pieces[cover], object)) for cover in (*COVERS, "water")}


def _in_water(town: TownMap) -> list[Geometry]:
    """The buildings that would have nothing to stand on."""
    standing = shapely.STRtree([outline.shape for outline in town.buildings if not outline.base_m])
    waters = np.array([patch.shape for patch in town.patches if patch.cover == "water"], object)
    return list(standing.geometries[np.unique(standing.query(waters, "intersects")[1])])


def _tiles(site: Site, town: TownMap) -> Array:
    west, south, east, north = outskirts.apron(site.terrain, town.bounds)
    step = outskirts.tile_m(site.terrain)
    x, y = np.meshgrid(np.arange(west, east, step), np.arange(south, north, step))
    tiles: Array = shapely.box(x, y, x + step, y + step).ravel()
    return tiles


def _pitch_lines(pitch: Geometry) -> Geometry:
    """Touchlines and a halfway line, on a pitch that is a rectangle."""
    frame = shapely.oriented_envelope(pitch)
    if pitch.area < max(0.9 * frame.area, 150) or (court := frame.buffer(-1.2)).is_empty:
        return shapely.Polygon()
    sides = Edges.of([shapely.oriented_envelope(court)])
    halfway = shapely.LineString(sides.at(0.5)[int(sides.lengths_m[1] > sides.lengths_m[0]) :: 2])
    return shared((court.boundary | halfway).buffer(0.1, cap_style="flat", join_style="mitre"), pitch)


def lay_ground(site: Site, town: TownMap, pieces: CoverShapes, workers: Executor) -> None:
    filled = dict(zip(pieces, workers.map(triangles_of, pieces.values()), strict=True))
    level = shapely.box(*outskirts.apron(site.terrain, town.bounds))
    inked = [(CHART_LAND, triangles_of(level))]
    for name, cover in COVERS.items():
        triangles = raised(filled[name], 0.0)
        mesh = Mesh.of(triangles, marked(cover.colour, cover.marking), triangles)
        small = areas_m2(triangles) < _SMALL_M2
        site.pave(mesh.only(small), cover.surface, "verges")
        site.pave(mesh.only(~small), cover.surface)
        if cover.ink:
            inked.append((cover.ink, triangles))
    water = filled["water"]
    site.add("water", Mesh.of(raised(water, outskirts.WATER_Z), palette.WATER))
    site.chart_areas[:0] = [*inked, (CHART_WATER, water)]  # under the buildings
    _add_shores(site, level, pieces)
    _add_rim(site, level, pieces)


def _add_shores(site: Site, level: Geometry, pieces: CoverShapes) -> None:
    """Banks where the land is green, and quay walls elsewhere."""
    edges = Edges.of(pieces["water"])
    beyond = edges.at(0.5, 0.05)
    dry = shapely.contains_xy(level, *beyond.T)
    dry[shapely.STRtree(pieces["water"]).query(shapely.points(beyond), "intersects")[0]] = False
    edges = edges.only(dry)
    green = shapely.STRtree(np.concatenate([pieces[cover] for cover in _CROSSED_BY_PATHS]))
    soft = np.unique(green.query(shapely.points(edges.at(0.5, 0.3)), "within")[0])
    bed_z = outskirts.WATER_Z - 0.3
    colours = np.where(np.isin(np.arange(len(edges)), soft)[:, None], marked(_BANK), marked(_QUAY))
    # Every bank has a wall behind it, which closes the gaps at its ends.
    site.add("solids", Mesh.quads(edges.band((0, 0.0), (0, bed_z)), colours[:, None]))
    banks = edges.only(soft)  # in a bay, or where a tile ends, they overlap instead of meeting in a mitre
    banks = replace(banks, mitres=np.where(banks.turns[..., None] > 0, banks.outward[:, None], banks.mitres))
    site.add("verges", Mesh.quads(banks.band((0, 0.0), (-1.0, bed_z)), marked(_BANK)))


def _add_rim(site: Site, level: Geometry, pieces: CoverShapes) -> None:
    """Where the apron's grass ends, a bank down to the terrain, which is a little lower or under the sea."""
    edges = Edges.of(pieces["grass"])
    edges = edges.only(~shapely.intersects_xy(level, *edges.at(0.5, 0.01).T))
    bank = edges.band((4.0, outskirts.WATER_Z - 0.3), (0, 0.0))
    site.add("paving", Mesh.quads(bank, marked(palette.MEADOW)))
