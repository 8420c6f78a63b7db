"""The valley's colours, woods, fields and farms."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world import palette
from anywheel_renderer.world.earthworks import nearness
from anywheel_renderer.world.farms import add_farmhouses, sow_fields
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.valley import plan
from anywheel_renderer.world.valley.land import Landform
from anywheel_renderer.world.valley.loop import Loop
from anywheel_renderer.world.woods import scatter

_FARMS_BEFORE_CITY_M = (110, 330, 420, 560, 760)


def dress(site: Site, loop: Loop, land: Landform) -> None:
    terrain, noise = site.terrain, Noise(site.random)
    x, y = terrain.grid()
    z = terrain.heights
    slope = np.hypot(*np.gradient(z, terrain.cell_m))
    forest_road_m, _ = nearness(terrain, loop.road.line(np.arange(*loop.forest, 24)), 330)

    forest = smoothstep(320, 170, forest_road_m)
    copses = smoothstep(0.15, 0.5, noise(x, y, 210, 2) + 0.45 * smoothstep(15, 60, z))
    woods = np.maximum(forest, copses * 0.8) * smoothstep(215, 150, z) * smoothstep(0.95, 0.7, slope)
    woods *= smoothstep(15, 70, land.city_m) * (z > plan.WATER_Z + 1.3)
    woods *= 1 - 0.85 * (land.road_z > 45) * (land.road_m < 70) * (z < land.road_z)  # for the view
    # Between the road and the water the trees thin out, so that drivers see the lake.
    woods *= 1 - 0.96 * smoothstep(1.5, 1.35, land.lake) * (forest_road_m < 110) * _lakeward(x, y, land)

    site.tint(palette.PASTURE, smoothstep(-0.6, 0.7, noise(x, y, 80, 3)))
    farmland = (woods < 0.05) & (z < 22) & (land.road_m > 18) & (land.city_m > 25) & (land.lake > 1.3)
    sow_fields(site, farmland)
    site.tint(palette.HEATH, smoothstep(70, 190, z + 40 * noise(x, y, 120, 2)))
    site.tint(palette.FOREST_FLOOR, woods * 0.9)
    bare = smoothstep(0.5, 0.72, slope + 0.14 * noise(x, y, 50, 2) + 0.5 * smoothstep(170, 260, z))
    site.tint(palette.ROCK, bare * (land.road_m > 9))
    site.tint(palette.SNOW, smoothstep(262, 280, z + 30 * noise(x, y, 90, 2)))
    site.tint(palette.SAND, smoothstep(plan.WATER_Z + 1.5, plan.WATER_Z + 0.7, z))
    site.tint(
        palette.ASPHALT,
        1.0 * ((np.abs(x - np.mean(plan.AVENUES_X)) < 225) & (np.abs(y - np.mean(plan.STREETS_Y)) < 185)),
    )

    farms_m = [loop.country[1] - before_m for before_m in _FARMS_BEFORE_CITY_M]
    gardens_m = add_farmhouses(site, loop.road, farms_m, setback_m=16.0, garden_m=15)
    room = np.min([land.road_m - 9.0, gardens_m, land.city_m - 6, z - plan.WATER_Z - 0.8], axis=0)
    high, stands = smoothstep(20, 80, z), smoothstep(-0.3, 0.4, noise(x, y, 130))
    mix: dict[str, Array | float] = {
        "pine": 0.5 + 2 * stands + 2 * high,
        "spruce": 0.2 + 2 * stands + 3 * high,
        "oak": 2.4 * (1 - stands) * (1 - high) + 0.1,
        "birch": 1.3 * (1 - 0.6 * stands) * (1 - high),
        "maple": 0.7 * (1 - stands) * (1 - high) + 0.05,
    }
    # Trees stand close by the forest road, where drivers see trunks, and apart where they see only crowns.
    close = forest_road_m < 48
    inside = np.maximum(np.abs(x), np.abs(y)) < site.side_m / 2
    scatter(site, woods * close * 0.92, 7.5, mix, room, (0.8, 1.45))
    scatter(
        site,
        (woods * (0.4 + 0.35 * forest) + 0.012 * (z < 150)) * ~close * inside,
        15.0,
        mix,
        room,
        (0.9, 1.5),
    )
    near = land.road_m < 45
    scatter(site, near * (0.1 + 0.16 * woods) * (1 - bare), 8.0, {"bush": 1.0}, room, (0.5, 1.1))
    scatter(site, near * (0.012 + 0.07 * high + 0.1 * bare), 9.0, {"boulder": 1.0}, room, (0.6, 1.6))


def _lakeward(x: Array, y: Array, land: Landform) -> Array:
    """Where a step toward the lake's middle leads away from the road."""
    north, east = np.gradient(land.road_m)
    toward: Array = east * (plan.LAKE_CENTRE[0] - x) + north * (plan.LAKE_CENTRE[1] - y) > 0
    return toward
