"""Reads an OpenStreetMap file into a `TownMap`."""

from collections import Counter

import numpy as np

from anywheel_protocol.errors import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.projection import Projection
from anywheel_renderer.world.maps.town.osm import extent, limits
from anywheel_renderer.world.maps.town.osm.area_tags import is_building
from anywheel_renderer.world.maps.town.osm.density import StreetDensity
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements
from anywheel_renderer.world.maps.town.osm.extent import Box
from anywheel_renderer.world.maps.town.osm.file import OsmFile
from anywheel_renderer.world.maps.town.osm.projected import ProjectedMap
from anywheel_renderer.world.maps.town.osm.road_tags import is_road
from anywheel_renderer.world.maps.town.osm.roads import read_raceways, read_roads, skipped_kinds
from anywheel_renderer.world.maps.town.osm.scenery import read_scenery
from anywheel_renderer.world.maps.town.town_map import TownMap

_OUTSKIRTS_M = 300.0
_TRUSTED_SHARE = 0.1
"""A file's own bounds are believed if they hold this much of its roads and buildings."""


def read_town(job: Job) -> TownMap:
    """With a centre, that is the origin of the map's metres."""
    radius_m = _checked_radius_m(job)
    source = OsmFile(job.path)
    elements, centre = limits.load(job, source, radius_m)
    busiest = _busiest_spot(source, elements, centre)
    centre = centre or job.centre
    osm = ProjectedMap(elements, Projection(*(centre or busiest)))
    bounds = _bounds(osm, find_town=centre is None)
    if centre is None and job.radius_m is None and limits.is_too_wide(bounds):
        centre = StreetDensity.of(elements).densest(radius_m) or busiest
        osm = ProjectedMap(elements, Projection(*centre))
        bounds = _bounds(osm, find_town=False)
    if centre is None:
        middle = np.add(bounds[:2], bounds[2:]) / 2
        osm.move_origin(middle)
        bounds = extent.around(np.reshape(bounds, (2, 2)) - middle)
    if cropping := centre is not None or job.radius_m is not None:
        bounds = extent.overlap(bounds, (-radius_m, -radius_m, radius_m, radius_m))

    counts: Counter[str] = Counter()
    ways, raceways = read_roads(osm, bounds, counts), read_raceways(osm, bounds if cropping else None)
    if not (ways or raceways) and cropping:
        raise UserError(
            say(
                "map_error.no_roads_within",
                name=source.name,
                radius=radius_m,
                option=limits.crop_option(busiest),
            )
        )
    if not (ways or raceways):
        raise _no_roads(source, elements)
    crossings = elements.crossings & {node for way in ways for node in way.nodes}
    town = TownMap(bounds, ways, np.empty((0, 2)), crossings, raceways=raceways)
    town.signals, town.restrictions = elements.signals, list(dict.fromkeys(elements.restrictions))
    read_scenery(osm, town, counts)

    size = {"width": round(bounds[2] - bounds[0]), "height": round(bounds[3] - bounds[1])}
    if centre and job.centre is None:
        job.note("osm.densest", **size, option=limits.crop_option(centre, radius_m))
    else:
        job.note("osm.cropped" if cropping else "osm.size", **size)
    for topic in ("broken", "indoors", "closed", "driveways", "underground"):
        if counts[topic]:
            job.note(f"osm.{topic}", count=counts[topic])
    highways = [way for way in elements.ways.values() if "highway" in way[1]]
    inside = osm.inside(bounds)
    if kinds := skipped_kinds(way for way in highways if not inside.isdisjoint(way[0])):
        job.note("osm.kinds", kinds=kinds)
    return town


def _checked_radius_m(job: Job) -> float:
    if job.centre and not (abs(job.centre[0]) < 90 and abs(job.centre[1]) <= 180):
        raise UserError(say("map_error.centre"))
    radius_m = limits.DEFAULT_RADIUS_M if job.radius_m is None else job.radius_m
    if not limits.MIN_RADIUS_M <= radius_m <= limits.MAX_RADIUS_M:
        raise UserError(say("map_error.radius", least=limits.MIN_RADIUS_M, most=limits.MAX_RADIUS_M))
    return radius_m


def _no_roads(source: OsmFile, elements: Elements) -> UserError:
    kinds = skipped_kinds(elements.ways.values())
    only = say("map_error.only", kinds=kinds) if kinds else ""
    return UserError(say("map_error.no_roads", name=source.name, only=only))


def _busiest_spot(source: OsmFile, elements: Elements, centre: Degrees | None) -> Degrees:
    """A point on a road, where the roads are thickest. `centre` is given if only a part was loaded."""
    nodes = [node for _, (nodes, tags) in sorted(elements.ways.items()) if is_road(tags) for node in nodes]
    if known := [elements.nodes[node] for node in nodes if node in elements.nodes]:
        return extent.busiest(np.array(known))
    if nodes:
        raise UserError(say("map_error.no_points", name=source.name))
    if centre:
        raise UserError(
            say("map_error.no_roads_near", name=source.name, latitude=centre[0], longitude=centre[1])
        )
    raise _no_roads(source, elements)


def _bounds(osm: ProjectedMap, find_town: bool) -> Box:
    ways = osm.elements.ways.values()
    lines = [osm.points(nodes) for nodes, tags in ways if is_road(tags) or is_building(tags)]
    lines = [line for line in lines if len(line)]
    points = np.concatenate(lines)
    if len(osm.corners):
        stated = extent.around(osm.corners, extent.MARGIN_M)
        if extent.within(points, stated).mean() >= _TRUSTED_SHARE:
            # A regional extract's box can be mostly sea.
            built_up = extent.find_town(lines) if find_town else extent.around(points)
            return extent.overlap(stated, extent.around(np.reshape(built_up, (2, 2)), _OUTSKIRTS_M))
    return extent.find_town(lines) if find_town else extent.around(points, extent.MARGIN_M)
