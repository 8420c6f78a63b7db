"""From a town's streets to the paving that is drawn and driven on."""

import shapely

from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.network import Footprint, Network
from anywheel_renderer.world.maps.town.survey import Survey
from anywheel_renderer.world.paving import marked, strip
from anywheel_renderer.world.site import Site


def pave_streets(job: Job, site: Site, survey: Survey, network: Network) -> Footprint:
    shapes = []
    for street in network.streets:
        road, half = street.road, street.way.width_m / 2
        edges = [road.line(road.stations, side * half) for side in (-1, 1)]
        site.pave(strip(edges, marked(palette.ASPHALT)), Surface.ASPHALT)
        shapes.append(shapely.LineString(road.points[:, :2]).buffer(half, cap_style="flat"))
    return Footprint(shapes, shapes, [])
