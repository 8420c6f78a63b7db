"""The valley: a city, a forest and a mountain on one loop."""

import numpy as np

from anywheel_renderer.world.paving.open_roads import add_verges
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.valley import countryside, land, plan, roadside, town
from anywheel_renderer.world.valley.loop import plan_loop
from anywheel_renderer.world.valley.network import link_valley
from anywheel_renderer.world.world import World


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    loop = plan_loop(random)
    site = Site("valley", Terrain.flat(3072, 8), random, side_m=2400)
    site.network, site.route = link_valley(loop)
    landform = land.shape(site, loop)
    pave(site, site.network, streets=plan.STREETS)
    town.build(site)
    countryside.dress(site, loop, landform)
    add_verges(site, site.network.roads[-1])
    roadside.furnish(site, loop)
    return site.finish(loop.places)
