"""Paves a road network, in every kind of world.

An open road follows the land and meets no other from the side, so its cross-section is swept along it.
Streets meet and overlap, so they are first outlined on the map and then filled with triangles.
"""

from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving.design import COUNTRY_ROAD, Footprint, RoadDesign, StreetDesign
from anywheel_renderer.world.paving.open_roads import pave_open_road
from anywheel_renderer.world.site import Site


def pave(
    site: Site, network: RoadNetwork, roads: RoadDesign = COUNTRY_ROAD, streets: StreetDesign | None = None
) -> Footprint:
    """Without a design for streets, every road is an open road."""
    for road in network.roads:
        if not (streets and streets.applies_to(road)):
            pave_open_road(site, network, road, roads)
    if streets is None:
        return Footprint([], [], [])
    from anywheel_renderer.geometry.workers import shape_workers
    from anywheel_renderer.world.paving.streets import pave_streets  # a start from the cache needs no shapely

    with shape_workers() as workers:
        return pave_streets(site, network, streets, workers)
