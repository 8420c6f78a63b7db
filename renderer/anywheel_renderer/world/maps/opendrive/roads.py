"""Makes a road of the network, with its lanes, from a stretch of a file."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.opendrive.stretches import Strand, Stretch
from anywheel_renderer.world.network.linking import lay_lanes
from anywheel_renderer.world.network.parts import Survey
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Road

_KINDS = {"motorway": (0, 120.0), "town": (3, 50.0), "lowspeed": (4, 30.0)}
_COUNTRY = 2, 90.0
"""A type's rank, and its limit where the file gives none."""


def add_road(network: RoadNetwork, stretch: Stretch) -> dict[Strand, int]:
    """Its centre line is the middle of the driven lanes. Returns their indices in the network."""
    file_road, numbers = stretch.road, sorted(stretch.strands)
    along = any(map(file_road.runs_along, numbers))
    order = slice(None, None, 1 if along else -1)  # a one-way road runs the way of its traffic
    right, left = stretch.edges[numbers[0]][numbers[0] < 0], stretch.edges[numbers[-1]][numbers[-1] > 0]
    from_kerb = [stretch.strands[number] for number in sorted(numbers, key=abs, reverse=True)]
    forward = [strand for strand in from_kerb if file_road.runs_along(strand.number) == along]
    back = [strand for strand in from_kerb if strand not in forward]
    road = Road(
        ((left + right) / 2)[order],
        np.maximum(np.linalg.norm((left - right)[order, :2], axis=1), 0.1),
        lanes=len(numbers),
        name=file_road.name if file_road.name.lower() not in ("", "unknown") else f"road {file_road.id}",
        one_way=not back,
        left_hand=file_road.left_hand,
        lanes_back=len(back),
        rank=_usual(file_road.kind_at(stretch.section.start)[0])[0],
    )
    limits = _limits_kmh(stretch, forward[0])[order]
    changes = np.flatnonzero(np.diff(limits, prepend=0.0))
    road.limits = np.column_stack([road.stations[changes], limits[changes]]).tolist()
    indices = {}
    for strands, is_forward in ((forward, True), (back, False)):
        lanes = list(lay_lanes(len(network.roads), road, is_forward, len(strands), len(network.lanes)))
        for strand, lane in zip(strands, lanes, strict=True):
            lane.survey = Survey(file_road.id, "", strand.rows[:: 1 if is_forward else -1].tobytes())
            indices[strand] = len(network.lanes)
            network.lanes.append(lane)
    network.roads.append(road)
    return indices


def _usual(kind: str) -> tuple[int, float]:
    return _KINDS.get("town" if kind.startswith("town") else kind, _COUNTRY)


def _limits_kmh(stretch: Stretch, strand: Strand) -> Array:
    """At each s. A lane's own limit comes first, then the road's, then its signs, then its type."""
    road = stretch.road
    along = road.runs_along(strand.number)
    limits = np.full(len(stretch.s), _COUNTRY[1])
    signs = sorted(sign for sign in road.signs if sign.kind == "limit" and sign.along == along)
    for start, kind, _ in road.kinds:
        limits[stretch.s >= start] = _usual(kind)[1]
    for sign in signs if along else signs[::-1]:
        limits[stretch.s >= sign.s if along else stretch.s <= sign.s] = sign.limit_kmh
    unposted = limits.copy()
    for start, _, kmh in road.kinds:
        limits = np.where(stretch.s >= start, kmh or unposted, limits)
    for start, kmh in stretch.section.lanes[strand.number].limits:
        limits[stretch.s >= start] = kmh
    return limits
