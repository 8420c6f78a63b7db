"""Roads that follow the land: their asphalt, shoulders and turning circles, and the banks beside them."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, raised, smoothstep
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.parts import TurningCircle
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving.design import SHOULDER_M, RoadDesign
from anywheel_renderer.world.paving.paint import Marking, marked
from anywheel_renderer.world.paving.strips import DROP_M, edge, stations, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

_VERGE_M = 4.5
_BANKED_STRIPS = 5
_TIGHT = 1 / 70  # the curvature from which lane lines are solid


def pave_open_road(site: Site, network: RoadNetwork, road: Road, design: RoadDesign) -> None:
    ends = [0.0, road.length]
    for end, node in enumerate(road.nodes):
        for circle in filter(None, (way.circle for way in network.junction_at[node].connections)):
            ends[end] += -circle.lead_in_m if end else circle.lead_in_m
            rim = circle_edge(road, circle, drop_m=0)
            site.pave(fan(rim, marked(palette.ASPHALT)), Surface.ASPHALT)
            _shoulder(site, rim, circle_edge(road, circle, SHOULDER_M), -1)
    s = stations(road, *ends) if design.stations is None else design.stations
    _asphalt(site, road, s, design)
    for side in (-1, 1) if design.shoulders else ():
        _shoulder(site, edge(road, s, side, design.margin_m, 0), edge(road, s, side, SHOULDER_M), side)


def _asphalt(site: Site, road: Road, s: Array, design: RoadDesign) -> None:
    """The shader paints one line between lanes, so each such line has a strip of its own."""
    half = np.interp(s, road.stations, road.widths) / 2
    bend = np.interp((s[:-1] + s[1:]) / 2, road.stations, np.abs(road.curvatures()))[:, None, None]
    colours, lines = marked(design.colour), np.zeros((1, len(s)))
    if design.lane_lines and road.lanes > 1:
        solid, dashed = marked(design.colour, Marking.SOLID), marked(design.colour, Marking.DASHED)
        colours, lines = (
            np.where(bend > _TIGHT, solid, dashed),
            np.linspace(-half, half, road.lanes + 1)[1:-1],
        )
    borders = [-half - design.margin_m, *(lines[1:] + lines[:-1]) / 2, half + design.margin_m]
    if road.banks:  # it twists, so wide triangles would be bumps
        cuts = np.arange(len(lines) * _BANKED_STRIPS + 1) / _BANKED_STRIPS
        borders = list(np.transpose([np.interp(cuts, range(len(row)), row) for row in np.transpose(borders)]))
        lines = lines.repeat(_BANKED_STRIPS, axis=0)
    for line, right, left in zip(lines, borders[:-1], borders[1:], strict=True):
        edge_line = half - design.edge_line_m - np.abs(line)
        params = np.stack(
            [np.column_stack([border - line, s, edge_line]) for border in (left, right)], axis=1
        )
        asphalt = strip(road.line(s, right), road.line(s, left), 1, colours, params=params)
        site.pave(asphalt.smoothed(), Surface.ASPHALT)


def _shoulder(site: Site, inner: Array, outer: Array, side: int) -> None:
    site.pave(strip(inner, outer, side, marked(palette.GRAVEL)).smoothed(), Surface.GRAVEL, "verges")


def circle_edge(road: Road, circle: TurningCircle, gap_m: float = 0.0, drop_m: float = DROP_M) -> Array:
    """Like `edge`, anticlockwise round the turning circle at one end of a road."""
    at_end = math.dist(circle.centre, road.points[-1]) < math.dist(circle.centre, road.points[0])
    s, ahead = (road.length - circle.lead_in_m, 1) if at_end else (circle.lead_in_m, -1)
    half_m, neck_m = road.width(s) / 2, circle.lead_in_m
    tangent = math.pi - math.atan2(half_m, neck_m) - math.acos(circle.radius_m / math.hypot(neck_m, half_m))
    angles = circle.yaw + np.linspace(-tangent, tangent, 25)
    arc = raised((circle.radius_m + gap_m) * np.column_stack([np.cos(angles), np.sin(angles)]), -drop_m)
    right, left = (edge(road, np.array([s]), side * ahead, gap_m, drop_m) for side in (-1, 1))
    return np.vstack([right, arc + circle.centre, left])


def add_verges(site: Site, road: Road) -> None:
    """Banks from the shoulders down into the land. Call it once the land has its shape and colour."""
    s = stations(road, 0.0, road.length)
    for side in (-1, 1):
        top, foot = edge(road, s, side, SHOULDER_M), edge(road, s, side, SHOULDER_M + _VERGE_M, 0)
        add_bank(site, top, foot, side)


def on_land(site: Site, line: Array) -> Array:
    """Lowered until it is a little below the land."""
    return raised(line[:, :2], np.minimum(site.terrain.height(line[:, 0], line[:, 1]), line[:, 2]) - 0.3)


def add_bank(
    site: Site, top: Array, foot: Array, side: int, chosen: Array | bool = True, tall_m: float = math.inf
) -> None:
    """From a line down into the land: grass, or rock if steep. One over `tall_m` shows from afar."""
    foot = on_land(site, foot)
    fall = top[:, 2] - foot[:, 2]
    rows, columns, weights = site.terrain.corners(foot[:, 0], foot[:, 1])
    tones = marked((site.land_colours[rows, columns] * weights[..., None]).sum(axis=0))
    steep = smoothstep(0.9, 1.5, fall / (np.hypot(*(top - foot)[:, :2].T) + 0.5))
    tones += (marked(palette.ROCK) - tones) * steep[:, None]
    tones = ((tones[1:] + tones[:-1]) / 2)[:, None]
    tall = np.maximum(fall[1:], fall[:-1]) > tall_m
    for layer, pieces in (("verges", ~tall), ("paving", tall)):
        site.pave(strip(top, foot, side, tones, pieces & chosen), Surface.GRASS, layer)
