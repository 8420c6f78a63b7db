"""Paves a file's lanes one by one, since each has its own width, height, surface and marks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array, raised, unit
from anywheel_renderer.geometry.mesh import dimmed
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.opendrive.description import DRIVEN, Cubics, Mark
from anywheel_renderer.world.maps.opendrive.stretches import Stretch
from anywheel_renderer.world.maps.opendrive.surroundings import SPACING_M, Paved
from anywheel_renderer.world.maps.track.lines import runs
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.paving.open_roads import add_bank
from anywheel_renderer.world.paving.paint import Marking, marked
from anywheel_renderer.world.paving.strips import DROP_M, paint_patch, stations, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

_FOOTWAY = marked(palette.PAVEMENT, Marking.SLABS), Surface.PAVEMENT
_GRASS = marked(dimmed(palette.MEADOW, 0.95)), Surface.GRASS
_SURFACES = {
    "sidewalk": _FOOTWAY,
    "walking": _FOOTWAY,
    "curb": (marked(palette.KERB), Surface.PAVEMENT),
    "biking": (marked("#8c5a52"), Surface.ASPHALT),
    "rail": (marked(palette.GRAVEL), Surface.GRAVEL),
}
_VERGES = ("border", "median", "none")  # of asphalt where narrow, and of grass where wide
_VERGE_M, _MARGIN_M = 1.9, 0.4
_INKS = {"yellow": palette.YELLOW, "orange": palette.ORANGE, "red": palette.RED, "blue": palette.SIGN_BLUE}
_SHADER_LINE_M, _SHADER_PERIOD_M, _SHADER_DUTY = 0.15, 8.0, 0.375
_NO_MARK = Mark(math.inf, (), "", _SHADER_LINE_M, _SHADER_PERIOD_M)
_PAINT_M = 0.012
_BANK_M = 4.5
_LEVEL_M, _JUNCTION_M = 0.15, 70.0


def pave_file(site: Site, stretches: Sequence[Stretch], paved: Paved) -> None:
    for stretch in map(_with_margins, stretches):
        s = _cuts(stretch)
        edges = stretch.road.lane_edges(stretch.section, s)
        for number in edges:
            _lane(site, stretch, s, edges, number)
        for number, lane in stretch.section.lanes.items():
            for mark, following in pairwise([*lane.marks, _NO_MARK]):
                if stretch.road.junction or mark.colour in _INKS:
                    _lay_mark(site, stretch, number, mark, following.s)
        _sides(site, Stretch(stretch.road, stretch.section, s, edges), paved)
    _junction_floors(site, site.network)
    _turning_circles(site, site.network)
    _zebras(site, site.network)
    _stop_lines(site, site.network)


def _with_margins(stretch: Stretch) -> Stretch:
    """An edge line lies half outside its lane, so the asphalt must go on a little."""
    lanes = dict(stretch.section.lanes)
    for last in {min(lanes), max(lanes)} - {0}:
        if lanes[last].kind in DRIVEN and not stretch.road.junction:
            widths, flush = Cubics(np.array([[0, _MARGIN_M, 0, 0, 0]])), lanes[last].outer_heights
            margin = replace(lanes[last], kind="shoulder", widths=widths, inner_heights=flush, marks=[])
            lanes[last + (1 if last > 0 else -1)] = margin
    return replace(stretch, section=replace(stretch.section, lanes=lanes))


def _cuts(stretch: Stretch) -> Array:
    """Where its edges bend or climb, and where a mark changes."""
    wanted = [mark.s for lane in stretch.section.lanes.values() for mark in lane.marks]
    lines = [
        stretch.border(1),
        stretch.border(-1),
        *(inner for k, (inner, _) in stretch.edges.items() if abs(k) == 1),
    ]
    bendiest: list[float] = []
    for line in lines:
        moving = np.append(True, np.linalg.norm(np.diff(line[:, :2], axis=0), axis=1) > 1e-3)
        if moving.sum() > 1:
            edge = Road(line[moving], 1.0)
            cuts = np.interp(stations(edge, 0.0, edge.length), edge.stations, stretch.s[moving]).tolist()
            bendiest = max(bendiest, cuts, key=len)
    s = np.unique(np.clip([*wanted, *bendiest, *stretch.s[[0, -1]]], *stretch.s[[0, -1]]))
    return s[np.diff(s, append=np.inf) > 5e-4]


def _lane(site: Site, stretch: Stretch, s: Array, edges: dict[int, tuple[Array, Array]], number: int) -> None:
    lanes, side = stretch.section.lanes, 1 if number > 0 else -1
    (inner, outer), kind = edges[number], lanes[number].kind
    width = np.linalg.norm(outer - inner, axis=1)
    there = np.maximum(width[1:], width[:-1]) > 0.01
    colour, surface = _SURFACES.get(kind, (marked(palette.ASPHALT), Surface.ASPHALT))
    if kind in _VERGES and width.max() > _VERGE_M and not stretch.road.junction:
        if number - side in stretch.strands:
            margin = inner + unit(outer - inner) * np.minimum(width, _MARGIN_M)[:, None]
            _half(site, s, (margin, inner), -side, colour, there, lanes[number - side].marks, nearer=False)
            inner = margin
        colour, surface = _GRASS
    if surface is Surface.ASPHALT and not stretch.road.junction:
        # The shader paints one line on a strip, so each half of a lane has the mark of its own border.
        middle = (inner + outer) / 2
        for border, owner, outward in ((inner, number - side, -side), (outer, number, side)):
            marks = lanes[owner].marks if owner in lanes else []
            _half(
                site,
                s,
                (middle, border),
                outward,
                colour,
                there,
                marks,
                nearer=owner == number or (owner == 0 and number > 0),
            )
    else:
        params = np.stack([np.column_stack([across, s, 0 * s]) for across in (width, 0 * s)], axis=1)
        site.pave(strip(inner, outer, side, colour, there, params).smoothed(), surface)
    below = (
        edges[number - side][1]
        if number - side in edges
        else stretch.road.point(s, stretch.road.lane_offset.at(s))
    )
    if np.abs(below[:, 2] - edges[number][0][:, 2]).max() > 0.01:
        site.add("verges", strip(below, inner, side, marked(palette.KERB), there))


def _half(
    site: Site,
    s: Array,
    lines: tuple[Array, Array],
    side: int,
    colour: Array,
    there: Array,
    marks: list[Mark],
    *,
    nearer: bool,
) -> None:
    """From a lane's middle to a border. Of a double line it has the first if `nearer`, or else the second."""
    half_m = np.linalg.norm(lines[1] - lines[0], axis=1)
    for mark, following in pairwise([_NO_MARK._replace(s=-math.inf), *marks, _NO_MARK]):
        chosen = there & ((s[1:] + s[:-1]) / 2 >= mark.s) & ((s[1:] + s[:-1]) / 2 < following.s)
        line = mark.lines[nearer - 1] if mark.lines and mark.colour not in _INKS else ""
        painted = colour.copy()
        painted[3] = {"solid": Marking.SOLID, "broken": Marking.DASHED}.get(line, Marking.NONE)
        shift_m, along = mark.width_m * (len(mark.lines) == 2), s * _SHADER_PERIOD_M / mark.period_m
        across = [(gap - shift_m) * _SHADER_LINE_M / mark.width_m for gap in (0 * s, half_m)][::side]
        params = np.stack([np.column_stack([each, along, 0 * s]) for each in across], axis=1)
        if chosen.any():
            site.pave(strip(*lines, side, painted, chosen, params).smoothed(), Surface.ASPHALT)


def _lay_mark(site: Site, stretch: Stretch, number: int, mark: Mark, until: float) -> None:
    """On top of the paving: the shader knows only white, and in a junction lanes cover one another."""
    road, (start, end) = stretch.road, (max(mark.s, stretch.s[0]), min(until, stretch.s[-1]))
    for k, line in enumerate(mark.lines if end > start else ()):
        s = np.linspace(start, end, 8 * max(round((end - start) / mark.period_m), 1) + 1)
        border = (
            road.lane_edges(stretch.section, s)[number][1]
            if number
            else road.point(s, road.lane_offset.at(s))
        )
        offset_m = mark.width_m * (len(mark.lines) - 1) * (2 * k - 1) * (1 if number > 0 else -1)
        right, left = (border + road.leftward(s) * (offset_m + side * mark.width_m / 2) for side in (-1, 1))
        chosen = np.arange(len(s) - 1) % 8 < (8 * _SHADER_DUTY if line == "broken" else 8)
        ink = marked(_INKS.get(mark.colour, palette.WHITE))
        site.add("verges", strip(right, left, 1, ink, chosen).moved(0, 0, _PAINT_M))


def _sides(site: Site, stretch: Stretch, paved: Paved) -> None:
    """Banks down to the land, which keep off other roads, or else a bridge's parapets."""
    borders = {side: stretch.border(side) for side in (-1, 1)}
    aloft = paved.aloft((borders[1] + borders[-1]) / 2)
    aloft = aloft[1:] | aloft[:-1]
    for side, border in borders.items():
        outward, top = side * stretch.road.leftward(stretch.s, level=True), border - (0, 0, DROP_M / 4)
        free = paved.gaps_m(border + outward * _BANK_M, SPACING_M) >= SPACING_M
        reach_m = np.where(free, _BANK_M, 0.4)[:, None]
        add_bank(site, top, top + outward * reach_m, side, ~aloft, tall_m=1.5)
        for first, last in runs(aloft & (free[1:] | free[:-1] | (not stretch.road.junction))):
            furniture.barrier(site, border[first : last + 2], side, palette.CONCRETE)
    underside = strip(borders[-1], borders[1], 1, marked(dimmed(palette.CONCRETE, 0.7)), aloft)
    site.add(furniture.ALOFT, underside.inside_out().moved(0, 0, -0.85))


def _junction_floors(site: Site, network: RoadNetwork) -> None:
    """Connecting roads leave slivers between them. On the level, one slab below them all closes those."""
    for junction in network.junctions:
        ways = [way.survey.rows for way in junction.connections if way.survey and way.survey.junction]
        points = np.vstack([np.zeros((0, 6)), *ways])[:, :3]
        if len(ways) > 1 and (np.ptp(points, axis=0) < (_JUNCTION_M, _JUNCTION_M, _LEVEL_M)).all():
            lines = shapely.union_all([shapely.LineString(rows[:, :2]).buffer(1.0, 2) for rows in ways])
            for part in shapely.get_parts(lines):
                for hole in part.interiors:
                    if shapely.Polygon(hole).area < 60:  # a larger one is an island
                        rim = shapely.orient_polygons(hole.convex_hull).exterior.coords[:-1]
                        slab = fan(raised(np.array(rim), points[:, 2].min() - 0.005), marked(palette.ASPHALT))
                        site.pave(slab, Surface.ASPHALT)


def _turning_circles(site: Site, network: RoadNetwork) -> None:
    for junction in network.junctions:
        if junction.connections and (circle := junction.connections[0].circle):
            road, at_end = (
                network.roads[junction.roads[0]],
                network.lanes[junction.connections[0].source].forward,
            )
            s, ahead = (road.length, 1) if at_end else (0.0, -1)
            angles = circle.yaw + np.linspace(-2.0, 2.0, 23)
            arc = (
                raised(circle.radius_m * np.column_stack([np.cos(angles), np.sin(angles)]), 0.0)
                + circle.centre
            )
            right, left = (road.to_world(s, side * ahead * (road.width(s) / 2 + 1.0)) for side in (-1, 1))
            rim = np.vstack([right, arc, left])
            site.pave(fan(rim, marked(palette.ASPHALT)), Surface.ASPHALT)
            outward = unit(rim - circle.centre) * (1, 1, 0)
            add_bank(site, rim, rim + outward * _BANK_M, -1, tall_m=1.5)


def _zebras(site: Site, network: RoadNetwork) -> None:
    for crossing in network.crossings:
        road, along = network.roads[crossing.road], (crossing.s_m - 1.5, crossing.s_m + 1.5)
        half_m = road.width(crossing.s_m) / 2
        for offset in np.arange(0.25 - half_m, half_m - 0.5, 1.0).tolist():
            paint_patch(site, road, along, (offset, offset + 0.5), palette.WHITE)


def _stop_lines(site: Site, network: RoadNetwork) -> None:
    """At the file's lights and signs: solid, or dashed to give way."""
    for line in filter(lambda line: line.signed, SignalPlan(network).lines):
        road, lanes = network.roads[line.road], network.lanes_of(line.road, line.forward)
        centres = [network.lane_offset(lane, line.s_m) for lane in lanes]
        half_m = road.width(line.s_m) / road.lanes / 2 - 0.1
        right, left = min(centres) - half_m, max(centres) + half_m
        count = 2 * round((left - right) / 0.8) if line.kind == "give_way" else 2
        s = min(max(line.s_m, 0.2), road.length - 0.2)
        for start, end in np.linspace(right, left, count).reshape(-1, 2).tolist():
            paint_patch(site, road, (s - 0.2, s + 0.2), (start, end), palette.WHITE)
