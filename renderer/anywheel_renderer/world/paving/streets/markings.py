"""Where a street's lines, arrows and crossings go. The paving shader paints them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, numbered, raised, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import band, triangles_in
from anywheel_renderer.world import palette
from anywheel_renderer.world.network.parts import Crossing
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.network.stop_lines import ZEBRA_M, StopLine
from anywheel_renderer.world.paving.design import StreetDesign
from anywheel_renderer.world.paving.paint import Lighting, Marking, lane_marking, marked
from anywheel_renderer.world.paving.streets.stretches import Stretch, halves_m, lines_of
from anywheel_renderer.world.road import SERVICE_RANK, Road

_OVERLAP_M = 0.8  # streets may overlap by twice this and still keep their lines
_SETBACK_M = 3.6
_SHORTEST_M = 5.0
_DASH_M, _ARROW_M = 8.0, 48.0  # the shader's periods
_LINE_M = 0.4  # the width of a stop line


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
    network: RoadNetwork, streets: Sequence[Road], lines: Array, kerbed: set[Road], design: StreetDesign
) -> dict[Road, list[Paint]]:
    """Those in `kerbed` need no edge lines. It leaves the network's crossings as they are painted."""
    unlined = _junctions(streets, lines)
    tree = shapely.STRtree(lines)
    for circle in network.turning_circles:
        for i in tree.query(shapely.Point(circle.centre[:2]), "dwithin", circle.radius_m / 2).tolist():
            s = streets[i].from_world(*circle.centre[:2])[0]
            unlined[streets[i]].append((s - circle.radius_m - 2, s + circle.radius_m + 2))
    plan: dict[Road, list[Paint]] = defaultdict(list)
    junctions = {street: list(spans) for street, spans in unlined.items()}
    mapped, network.crossings = network.crossings, []
    for crossing in mapped:
        street = network.roads[crossing.road]
        start = _fit_zebra(crossing.s_m, _gaps(unlined[street], street.length))
        if start is not None and not street.is_service:
            network.crossings.append(Crossing(crossing.road, float(start + ZEBRA_M / 2)))
            plan[street].append(Paint(start, start + ZEBRA_M, Marking.ZEBRA))
            unlined[street].append((start - 1.5, start + ZEBRA_M + 1.5))
            if design.city:  # where every junction has its crossings, no lines run on into it
                unlined[street].append((start, street.length) if start > street.length / 2 else (0.0, start))
    for line in SignalPlan(network).lines:
        street = network.roads[line.road]
        in_the_middle = any(a + _SETBACK_M < line.s_m < b - _SETBACK_M for a, b in junctions.get(street, ()))
        if (line.signed or _is_lined(street)) and (line.forward or street.lanes_back) and not in_the_middle:
            plan[street].append(_stop_line(street, line, plan[street]))
    edgeless = kerbed - _beside_oncoming(streets)
    for street in filter(_is_lined, streets):
        for start, end in _gaps(unlined[street], street.length):
            if end - start >= _SHORTEST_M:
                plan[street].append(_lanes(street, start, end, street in edgeless))
    return plan


def _is_lined(street: Road) -> bool:
    return not street.is_service and (street.marked or not street.lanes_back)


def _junctions(streets: Sequence[Road], lines: Array) -> dict[Road, list[tuple[float, float]]]:
    """For each street, the stations between which others cut it."""
    cores = band(lines, np.array([max(street.width(0) / 2 - _OVERLAP_M, 0.5) for street in streets]))
    unlined: dict[Road, list[tuple[float, float]]] = defaultdict(list)
    meeting = Counter(node for street in streets for node in street.nodes)
    cutting = []
    for i, j in shapely.STRtree(cores).query(cores, "intersects").T.tolist():
        own, other = streets[i], streets[j]
        nodes = {*own.nodes} & {*other.nodes}
        carries_on = nodes and all(meeting[node] == 2 for node in nodes)
        if i == j or own.map_id == other.map_id or carries_on or _has_priority(own, other):
            continue
        if own.rank == other.rank and nodes and _straight_on(own, other, min(nodes)):
            continue
        cutting.append((i, j))
    cut, by = np.array(cutting, int).reshape(-1, 2).T
    parts, pairs = shapely.get_parts(shapely.intersection(cores[cut], cores[by]), return_index=True)
    points, owners = shapely.get_coordinates(parts, return_index=True)
    stations = shapely.line_locate_point(lines[cut[pairs[owners]]], shapely.points(points)).tolist()
    for part, rows in groupby(range(len(points)), owners.tolist().__getitem__):
        own, other = streets[cut[pairs[part]]], streets[by[pairs[part]]]
        first, *rest = rows
        s = [stations[row] for row in (first, *rest)]
        if {*own.nodes}.isdisjoint(other.nodes):
            level = other.to_world(other.from_world(*points[first])[0])[2]
            if abs(own.to_world(s[0])[2] - level) > 2.5:
                continue
        middle = own.length / 2 if own.nodes[0] == own.nodes[1] else math.inf
        halves = [at for at in s if at < middle], [at for at in s if at >= middle]
        unlined[own].extend((min(half) - _SETBACK_M, max(half) + _SETBACK_M) for half in halves if half)
    return unlined


def _beside_oncoming(streets: Sequence[Road]) -> set[Road]:
    """The halves of dual carriageways that have no room for a kerb between them."""
    roads = [street for street in streets if street.one_way]
    middles = np.reshape([road.to_world(road.length / 2)[:2] for road in roads], (-1, 2))
    halves = np.array([road.width(0) / 2 for road in roads])
    shapes = band(np.array([shapely.linestrings(road.points[:, :2]) for road in roads], object), halves)
    found = set()
    for i, j in shapely.STRtree(shapes).query(shapely.points(middles), "dwithin", halves + 1.6).T.tolist():
        own, other = roads[i], roads[j]
        if own is other or own in found:
            continue
        s = other.from_world(*middles[i])[0]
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
    wanted = station - ZEBRA_M / 2
    starts = [min(max(wanted, start), end - ZEBRA_M) for start, end in clear if end - start >= ZEBRA_M]
    return min((s for s in starts if abs(s - wanted) < 6), key=lambda s: abs(s - wanted), default=None)


def _lanes(street: Road, start: float, end: float, edgeless: bool) -> Paint:
    length = end - start
    lane_m = street.width(0) / street.lanes
    left, right = _sides(street)
    if left:  # whole dashes
        along = (-2.5, max(round(length / _DASH_M), 1) * _DASH_M - 2.5)
    elif street.roundabout or length < 14:  # between two arrows
        along = (4.0, 4.0 + min(length, _ARROW_M - 8))
    else:  # whole arrows
        first = ((max(round(length / _ARROW_M), 1) - 1) * _ARROW_M - length) / 2
        along = (first, first + length)
    return Paint(
        start,
        end,
        lane_marking(left, right, street.lanes_middle),
        along,
        _centre_line_m(street),
        size_m=-lane_m if edgeless else lane_m,
    )


def _sides(street: Road) -> tuple[int, int]:
    """How many lanes lie left and right of its centre line."""
    sides = street.lanes_back, street.lanes_forward
    return sides[::-1] if street.lanes_back and street.left_hand else sides


def _centre_line_m(street: Road) -> float:
    """Its offset. On a one-way street it is the left edge."""
    return street.width(0) * (0.5 - (_sides(street)[0] + street.lanes_middle) / street.lanes)


def _stop_line(street: Road, line: StopLine, others: Sequence[Paint]) -> Paint:
    """Dashes to give way, or else one dash that is wider than any street. It keeps off a zebra."""
    direction, s = 1 if line.forward else -1, line.s_m
    for zebra in others:
        if zebra.marking == Marking.ZEBRA and zebra.start_m - _LINE_M < s < zebra.end_m + _LINE_M:
            ahead = zebra.end_m + 2 * _LINE_M if line.forward else zebra.start_m - 2 * _LINE_M
            s = ahead if abs(ahead - s) < ZEBRA_M / 2 else ahead - direction * (ZEBRA_M + 4 * _LINE_M)
    side = -direction if street.left_hand and street.lanes_back else direction
    scale = side * (1.3 if line.kind == "give_way" else 0.012)
    return Paint(
        s - _LINE_M / 2, s + _LINE_M / 2, Marking.GIVE_WAY, zero_m=_centre_line_m(street), scale=scale
    )


class Asphalt:
    """Fills outlines with triangles that carry the paint of some stretches."""

    def __init__(self, stretches: Sequence[Stretch], plan: dict[Road, list[Paint]]) -> None:
        parts = [
            (paint, stretch.between(max(paint.start_m, stretch.start_m), min(paint.end_m, stretch.end_m)))
            for stretch in stretches
            for paint in plan.get(stretch.road, ())
            if min(paint.end_m, stretch.end_m) - max(paint.start_m, stretch.start_m) > 0.2
        ]
        self._paints, painted = [paint for paint, _ in parts], [part for _, part in parts]
        self._starts_m, self._lines = np.array([part.start_m for part in painted]), lines_of(painted)
        # They reach past the edge of the asphalt, so that no sliver is left beside them.
        self._shapes = band(self._lines, halves_m(painted) + 0.7)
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
        ribbon, face = shapely.STRtree(spots[inside]).query(shapes, "intersects")
        np.minimum.at(owners, face, ribbon)
        owners[owners == len(near)] = -1  # bare asphalt comes first
        order = np.argsort(owners, kind="stable")
        flat, face = triangles_in(faces[order])
        owners = owners[order[face]]
        params, painted = np.zeros((len(flat), 3, 3)), owners >= 0
        if painted.any():
            corners, parts = flat[painted].reshape(-1, 2), near[owners[painted]].repeat(3)
            params[painted] = self._params(corners, parts).reshape(-1, 3, 3)
        markings = np.array([*(self._paints[part].marking for part in near), 0])
        positions = raised(flat, heights(flat) if heights else 0.0)
        colours = np.tile(marked(palette.ASPHALT), (len(positions), 1, 1))
        colours[:, 0, 3] = markings[owners] + lighting
        mesh = Mesh.of(positions, colours, params)
        mesh.vertices["normal"] = (0, 0, 1)  # lit evenly, however a slope is cut up
        return mesh

    def _params(self, points: Array, parts: Array) -> Array:
        """For the shader: where each point lies in its part's pattern, across and along, and its size."""
        used, owners = np.unique(parts, return_inverse=True)
        paints = [self._paints[part] for part in used]
        rows = np.array([(it.start_m, it.end_m, *it.along, it.zero_m, it.scale, it.size_m) for it in paints])
        start_m, end_m, first, last, zero_m, scale, size_m = rows[owners].T
        along_m, left_m = _beside(points, self._lines[used], owners)
        share = np.clip((self._starts_m[parts] + along_m - start_m) / (end_m - start_m), 0, 1)
        return np.column_stack([(left_m - zero_m) * scale, first + (last - first) * share, size_m])


def _beside(points: Array, lines: Array, owners: Array) -> tuple[Array, Array]:
    """How far along its own line each point is, and how far to the left of it."""
    corners, counts = shapely.get_coordinates(lines), shapely.get_num_points(lines)
    steps, firsts = np.diff(corners, axis=0), (np.cumsum(counts) - counts)[owners]
    lengths, (east, north) = np.linalg.norm(steps, axis=1), unit(steps).T
    # Each point is tried against every step of its line.
    point, place = numbered(counts[owners] - 1)
    step = firsts[point] + place
    x, y = (points[point] - corners[step]).T
    forward, left = x * east[step] + y * north[step], y * east[step] - x * north[step]
    clamped = np.clip(forward, 0, lengths[step])
    distance, starts = np.hypot(forward - clamped, left), np.flatnonzero(place == 0)
    nearest = np.flatnonzero(distance == np.minimum.reduceat(distance, starts)[point])
    best, stations = nearest[np.searchsorted(nearest, starts)], np.cumsum(lengths) - lengths
    return stations[step[best]] - stations[firsts] + clamped[best], np.copysign(distance[best], left[best])
