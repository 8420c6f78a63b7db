"""The stages of an OpenStreetMap file's import, as a town or as its race track."""

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.land import fill_land, open_site
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.raceway import Raceway, find_raceway
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.maps.town.tour import START_M
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.paving.design import StreetDesign
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.world import Note, World

CREDIT = "\u00a9 OpenStreetMap contributors"


def build(job: Job) -> World:
    job.progress("maps.reading", 0.0)
    town = read_town(job)
    raceway = find_raceway(town.raceways)
    if not (raceway or town.ways):
        raise UserError(say("map_error.short_raceway", name=job.path.name))
    if raceway and (job.part == "raceway" or not town.ways or (not job.part and raceway.outweighs(town))):
        world = _build_raceway(job, town, raceway)
    else:
        if raceway:
            job.notes.insert(1, Note("osm.raceway_skipped", {"metres": round(raceway.length_m)}))
        elif town.raceways:
            job.note("osm.raceway_short", count=len(town.raceways))
        world = _build_town(job, town)
    world.credit = CREDIT
    if job.part and raceway and (town.ways or job.part == "raceway"):
        world.places[job.part] = world.places["start"]
    return world


def _build_raceway(job: Job, town: TownMap, raceway: Raceway) -> World:
    from anywheel_renderer.world.maps.track import race_track  # most maps are towns, which need neither
    from anywheel_renderer.world.maps.track.trace import Polyline

    x, y, width = raceway.line.T
    job.progress("maps.planning", 0.2)
    layout = race_track.lay_out_raceway(
        job, Polyline(np.column_stack([x, y, x * np.nan, width / 2, width / 2]), raceway.name)
    )
    if raceway.unused_m >= 1:
        job.note("osm.raceway_unused", metres=round(raceway.unused_m))
    if town.ways:
        job.note("osm.streets_skipped", count=len(town.ways))
    return race_track.build_on(job, layout)


def _build_town(job: Job, town: TownMap) -> World:
    job.progress("maps.planning", 0.2)
    site = open_site(job, town)
    network, tour = plan_network(job, town)
    job.progress("maps.paving", 0.35)
    site.network, site.route = network, tour
    standing = [building.shape for building in town.buildings if building.base_m < 2]
    footprint = pave(site, network, streets=StreetDesign(standing, tour))
    job.progress("maps.building", 0.55)
    fill_land(job, site, town, footprint)
    road_km = sum(road.length for road in network.roads) / 1000
    counts = {"buildings": len(town.buildings), "trees": len(town.trees)}
    job.notes.insert(1, Note("maps.used", {"km": f"{road_km:.1f}", **counts}))
    job.progress("maps.finishing", 0.85)
    world = site.finish({"start": tour.wrap(START_M)})
    world.timed = False
    return world
