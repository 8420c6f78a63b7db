"""The turning circles at the ends of an open road, and the line that goes out and back round them."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.alignment import STEP_M
from anywheel_renderer.world.maps.track.lines import resampled
from anywheel_renderer.world.network.linking import add_turning_circle, link_roads
from anywheel_renderer.world.network.parts import TurningCircle
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.road import Road

_MARGIN_M = 4.5  # of asphalt outside the line that is driven
_SWING_M = 14.0  # the radius of the bend out of the lane


def radius_m(width_m: float) -> float:
    return max(9.0, width_m / 2 + 2.0) + _MARGIN_M


def neck_m(width_m: float) -> float:
    """From where the road starts to widen to the circle's centre, which is the road's end."""
    return 2 * radius_m(width_m)


def out_and_back(road: Road) -> tuple[RoadNetwork, Route]:
    """The network of an open road, and the route along one lane, round the far circle and back."""
    network = link_roads([road])
    for lane, end_m in enumerate((road.length, 0.0)):
        width_m, yaw = road.width(end_m), road.heading(end_m) + lane * math.pi
        paved_m = radius_m(width_m)
        circle = TurningCircle(road.to_world(end_m), paved_m, paved_m - _MARGIN_M, yaw, neck_m(width_m))
        add_turning_circle(network, lane, 1 - lane, circle)
    side = 1 if road.left_hand else -1
    first, last = neck_m(road.widths[0]), road.length - neck_m(road.widths[-1])
    s = np.linspace(first, last, round((last - first) / STEP_M) + 2)
    offsets = side * np.interp(s, road.stations, road.widths) / 4
    parts = [road.line(s, offsets), _turn(road, 1, side), road.line(s, -offsets)[::-1], _turn(road, -1, side)]
    return network, Route(
        resampled(np.vstack(parts), STEP_M, closed=True),
        min(float(road.widths.min()) / 2, 2 * _MARGIN_M - 1),
        closed=True,
        lanes=1,
        name=road.name,
        left_hand=road.left_hand,
        path=(0, 1),
    )


def _turn(road: Road, end: int, side: int) -> Array:
    """Swing out of the lane, go round the circle and swing back: three arcs that touch."""
    width_m = road.widths[-1 if end > 0 else 0]
    radius, lane = radius_m(width_m) - _MARGIN_M, width_m / 4
    swing = math.acos((lane + _SWING_M) / (radius + _SWING_M))
    out = np.linspace(0, swing, 12, endpoint=False)
    begin = (radius + _SWING_M) * math.sin(swing)
    entry = np.column_stack([_SWING_M * np.sin(out) - begin, lane + _SWING_M * (1 - np.cos(out))])
    angles = np.linspace(math.pi / 2 + swing, -math.pi / 2 - swing, 60)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return _placed(road, end, np.vstack([entry, circle, entry[::-1] * (1, -1)]) * (1, side))


def _placed(road: Road, end: int, local: Array) -> Array:
    """From metres beyond and to the left of an end."""
    s = road.length if end > 0 else 0.0
    cos, sin = end * math.cos(road.heading(s)), end * math.sin(road.heading(s))
    placed: Array = local @ np.array([[cos, sin, 0], [-sin, cos, 0]]) + road.to_world(s)
    return placed
