"""The valley: a city, a forest and a mountain on one loop."""

import numpy as np

from anywheel_renderer.world.paving import add_verges, pave_road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.valley import countryside, land, roadside, streets, town
from anywheel_renderer.world.valley.route import plan_route
from anywheel_renderer.world.world import World


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    route = plan_route(random)
    site = Site("valley", Terrain.flat(3072, 8), random, side_m=2400)
    site.roads.append(route.loop)
    survey = land.shape(site, route)
    pave_road(site, route.loop, *route.country)
    town.build(site, streets.lay(site))
    countryside.dress(site, route, survey)
    add_verges(site, route.loop, *route.country)
    roadside.furnish(site, route)
    return site.finish(route.places)
