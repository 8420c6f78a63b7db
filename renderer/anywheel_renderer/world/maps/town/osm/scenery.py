"""All of a map but its roads: buildings, water, greenery and paths."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import shapely
from shapely import Geometry, Polygon, STRtree

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.osm import area_tags, road_tags, shapes, shores, values
from anywheel_renderer.world.maps.town.osm.elements import Tags
from anywheel_renderer.world.maps.town.osm.extent import within
from anywheel_renderer.world.maps.town.osm.projected import ProjectedMap
from anywheel_renderer.world.maps.town.town_map import Patch, TownMap

_TREE_SPACING_M = 8.0
_WIDE = ("water", "wood", "scrub", "field", "park")
"""These can wrap round a town, so a straight line across the cut could cover it."""


def read_scenery(osm: ProjectedMap, town: TownMap, counts: Counter[str]) -> None:
    """Fills in a town that has its roads. Adds what is skipped to `counts`."""
    frame = shapely.box(*town.bounds)
    shapely.prepare(frame)
    cut, schools = [], []
    for tags, shape, chains in _areas(osm):
        if not area_tags.is_building(tags):
            cover = area_tags.cover(tags)
            if area_tags.is_school(tags):
                schools.append((shape, values.name(tags.get("name", ""))))
            if cover and chains:
                cut.append((chains, shape, cover))
            elif cover:
                town.patches += [Patch(part, cover) for part in shapes.cropped(shape, frame)]
        elif parts := shapes.cropped(shape, frame):
            if area_tags.is_underground(tags):
                counts["underground"] += 1
            else:
                town.buildings += [area_tags.outline(tags, part) for part in parts]

    _name_schools(schools, town)
    coast, rivers, trees = _read_lines(osm, town, frame)
    dry = _dry_land(town)
    found: list[tuple[Geometry, area_tags.Cover]] = [(sea, "water") for sea in shores.sea(coast, frame, dry)]
    for chains, rings, cover in cut:
        # A whole ring is an island if it is in that area, and more of the area if it is not.
        found.append((shores.cut_area(chains, frame, dry).symmetric_difference(rings), cover))
    town.patches += [Patch(part, cover) for shape, cover in found for part in shapes.cropped(shape, frame)]
    _add_rivers(rivers, town, frame)
    points = np.concatenate([osm.points(sorted(osm.elements.trees)), *trees])
    town.trees = points[within(points, town.bounds)]


def _areas(osm: ProjectedMap) -> Iterator[tuple[Tags, Geometry, list[Array]]]:
    """Each area's tags and shape, and the parts of a wide one's edge that do not close."""
    ways = osm.elements.ways
    outlined = set()
    for _, (members, tags) in sorted(osm.elements.relations.items()):
        present = [(way, role) for way, role in dict(members).items() if way in ways]
        outers = [way for way, role in present if role != "inner"]
        if tags.keys() == {"type"} and len(outers) == 1:
            tags = ways[outers[0]][1]  # The old style, with the tags on the outer way.
        if not (meaning := _meaning(tags)):
            continue
        outlined |= {way for way, _ in present if _meaning(ways[way][1]) == meaning and way in outers}
        outer, chains = shapes.join([line for way in outers for line in osm.lines(ways[way][0])])
        inner = [line for way, role in present if role == "inner" for line in osm.lines(ways[way][0])]
        holes, cut_holes = shapes.join(inner)
        if meaning in _WIDE and chains:
            yield tags, shapes.nested(list(map(shapes.enclosed, outer + holes)), []), chains + cut_holes
        else:
            # Where the export has cut a ring, a straight line closes it.
            outer, holes = outer + chains, holes + cut_holes
            yield tags, shapes.nested(*(list(map(shapes.enclosed, rings)) for rings in (outer, holes))), []
    for way, (nodes, tags) in sorted(ways.items()):
        if len(nodes) > 3 and nodes[0] == nodes[-1] and way not in outlined and _meaning(tags):
            yield tags, shapes.enclosed(osm.points(nodes)), []


def _meaning(tags: Tags) -> str | None:
    return (
        "building"
        if area_tags.is_building(tags)
        else area_tags.cover(tags) or ("school" if area_tags.is_school(tags) else None)
    )


def _name_schools(schools: list[tuple[Geometry, str]], town: TownMap) -> None:
    """A school's name is usually on its grounds, and not on its buildings."""
    middles = STRtree([building.shape.representative_point() for building in town.buildings])
    for grounds, name in schools:
        for index in middles.query(grounds, predicate="contains").tolist():
            building = town.buildings[index]
            if building.kind in ("yes", "school"):
                building.kind, building.name = "school", building.name or name


def _read_lines(
    osm: ProjectedMap, town: TownMap, frame: Polygon
) -> tuple[list[Array], list[Geometry], list[Array]]:
    """Adds the paths, and returns the coast, the rivers and the rows of trees."""
    coast, rivers, trees = [], [], []
    for _, (nodes, tags) in sorted(osm.elements.ways.items()):
        if tags.get("natural") == "coastline":
            coast += osm.lines(nodes)
        elif width_m := area_tags.river_width_m(tags):
            rivers += [
                shapely.linestrings(line).buffer(width_m / 2, quad_segs=2) for line in osm.lines(nodes)
            ]
        elif tags.get("natural") == "tree_row":
            trees += [_row(part) for line in osm.lines(nodes) for part in shapes.cropped_lines(line, frame)]
        elif "highway" in tags and road_tags.is_path(tags):
            town.paths += [part for line in osm.lines(nodes) for part in shapes.cropped_lines(line, frame)]
    return coast, rivers, trees


def _row(points: Array) -> Array:
    line = shapely.linestrings(points)
    stations_m = np.linspace(0, line.length, round(line.length / _TREE_SPACING_M) + 1)
    trees: Array = shapely.get_coordinates(shapely.line_interpolate_point(line, stations_m))
    return trees


def _dry_land(town: TownMap) -> STRtree:
    roads = [way.points for way in town.ways if way.structure == "ground"]
    buildings = shapely.get_coordinates(shapely.centroid([building.shape for building in town.buildings]))
    return STRtree(shapely.points(np.concatenate([*roads, buildings])))


def _add_rivers(rivers: list[Geometry], town: TownMap, frame: Polygon) -> None:
    """A river's line adds water only where its banks are not mapped."""
    banks = STRtree([patch.shape for patch in town.patches if patch.cover == "water"])
    for river in rivers:
        mapped = shapely.union_all(banks.geometries[banks.query(river, predicate="intersects")])
        for part in shapes.cropped(river.difference(mapped), frame):
            # What is left beside a narrow bank is a sliver along it.
            if part.exterior.intersection(mapped.buffer(0.1)).length < 0.35 * part.exterior.length:
                town.patches.append(Patch(part, "water"))
