"""Rails, signs and arrows along the valley's loop."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.alignment import STEP_M, smoothed
from anywheel_renderer.world.furniture import beside
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.valley import plan
from anywheel_renderer.world.valley.loop import Loop

_TIGHT = 1 / 95  # the curvature from which a bend gets chevrons


def furnish(site: Site, loop: Loop) -> None:
    road = loop.road
    leaves, returns = loop.country
    furniture.start_gantry(site, road, gap_m=1.0)
    s, curvatures = road.stations[:-1], road.curvatures()[:-1]
    country = (s > leaves) & (s < returns)
    for side in (-1, 1):
        outward = road.line(s, side * 26.0)
        land = site.terrain.height(outward[:, 0], outward[:, 1])
        risky = (outward[:, 2] - land > 3.2) | (land < site.water_z + 0.5) | (curvatures * side < -1 / 40)
        for start, end in _stretches(s, (smoothed(risky * 1.0, 110) > 0.12) & country):
            furniture.guard_rail(site, road, start, end, side)
    last = -math.inf
    for station, curvature in zip(s[country].tolist(), curvatures[country].tolist(), strict=True):
        if abs(curvature) > _TIGHT and station - last > 5 + 0.2 / abs(curvature):
            turn, last = (1 if curvature > 0 else -1), station
            furniture.bend_marker(site, beside(road, station, -turn, 1.9), turn)

    for y, turn in ((plan.WEST_GATE_Y, 1), (plan.EAST_GATE_Y, -1)):
        corner = road.from_world(plan.TURN_X, y)[0]
        furniture.signpost(site, beside(road, corner - 13.5, -1, 2.1), "place.forest", turn)
        for before in (20, 42):
            _arrow(site, road, corner - before, turn)
    for station, place in (
        (leaves + 25, "forest"),
        (loop.places["forest"] + 90, "mountain"),
        (loop.climb[0] - 60, "mountain"),
        (loop.climb[1], "city"),
        (returns - 620, "city"),
    ):
        furniture.signpost(site, beside(road, station, -1, 3.6), f"place.{place}")
    for station, limit in road.limits:
        furniture.speed_sign(site, beside(road, station, -1, 2.0), round(limit))


def _stretches(s: Array, chosen: Array) -> list[tuple[float, float]]:
    ends = np.flatnonzero(np.diff(chosen)).reshape(-1, 2)
    return [(s[first], s[last]) for first, last in ends if (last - first) * STEP_M > 30]


def _arrow(site: Site, road: Road, station: float, turn: int) -> None:
    """Yellow paint in the lane, which bends to the left (1) or right (-1)."""
    parts = (
        [(-3.0, -0.75), (0.4, -0.75), (0.4, -0.35), (-3.0, -0.35)],
        [(0.4, -0.75), (1.6, -0.35), (1.6, 0.3), (0.4, 0.3)],
        [(-0.4, 0.3), (2.4, 0.3), (1.0, 1.2)],
    )
    arrow = Mesh.join(fan([(x, y, 0.012) for x, y in part], marked(palette.YELLOW)) for part in parts)
    pose = road.pose(station)
    site.add("verges", arrow.scaled(1, turn, 1).at(pose.x, pose.y, pose.z, pose.yaw))
