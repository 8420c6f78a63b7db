"""Where a street's lines, arrows and crossings go. The paving shader paints them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, raised, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import band, triangles_of
from anywheel_renderer.world import palette
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving.design import StreetDesign
from anywheel_renderer.world.paving.paint import Lighting, Marking, lane_marking, marked
from anywheel_renderer.world.paving.streets.stretches import Stretch
from anywheel_renderer.world.paving.strips import paint_patch
from anywheel_renderer.world.road import SERVICE_RANK, Road
from anywheel_renderer.world.site import Site

_OVERLAP_M = 0.8  # streets may overlap by twice this and still keep their lines
_SETBACK_M = 3.6
_ZEBRA_M = 3.0
_SHORTEST_M = 5.0
_DASH_M, _ARROW_M = 8.0, 48.0  # the shader's periods
_STOP_LINE_M = 3.1, 3.5  # from the middle of a crossing


@dataclass
class Paint:
    """One pattern along part of a street."""

    start_m: float
    end_m: float
    marking: int
    along: tuple[float, float] = (0.0, 0.0)
    """The pattern's own metres at the start and at the end."""
    zero_m: float = 0.0
    """The offset from which the pattern is laid out."""
    scale: float = 1.0
    size_m: float = 0.0


def plan_paint(
    network: RoadNetwork, streets: Sequence[Road], kerbed: set[Road], design: StreetDesign
) -> dict[Road, list[Paint]]:
    """Those in `kerbed` need no edge lines."""
    lines = np.array([Stretch(street, 0.0, street.length, True, level=True).line for street in streets])
    unlined, yields = _junctions(streets, lines)
    tree = shapely.STRtree(lines)
    for circle in network.turning_circles:
        for i in tree.query(shapely.Point(circle.centre[:2]), "dwithin", circle.radius_m / 2).tolist():
            s = streets[i].from_world(*circle.centre[:2])[0]
            unlined[streets[i]].append((s - circle.radius_m - 2, s + circle.radius_m + 2))
    plan: dict[Road, list[Paint]] = defaultdict(list)
    for crossing in network.crossings:
        street = network.roads[crossing.road]
        start = _fit_zebra(crossing.s_m, _gaps(unlined[street], street.length))
        if start is not None and not street.is_service:
            plan[street].append(Paint(start, end := start + _ZEBRA_M, Marking.ZEBRA))
            to_junction = (start, street.length) if start > street.length / 2 else (0.0, end)
            unlined[street].append(to_junction if design.stop_lines else (start - 1.5, end + 1.5))
    edgeless = kerbed - _beside_oncoming(streets)
    for street in streets:
        if street.is_service or (street.lanes_back and not street.marked):
            continue
        clear = _gaps(unlined[street], street.length)
        for i, (start, end) in enumerate(clear):
            if end - start < _SHORTEST_M:
                continue
            lanes = _lanes(street, start, end, street in edgeless)
            if street.nodes[1] in yields[street] and i == len(clear) - 1 and end < street.length:
                plan[street].append(_give_way(street, end, lanes.zero_m, 1))
            if street.nodes[0] in yields[street] and i == 0 and start > 0 and street.lanes_back:
                plan[street].append(_give_way(street, start - 0.4, lanes.zero_m, -1))
            plan[street].append(lanes)
    return plan


def paint_stop_lines(site: Site, network: RoadNetwork) -> None:
    """Before each crossing, on the half of the street that leads to its junction."""
    for crossing in network.crossings:
        street = network.roads[crossing.road]
        back = -1 if crossing.s_m > street.length / 2 else 1
        first, last = sorted(crossing.s_m + back * gap_m for gap_m in _STOP_LINE_M)
        right, left = sorted((0.0, (-back if street.left_hand else back) * (street.width(first) / 2 - 0.2)))
        paint_patch(site, street, (first, last), (right, left), palette.WHITE)


def _junctions(
    streets: Sequence[Road], lines: Array
) -> tuple[dict[Road, list[tuple[float, float]]], dict[Road, set[int]]]:
    """For each street, the stations between which others cut it, and the nodes at which it gives way."""
    cores = band(lines, np.array([max(street.width(0) / 2 - _OVERLAP_M, 0.5) for street in streets]))
    unlined: dict[Road, list[tuple[float, float]]] = defaultdict(list)
    yields: dict[Road, set[int]] = defaultdict(set)
    meeting = Counter(node for street in streets for node in street.nodes)
    for i, j in shapely.STRtree(cores).query(cores, "intersects").T.tolist():
        own, other = streets[i], streets[j]
        nodes = {*own.nodes} & {*other.nodes}
        carries_on = nodes and all(meeting[node] == 2 for node in nodes)
        if i == j or own.map_id == other.map_id or carries_on or _has_priority(own, other):
            continue
        if own.rank == other.rank and nodes and _straight_on(own, other, min(nodes)):
            continue
        for part in shapely.get_parts(cores[i] & cores[j]):
            points = shapely.get_coordinates(part)
            s = shapely.line_locate_point(lines[i], shapely.points(points))
            if not nodes:
                level = other.to_world(other.from_world(*points[0])[0])[2]
                if abs(own.to_world(s[0])[2] - level) > 2.5:
                    continue
            halves = (s[s < own.length / 2], s[s >= own.length / 2]) if own.nodes[0] == own.nodes[1] else (s,)
            unlined[own].extend((h.min() - _SETBACK_M, h.max() + _SETBACK_M) for h in halves if len(h))
        if not own.roundabout and (other.roundabout or other.rank < own.rank):
            yields[own] |= nodes
    return unlined, yields


def _beside_oncoming(streets: Sequence[Road]) -> set[Road]:
    """The halves of dual carriageways that have no room for a kerb between them."""
    roads = [street for street in streets if street.one_way]
    middles = [shapely.Point(road.to_world(road.length / 2)[:2]) for road in roads]
    shapes = [band(shapely.linestrings(road.points[:, :2]), road.width(0) / 2) for road in roads]
    reach = np.array([road.width(0) / 2 + 1.6 for road in roads])
    found = set()
    for i, j in shapely.STRtree(shapes).query(np.array(middles, object), "dwithin", reach).T.tolist():
        own, other = roads[i], roads[j]
        s = other.from_world(middles[i].x, middles[i].y)[0]
        if np.cos(own.heading(own.length / 2) - other.heading(s)) < -0.9:
            found.add(own)
    return found


def _has_priority(own: Road, other: Road) -> bool:
    """Its lines run on past the other's mouth."""
    if own.roundabout:
        return True
    return other.rank >= min(max(own.rank + 2, 4), SERVICE_RANK) and not other.roundabout


def _straight_on(own: Road, other: Road, node: int) -> bool:
    a, b = (
        street.heading(0.0) if street.nodes[0] == node else street.heading(street.length) + np.pi
        for street in (own, other)
    )
    return bool(np.cos(a - b) < -0.8)


def _gaps(taken: list[tuple[float, float]], length_m: float) -> list[tuple[float, float]]:
    gaps, reached = [], 0.0
    for start, end in [*sorted(taken), (length_m, length_m)]:
        if start > reached:
            gaps.append((reached, start))
        reached = max(reached, end)
    return gaps


def _fit_zebra(station: float, clear: list[tuple[float, float]]) -> float | None:
    """Where a crossing starts, once it is moved out of any junction."""
    wanted = station - _ZEBRA_M / 2
    starts = [min(max(wanted, start), end - _ZEBRA_M) for start, end in clear if end - start >= _ZEBRA_M]
    return min((s for s in starts if abs(s - wanted) < 6), key=lambda s: abs(s - wanted), default=None)


def _lanes(street: Road, start: float, end: float, edgeless: bool) -> Paint:
    length = end - start
    lane_m = street.width(0) / street.lanes
    left, right = street.lanes_back, street.lanes_forward
    if left and street.left_hand:
        left, right = right, left
    if left:  # whole dashes
        along = (-2.5, max(round(length / _DASH_M), 1) * _DASH_M - 2.5)
    elif street.roundabout or length < 14:  # between two arrows
        along = (4.0, 4.0 + min(length, _ARROW_M - 8))
    else:  # whole arrows
        first = ((max(round(length / _ARROW_M), 1) - 1) * _ARROW_M - length) / 2
        along = (first, first + length)
    zero_m = street.width(0) / 2 - (left + street.lanes_middle) * lane_m
    return Paint(
        start,
        end,
        lane_marking(left, right, street.lanes_middle),
        along,
        zero_m,
        size_m=-lane_m if edgeless else lane_m,
    )


def _give_way(street: Road, start: float, zero_m: float, direction: int) -> Paint:
    side = -direction if street.left_hand and street.lanes_back else direction
    return Paint(start, start + 0.4, Marking.GIVE_WAY, zero_m=zero_m, scale=1.3 * side)


class Asphalt:
    """Fills outlines with triangles that carry the paint of some stretches."""

    def __init__(self, stretches: Sequence[Stretch], plan: dict[Road, list[Paint]]) -> None:
        self._parts = [
            (paint, stretch.between(max(paint.start_m, stretch.start_m), min(paint.end_m, stretch.end_m)))
            for stretch in stretches
            for paint in plan.get(stretch.road, ())
            if min(paint.end_m, stretch.end_m) - max(paint.start_m, stretch.start_m) > 0.2
        ]
        # They reach past the edge of the asphalt, so that no sliver is left beside them.
        self._shapes = np.array([band(part.line, part.half_m + 0.7) for _, part in self._parts], object)
        self._tree = shapely.STRtree(self._shapes)
        sloping = [s for s in stretches if s.is_street and not s.level and np.ptp(s.points[:, 2]) > 0.1]
        self._ridges = [stretch.between(stretch.start_m - 3, stretch.end_m + 3).line for stretch in sloping]

    def fill(
        self, shape: Geometry, lighting: Lighting, heights: Callable[[Array], Array] | None = None
    ) -> Mesh:
        """Triangles that cover a shape once."""
        if shape.is_empty:
            return Mesh.join([])
        near = np.sort(self._tree.query(shape, "intersects"))
        shapes = self._shapes[near]
        # The middle of a sloping street is cut too, so that it keeps its height beside another.
        rims = [*shapely.boundary(shapes), *self._ridges]
        # Cutting along every rim at once gives neighbours the same corners, so a slope has no cracks.
        cuts = shapely.union_all([shape.boundary, *(shapely.segmentize(rims, 5.0) if heights else rims)])
        faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(cuts)))
        spots = shapely.point_on_surface(faces)
        shapely.prepare(shape)
        inside = shapely.contains(shape, spots)
        faces, owners = faces[inside], np.full(inside.sum(), len(near))
        face, ribbon = shapely.STRtree(shapes).query(spots[inside], "intersects")
        np.minimum.at(owners, face, ribbon)
        corners = [triangles_of(faces[owners == len(near)])]
        params, markings = [np.zeros((len(corners[0]), 3, 3))], [0]
        for owner in np.unique(owners[owners < len(near)]).tolist():
            paint, part = self._parts[near[owner]]
            corners.append(triangles_of(faces[owners == owner]))
            params.append(_params(corners[-1].reshape(-1, 2), paint, part).reshape(-1, 3, 3))
            markings.append(paint.marking)
        flat = np.concatenate(corners)
        positions = raised(flat, heights(flat) if heights else 0.0)
        colours = np.tile(marked(palette.ASPHALT), (len(positions), 1, 1))
        colours[:, 0, 3] = np.repeat(markings, [len(found) for found in corners]) + lighting
        mesh = Mesh.of(positions, colours, np.concatenate(params))
        mesh.vertices["normal"] = (0, 0, 1)  # lit evenly, however a slope is cut up
        return mesh


def _params(points: Array, paint: Paint, part: Stretch) -> Array:
    """For the shader: where each point lies in the pattern, across and along, and the pattern's size."""
    line = shapely.get_coordinates(part.line)
    steps = np.diff(line, axis=0)
    lengths, along, reach = np.linalg.norm(steps, axis=1), unit(steps), points[:, None] - line[:-1]
    forward, left = (reach * along).sum(axis=2), reach[..., 1] * along[:, 0] - reach[..., 0] * along[:, 1]
    clamped = np.clip(forward, 0, lengths)
    distance = np.hypot(forward - clamped, left)
    step = distance.argmin(axis=1)
    best = np.arange(len(points)), step
    s = part.start_m + (np.cumsum(lengths) - lengths)[step] + clamped[best]
    across = (np.copysign(distance[best], left[best]) - paint.zero_m) * paint.scale
    y = np.interp(s, (paint.start_m, paint.end_m), paint.along)
    return np.column_stack([across, y, np.full_like(y, paint.size_m)])
