"""A two-way country road, closed or with a turning circle at each end."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.buildings import Building
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import roadway, turning
from anywheel_renderer.world.maps.track.land import Land, open_land, plant
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import left_normals, runs, widened, windows
from anywheel_renderer.world.maps.track.roadway import BANK_M, DROP_M, band, edge
from anywheel_renderer.world.paving import SHOULDER_M, Marking, marked
from anywheel_renderer.world.road import Pose, Road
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
    s = roadway.cuts(layout, start, end)
    bend = layout.along(np.abs(road.curvatures()), (s[1:] + s[:-1]) / 2)[:, None, None]
    solid, dashed = marked(palette.ASPHALT, Marking.SOLID), marked(palette.ASPHALT, Marking.DASHED)
    roadway.pave_asphalt(site, road, s, np.where(bend > 1 / 70, solid, dashed))
    for side in (-1, 1):
        shoulder = band(
            edge(road, s, side, drop_m=0), edge(road, s, side, SHOULDER_M), side, marked(palette.GRAVEL)
        )
        site.pave(shoulder, Surface.GRAVEL, "verges")
    x, y = site.terrain.grid()
    room_m = land.road_m - road.widths.max() / 2 - SHOULDER_M - BANK_M
    for which in () if road.closed else (-1, 1):
        rim = turning.rim(road, which)
        _turning_circle(site, rim)
        for spot_x, spot_y, _ in rim[::3].tolist():
            room_m = np.minimum(room_m, np.hypot(x - spot_x, y - spot_y) - SHOULDER_M - BANK_M - 3)

    job.progress("maps.building", 0.55)
    for side in (-1, 1):
        least_m = windows(layout.room_m[side], 8, road.closed).min(axis=1)  # over a whole piece
        reach = np.clip(layout.along(least_m, s), SHOULDER_M + 0.2, SHOULDER_M + BANK_M)
        aloft = layout.along(layout.bridged, s) > 0.99
        roadway.add_bank(site, edge(road, s, side, SHOULDER_M), edge(road, s, side, reach), side, aloft)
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


def _turning_circle(site: Site, rim: Array) -> None:
    site.pave(fan(rim, marked(palette.ASPHALT)), Surface.ASPHALT)
    outward = np.column_stack([-left_normals(rim, closed=False), np.zeros(len(rim))])
    across = (rim[0] - rim[-1]) / math.dist(rim[0], rim[-1])
    outward[0], outward[-1] = across, -across  # to meet the road's own shoulders
    top = rim + outward * SHOULDER_M - (0, 0, DROP_M)
    site.pave(band(rim, top, -1, marked(palette.GRAVEL)), Surface.GRAVEL, "verges")
    foot = top + outward * BANK_M
    roadway.add_bank(site, top, foot, -1, np.zeros(len(rim), bool))
    if (foot[:, 2] - site.terrain.height(foot[:, 0], foot[:, 1])).max() > 1.5:
        line = Road(rim, 0.0)
        furniture.guard_rail(site, line, 0.0, line.length, -1)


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
            pose = Pose(
                spot.x, spot.y, site.height(spot.x, spot.y) + 0.3, spot.yaw + (math.pi if side > 0 else 0)
            )
            Building(site, pose, site.random.uniform(11, 15), 8.5).house()
            room_m = np.minimum(room_m, gap_m - 14)
    return room_m
