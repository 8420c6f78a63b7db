"""Fields, woods and farms round a course. Nothing solid stands near the road."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world import palette
from anywheel_renderer.world.farms import add_farmhouses, sow_fields
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.open_roads import add_verges
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.woods import scatter

_RUN_OFF_M = 10.0
_FARM_EVERY_M = 370


def dress(site: Site, road: Road, road_m: Array) -> None:
    """`road_m` is each vertex's distance from the road's centre line."""
    terrain, noise = site.terrain, Noise(site.random)
    x, y = terrain.grid()
    z = terrain.heights
    slope = np.hypot(*np.gradient(z, terrain.cell_m))
    dry = z > site.water_z + 1.3
    woods = smoothstep(-0.05, 0.3, noise(x, y, 190, 2) + 0.4 * smoothstep(15, 60, z))
    woods *= smoothstep(190, 130, z) * smoothstep(0.95, 0.7, slope) * dry * smoothstep(10, 20, road_m)

    site.tint(palette.PASTURE, smoothstep(-0.6, 0.7, noise(x, y, 80, 3)))
    sow_fields(site, (woods < 0.05) & (z < 25) & (road_m > 22) & dry, size_m=(110, 70), stagger_m=30)
    site.tint(palette.HEATH, smoothstep(70, 190, z + 40 * noise(x, y, 120, 2)))
    site.tint(palette.FOREST_FLOOR, woods * 0.9)
    site.tint(palette.ROCK, smoothstep(0.5, 0.72, slope + 0.5 * smoothstep(150, 240, z)))
    site.tint(palette.SNOW, smoothstep(245, 265, z + 30 * noise(x, y, 90, 2)))
    site.tint(palette.SAND, 1.0 * ~dry)
    add_verges(site, road)

    farms_m = range(_FARM_EVERY_M // 2, int(road.length), _FARM_EVERY_M)
    gardens_m = add_farmhouses(site, road, farms_m, setback_m=24.0, garden_m=17)
    room = np.minimum(road_m - road.width(0) / 2 - _RUN_OFF_M, gardens_m)
    stands = smoothstep(-0.3, 0.4, noise(x, y, 130) + smoothstep(20, 80, z))
    mix: dict[str, Array | float] = {
        "pine": 0.4 + 2 * stands,
        "spruce": 0.2 + 2 * stands,
        "oak": 2.4 * (1 - stands) + 0.1,
        "birch": 1.3 - 0.8 * stands,
        "maple": 0.8 * (1 - stands) + 0.05,
    }
    close = road_m < 55
    scatter(site, (woods * 0.8 + 0.03) * close * dry, 10.0, mix, room, (0.8, 1.45))
    scatter(
        site, (woods * 0.5 + 0.012 * (z < 150)) * ~close * dry * (road_m < 420), 17.0, mix, room, (1, 1.6)
    )
    scatter(site, (road_m < 40) * dry * (0.1 + 0.16 * woods), 10.0, {"bush": 1.0}, room + 3, (0.5, 1.1))
