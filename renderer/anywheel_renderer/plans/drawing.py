"""Draws a road network from above, with its ids."""

import math
import re
from collections.abc import Iterator

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.phrases import say
from anywheel_renderer.plans.canvas import INK, Canvas
from anywheel_renderer.world.baking import CHART_WATER
from anywheel_renderer.world.network.parts import SignalKind
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.world import World

ASPHALT, TUNNEL, LANE, CONNECTION, ROUTE = "#565c66", "#b4b9c2", "#f4f4f4", "#8fd3ff", "#ffa51f"
JUNCTION, START, WHITE, FAINT = "#1b62c4", "#a21caf", "#ffffff", "#6b7280"
SIGNALS: dict[SignalKind, str] = {"lights": "#19c26b", "stop": "#e02424", "give_way": "#ffe14a"}
_BUILDING, _WATER = "#e0dbd0", "#cfe5f2"
_ARROW_EVERY_PX, _STATION_EVERY_PX, _NUMBERED_LANE_PX = 130, 160, 9
_IN_THE_FONT = re.compile("[ -\u052f\u1e00-\u2026]+")  # Latin, Greek and Cyrillic
_STATIONED_M = 400.0  # a longer road has its stations marked


def draw_scenery(canvas: Canvas, world: World) -> None:
    solids = world.layers["solids"]
    canvas.shade(
        (np.abs(world.chart - rgba(CHART_WATER)[:3].astype(int)) < 12).all(axis=2), world.side_m, _WATER
    )
    canvas.fill(solids.positions[solids.normals[:, 0, 2] > 0.5], _BUILDING)


def draw_roads(canvas: Canvas, world: World) -> None:
    """Tunnels first and bridges last, each level with its lanes."""
    network, scale = world.network, canvas.px_per_m
    levels = [int(np.sign(road.points[:, 2].mean())) * (road.structure != "ground") for road in network.roads]
    ways = [way for way in network.connections if way.has_room]
    for level in sorted(set(levels)):
        roads = [road for road, its in zip(network.roads, levels, strict=True) if its == level]
        lanes = [i for i, lane in enumerate(network.lanes) if levels[lane.road] == level]
        turns = [
            way
            for way in ways
            if max(levels[network.lanes[k].road] for k in (way.source, way.target)) == level
        ]
        ink = TUNNEL if level < 0 else ASPHALT
        for road in roads if level > 0 else ():
            canvas.fill(_band(road, 2.5 / scale), INK)
        for road in roads:
            canvas.fill(_band(road, 0.7 / scale), ink)
        for way in turns:
            line = network.connection_line(way)
            canvas.line(line.points, ink, float(line.widths.min()) * scale + 1)
            if way.circle:
                canvas.disc(way.circle.centre, way.circle.radius_m * scale, ink)
        for way in turns:
            runs_on = (junction := network.junction_ahead(way.source)) and len(junction.roads) == 2
            canvas.line(network.connection_line(way).points, LANE if runs_on else CONNECTION, _thin(canvas))
        for i in lanes:
            lane = network.lanes[i]
            canvas.line(network.lane_line(i, _spaced(lane.start_m, lane.end_m, 2.0)), LANE, _thin(canvas))
    route = world.route
    s = _spaced(0.0, route.length, 1.5)
    across = route.lane_offset(0.0) / route.width(0.0)
    canvas.line(
        route.line(s, across * np.interp(s, route.stations, route.widths)),
        ROUTE,
        max(2.2 * _thin(canvas), 2.5),
    )


def draw_marks(canvas: Canvas, network: RoadNetwork) -> None:
    """Crossings, arrows and signals."""
    size_px = float(np.clip(1.3 * canvas.px_per_m, 2.5, 8.0))
    for crossing in network.crossings:
        road = network.roads[crossing.road]
        half_m, s = road.width(crossing.s_m) / 2, crossing.s_m + np.array([-1.5, 1.5])
        for offset in _spaced(-half_m, half_m, 1.4)[1:-1].tolist():
            canvas.line(road.line(s, offset), WHITE, 0.7 * canvas.px_per_m)
    for i, lane in enumerate(network.lanes):
        length_px = abs(lane.end_m - lane.start_m) * canvas.px_per_m
        count = math.ceil(length_px / _ARROW_EVERY_PX) * (length_px > 5 * size_px)
        for k in range(count):
            pose = network.lane_pose(i, lane.start_m + (lane.end_m - lane.start_m) * (k + 0.75) / count)
            canvas.arrow((pose.x, pose.y), pose.yaw, size_px, WHITE)
    for signal in network.signals:
        lane = network.lanes[network.lanes_of(signal.road, signal.forward)[0]]
        road = network.roads[signal.road]
        s = float(np.clip(signal.s_m, min(lane.start_m, lane.end_m), max(lane.start_m, lane.end_m)))
        offset = math.copysign(road.width(s) / 2 + size_px / canvas.px_per_m, lane.number)
        canvas.disc(road.to_world(s, offset), size_px, SIGNALS[signal.kind], INK)


def draw_labels(canvas: Canvas, world: World) -> int:
    """The most useful first. Returns how many ids of roads and junctions had no room."""
    network, scale, missed = world.network, canvas.px_per_m / canvas.lettering, 0
    for name, s in world.places.items():
        pose = world.route.pose(s)
        canvas.label(_around((pose.x, pose.y, 0.0), (22 + 4 * len(name)) / scale), name, 15, WHITE, START)
    for k, junction in enumerate(network.junctions):
        if len(junction.roads) > 2 and canvas.shows(junction.centre):
            reach_m = max(network.roads[i].width(0.0) for i in junction.roads) * 0.7 + 16 / scale
            ids = [way.survey.junction for way in junction.connections if way.survey and way.survey.junction]
            missed += not canvas.label(
                _around(junction.centre, reach_m), f"J{ids[0] if ids else k}", 12, WHITE, JUNCTION
            )
    by_length = sorted(enumerate(network.roads), key=lambda each: -each[1].length)
    file_ids = {lane.road: lane.survey.road for lane in network.lanes if lane.survey}
    for i, road in by_length:
        if spots := [spot for spot in _beside(road, 0.0) if canvas.shows(spot)]:
            missed += not canvas.label(spots, file_ids.get(i, str(i)), 13, INK, WHITE)
    for i, lane in enumerate(network.lanes):
        road = network.roads[lane.road]
        if road.width(0.0) / road.lanes * scale >= _NUMBERED_LANE_PX:
            stations = lane.start_m + (lane.end_m - lane.start_m) * np.array([0.25, 0.15, 0.35])
            number = round(lane.survey.rows[0, 5]) if lane.survey else lane.number
            canvas.label(network.lane_line(i, stations).tolist(), str(number), 10, WHITE, ASPHALT)
    named = set()
    file_stations = {lane.road: lane.survey.rows[:, 4] for lane in network.lanes if lane.survey}
    for i, road in by_length:
        step_m = round_step(_STATION_EVERY_PX / scale)
        for s in np.arange(0.0, road.length, step_m).tolist() if road.length > _STATIONED_M else ():
            half_m, shown = (
                road.width(s) / 2,
                np.interp(s, road.stations, file_stations.get(i, road.stations)),
            )
            canvas.line(road.line(np.array([s, s]), np.array([half_m, half_m + 7 / scale])), FAINT, 1.5)
            canvas.label(
                [road.to_world(s, half_m + 32 / scale)], say("plan.station", s=round(shown)), 12, FAINT, None
            )
        if road.name not in named and _IN_THE_FONT.fullmatch(road.name):
            aside_m = (
                road.width(0.0) / 2
                + (10 + 3.2 * len(road.name) * abs(math.sin(road.heading(road.length / 2)))) / scale
            )
            if canvas.label([*_beside(road, aside_m), *_beside(road, -aside_m)], road.name, 13, FAINT, None):
                named.add(road.name)
    for pose in map(world.route.pose, world.places.values()):
        canvas.disc((pose.x, pose.y), 6 * canvas.lettering, START, WHITE)
    return missed


def round_step(least: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def _thin(canvas: Canvas) -> float:
    return float(np.clip(0.25 * canvas.px_per_m, 0.5, 1.5))


def _spaced(start: float, end: float, step: float) -> Array:
    return np.linspace(start, end, int(abs(end - start) / step) + 2)


def _band(road: Road, margin_m: float) -> Array:
    half = road.widths / 2 + margin_m
    left, right = road.line(road.stations, half), road.line(road.stations, -half)
    return np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)


def _beside(road: Road, offset: float) -> Iterator[Vec3]:
    """From the middle of a road outwards."""
    for share in sorted(
        _spaced(0.1, 0.9, min(0.11, 60 / road.length)).tolist(), key=lambda at: abs(at - 0.45)
    ):
        yield road.to_world(share * road.length, offset)


def _around(centre: Vec3, reach_m: float) -> list[tuple[float, float]]:
    angles = (k * math.pi / 4 for k in (1, 3, 5, 7, 0, 2, 4, 6))
    return [(centre[0] + reach_m * math.cos(a), centre[1] + reach_m * math.sin(a)) for a in angles]
