"""The stages of an OpenDRIVE file's import."""

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.opendrive.description import OpenDrive
from anywheel_renderer.world.maps.opendrive.footpaths import trace_footpaths
from anywheel_renderer.world.maps.opendrive.junctions import link_file
from anywheel_renderer.world.maps.opendrive.paving import pave_file
from anywheel_renderer.world.maps.opendrive.reading import read_opendrive
from anywheel_renderer.world.maps.opendrive.scenery import Scenery
from anywheel_renderer.world.maps.opendrive.stretches import Stretch, measure_out, move_to_origin
from anywheel_renderer.world.maps.opendrive.surroundings import Paved
from anywheel_renderer.world.maps.opendrive.tour import plan_tour
from anywheel_renderer.world.maps.track.land import land_round, plant, ruggedness
from anywheel_renderer.world.maps.unpacking import explained
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.searching import point_towards
from anywheel_renderer.world.world import World

_START_M = 35.0
_FLAT_M = 4.0
_MOST_NAMED = 12


def plan(file: OpenDrive) -> tuple[RoadNetwork, list[Stretch]]:
    """From here on, the file's roads lie about the network's origin."""
    origin = move_to_origin(file) if file.roads else (0.0, 0.0)
    stretches = measure_out(file)
    if not any(stretch.strands and not stretch.is_passage for stretch in stretches):
        raise UserError(say("opendrive.no_lanes"))
    network = link_file(file, stretches)
    network.origin, network.footpaths = origin, trace_footpaths(stretches)
    return network, stretches


def build(job: Job) -> World:
    if job.centre or job.radius_m or job.left_hand:
        raise UserError(say("opendrive.no_options"))
    job.progress("maps.reading", 0.0)
    file = read_opendrive(job.path)
    job.progress("maps.planning", 0.1)
    with explained(job.path):
        network, stretches = plan(file)
    route = plan_tour(network)
    point_towards(network, route)
    _summarise(job, file, network)

    job.progress("maps.paving", 0.3)
    paved = Paved(stretches, network)
    land = land_round(
        job, paved.points, paved.aloft(paved.points), np.zeros((0, 3)), ruggedness(network.roads), _FLAT_M
    )
    site = land.site
    site.network, site.route = network, route
    pave_file(site, stretches, paved)
    job.progress("maps.building", 0.55)
    scenery = Scenery(site, paved)
    scenery.add(stretches)
    plant(land, scenery.room_m(land.road_m))

    job.progress("maps.finishing", 0.75)
    world = site.finish({"start": min(_START_M, network.roads[network.lanes[route.path[0]].road].length / 2)})
    world.timed = False
    return world


def _summarise(job: Job, file: OpenDrive, network: RoadNetwork) -> None:
    km = sum(road.length for road in network.roads) / 1000
    junctions = len({road.junction for road in file.roads.values()} - {""})
    job.note("opendrive.used", km=f"{km:.1f}", junctions=junctions, signals=len(network.signals))
    if network.roads[0].left_hand:
        job.note("opendrive.left_hand")
    if ends := sum(any(way.circle for way in junction.connections) for junction in network.junctions):
        job.note("opendrive.circles", count=ends)
    if skipped := (+file.skipped).most_common():
        named = [f"{name} ({count})" for name, count in skipped[:_MOST_NAMED]]
        job.note("opendrive.skipped", names=", ".join(named + ["\u2026"] * (len(skipped) > _MOST_NAMED)))
