"""A two-way country road, closed or with a turning circle at each end."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world import furniture
from anywheel_renderer.world.farms import add_farmhouse
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import roadway, turning
from anywheel_renderer.world.maps.track.land import Land, open_land, plant
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import runs, widened, windows
from anywheel_renderer.world.maps.track.roadway import BANK_M
from anywheel_renderer.world.paving.design import SHOULDER_M, RoadDesign
from anywheel_renderer.world.paving.open_roads import add_bank, circle_edge
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import edge
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.world import World

_TIGHT = 1 / 45  # the curvature from which a bend gets chevrons
_HOUSE_EVERY_M = 170.0


def build_road(job: Job, layout: Layout) -> World:
    road = layout.road
    job.progress("maps.paving", 0.3)
    land = open_land(job, layout, flat_m=road.widths.max() / 2 + SHOULDER_M)
    site = land.site
    if road.closed:
        site.lay_road(road)
    else:
        site.network, site.route = turning.out_and_back(road)
    start, end = (
        (0.0, road.length)
        if road.closed
        else (turning.neck_m(road.widths[0]), road.length - turning.neck_m(road.widths[-1]))
    )
    s = roadway.stations_on(layout, start, end)
    pave(site, site.network, RoadDesign(stations=s))
    x, y = site.terrain.grid()
    room_m = land.road_m - road.widths.max() / 2 - SHOULDER_M - BANK_M
    for circle in site.network.turning_circles:
        rim = circle_edge(road, circle, drop_m=0)
        top, foot = (circle_edge(road, circle, gap_m) for gap_m in (SHOULDER_M, SHOULDER_M + BANK_M))
        add_bank(site, top, foot, -1, tall_m=roadway.TALL_M)
        if (foot[:, 2] - site.terrain.height(foot[:, 0], foot[:, 1])).max() > 1.5:
            line = Road(rim, 0.0)
            furniture.guard_rail(site, line, 0.0, line.length, -1)
        for spot_x, spot_y, _ in rim[::3].tolist():
            room_m = np.minimum(room_m, np.hypot(x - spot_x, y - spot_y) - SHOULDER_M - BANK_M - 3)

    job.progress("maps.building", 0.55)
    for side in (-1, 1):
        least_m = windows(layout.room_m[side], 8, road.closed).min(axis=1)  # over a whole piece
        reach = np.clip(layout.along(least_m, s), SHOULDER_M + 0.2, SHOULDER_M + BANK_M)
        roadway.add_banks(site, layout, s, side, (SHOULDER_M, reach))
        _rails(site, layout, side, start, end)
    roadway.add_bridges(site, layout, SHOULDER_M)
    _chevrons(site, layout, start, end)
    plant(land, np.minimum(room_m, _houses(land, layout)))

    job.progress("maps.finishing", 0.75)
    if road.closed:
        furniture.start_gantry(site, road, gap_m=1.8)
        return site.finish({"start": road.length - 22, "halfway": road.length / 2})
    world = site.finish({"start": 12.0, "halfway": (end - start) / 2, "end": site.route.length / 2 + 12})
    world.timed = False
    return world


def _rails(site: Site, layout: Layout, side: int, start: float, end: float) -> None:
    road = layout.road
    risky = layout.bridged.copy()
    for gap_m, drop_m in ((5.0, 1.5), (18.0, 3.5)):
        beyond = edge(road, road.stations, side, gap_m)
        risky |= beyond[:, 2] - site.terrain.height(beyond[:, 0], beyond[:, 1]) > drop_m
    risky = widened(risky, 9, road.closed) & (road.stations >= start) & (road.stations <= end)
    for first, last in runs(risky):
        if last - first > 5:
            furniture.guard_rail(site, road, road.stations[first], road.stations[last], side)


def _chevrons(site: Site, layout: Layout, start: float, end: float) -> None:
    road, last = layout.road, start
    for index, (s, curvature) in enumerate(
        zip(road.stations.tolist(), road.curvatures().tolist(), strict=True)
    ):
        turn = 1 if curvature > 0 else -1
        clear = layout.room_m[-turn][index] > 2.5 and not layout.bridged[index]
        if abs(curvature) > _TIGHT and last + 12 < s < end and clear:
            furniture.bend_marker(site, furniture.beside(road, s, -turn, 1.9), turn)
            last = s


def _houses(land: Land, layout: Layout) -> Array:
    """Here and there, on level ground in the open. Returns the distance beyond the nearest garden."""
    site, road = land.site, layout.road
    x, y = site.terrain.grid()
    room_m = np.full(x.shape, 100.0)
    for s in np.arange(90.0, road.length - 90, max(_HOUSE_EVERY_M, road.length / 40)).tolist():
        side = int(site.random.choice((-1, 1)))
        spot = furniture.beside(road, s, side, 16.0)
        gap_m = np.hypot(x - spot.x, y - spot.y)
        plot = gap_m < max(11.0, site.terrain.cell_m)
        level = np.ptp(site.terrain.heights[plot]) < 2.2 and land.woods[plot].mean() < 0.5
        clear = land.road_m[gap_m < 9].min(initial=99) > road.width(s) / 2 + 6
        if level and clear and layout.along(layout.room_m[side], np.array(s)) > 30:
            add_farmhouse(site, spot, side, 0.3)
            room_m = np.minimum(room_m, gap_m - 14)
    return room_m
