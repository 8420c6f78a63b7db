"""The stages of a town's import."""

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.land import fill_land, open_site
from anywheel_renderer.world.maps.town.paving import pave_streets
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_survey
from anywheel_renderer.world.world import Note, World

CREDIT = "\u00a9 OpenStreetMap contributors"


def build(job: Job) -> World:
    job.progress("maps.reading", 0.0)
    survey = read_survey(job)
    job.progress("maps.planning", 0.2)
    network = plan_network(job, survey)
    job.progress("maps.paving", 0.35)
    site = open_site(job, survey)
    site.roads += [network.tour, *(street.road for street in network.streets)]
    footprint = pave_streets(site, survey, network)
    job.progress("maps.building", 0.55)
    fill_land(job, site, survey, footprint)
    road_km = sum(street.road.length for street in network.streets) / 1000
    counts = {"buildings": len(survey.buildings), "trees": len(survey.trees)}
    job.notes.insert(1, Note("maps.used", {"km": f"{road_km:.1f}", **counts}))
    job.progress("maps.finishing", 0.85)
    world = site.finish(network.places)
    world.credit, world.timed = CREDIT, False
    return world
