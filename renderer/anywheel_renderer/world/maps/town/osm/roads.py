"""The drivable ways of a map, cut at missing nodes and at the edge."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.osm import road_tags
from anywheel_renderer.world.maps.town.osm.elements import Tags
from anywheel_renderer.world.maps.town.osm.extent import Box, within
from anywheel_renderer.world.maps.town.osm.projected import ProjectedMap
from anywheel_renderer.world.maps.town.street_graph import Segment, parts
from anywheel_renderer.world.maps.town.town_map import Way

_EDGE_M = 15.0
"""Roads stop this far inside the bounds, to leave room for a pavement or a turning circle."""
_SAME_SPOT_M = 0.05
_SHORTEST_STUB_M = 3.0
_FIRST_EDGE_NODE = -(1 << 60)


def read_roads(osm: ProjectedMap, bounds: Box, counts: Counter[str]) -> list[Way]:
    """Adds what is skipped or broken inside `bounds` to `counts`."""
    box = (bounds[0] + _EDGE_M, bounds[1] + _EDGE_M, bounds[2] - _EDGE_M, bounds[3] - _EDGE_M)
    if box[0] >= box[2] or box[1] >= box[3]:
        return []
    roads = [(i, *way) for i, way in sorted(osm.elements.ways.items()) if road_tags.is_road(way[1])]
    roads = [(i, nodes, tags) for i, nodes, tags in roads if tags["highway"] != "raceway"]
    usable = [nodes for _, nodes, tags in roads if not road_tags.reason_to_skip(tags)]
    uses = Counter(node for nodes in usable for node in nodes)
    twins = _twins(osm, usable)
    edge_nodes = itertools.count(_FIRST_EDGE_NODE, -1)
    ways = []
    for map_id, nodes, tags in roads:
        points = osm.points(nodes)
        reason: str | None = road_tags.reason_to_skip(tags)
        leads_on = sum(uses[node] > 1 for node in nodes) > 1
        if not reason and not leads_on and road_tags.is_short_drive(tags, _length_m(points)):
            reason = "driveways"
        if within(points, box).any() and (reason or not osm.is_whole(nodes)):
            counts[reason or "broken"] += 1
        for run in [] if reason else osm.runs(nodes):
            distinct = [node for node, _ in itertools.groupby(twins.get(node, node) for node in run)]
            for piece, line in _crop(distinct, osm.points(distinct), box, edge_nodes):
                if len(piece) > 1 and (min(piece) > _FIRST_EDGE_NODE or _length_m(line) > _SHORTEST_STUB_M):
                    ways.append(road_tags.road(tags, piece, line, map_id))
    return ways


def read_raceways(osm: ProjectedMap, bounds: Box | None) -> list[Way]:
    """Whole, since a lap that is cut is no lap. With `bounds`, only the circuits that touch them."""
    found = []
    for _, (nodes, tags) in sorted(osm.elements.ways.items()):
        if tags.get("highway") == "raceway" and road_tags.is_road(tags):
            found += [road_tags.raceway(tags, run, osm.points(run)) for run in osm.runs(nodes)]
    if bounds is None or not found:
        return found
    pieces = [Segment(way, node, way.nodes[0], way.points) for way in found for node in way.nodes]
    labels = dict(zip((id(piece.way) for piece in pieces), parts(pieces).tolist(), strict=True))
    touching = {labels[id(way)] for way in found if within(way.points, bounds).any()}
    return [way for way in found if labels[id(way)] in touching]


def skipped_kinds(ways: Iterable[tuple[list[int], Tags]]) -> str:
    """The kinds of way that are not driven on, each with its count."""
    counts = Counter(kind for _, tags in ways if (kind := road_tags.skipped_kind(tags)))
    return ", ".join(f"{kind} {count}" for kind, count in counts.most_common())


def _length_m(points: Array) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def _twins(osm: ProjectedMap, roads: list[list[int]]) -> dict[int, int]:
    """Neighbouring nodes on one spot become one node, in every way that has either."""
    twins: dict[int, int] = {}

    def first(node: int) -> int:
        while node in twins:
            node = twins[node]
        return node

    for run in (run for nodes in roads for run in osm.runs(nodes)):
        for step in np.flatnonzero(np.hypot(*np.diff(osm.points(run), axis=0).T) < _SAME_SPOT_M):
            kept, twin = first(run[step]), first(run[step + 1])
            if kept != twin:
                twins[twin] = kept
    return {node: first(node) for node in twins}


def _crop(
    nodes: list[int], points: Array, box: Box, edge_nodes: Iterator[int]
) -> Iterator[tuple[list[int], Array]]:
    """The pieces inside `box`. Each cut end is a new node, which no other way shares."""
    inside = within(points, box)
    if inside.all():
        yield nodes, points
        return
    piece: list[tuple[int, Array]] = []
    for index, (start, end) in enumerate(itertools.pairwise(points)):
        enter, leave = _shares_inside(start, end, box)
        if (leave - enter) * math.dist(start, end) >= _SAME_SPOT_M:
            if not piece:
                piece.append(
                    (nodes[index] if inside[index] else next(edge_nodes), start + enter * (end - start))
                )
            piece.append(
                (nodes[index + 1] if inside[index + 1] else next(edge_nodes), start + leave * (end - start))
            )
        if piece and (not inside[index + 1] or index == len(points) - 2):
            yield [node for node, _ in piece], np.array([point for _, point in piece])
            piece = []


def _shares_inside(start: Array, end: Array, box: Box) -> tuple[float, float]:
    """How far along a segment it enters and leaves the box (Liang and Barsky)."""
    enter, leave = 0.0, 1.0
    for axis in (0, 1):
        step, low, high = end[axis] - start[axis], box[axis] - start[axis], box[axis + 2] - start[axis]
        if step:
            enter, leave = max(enter, min(low / step, high / step)), min(leave, max(low / step, high / step))
        elif low > 0 or high < 0:
            return 1.0, 0.0
    return enter, leave
