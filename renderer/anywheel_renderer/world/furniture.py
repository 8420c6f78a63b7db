"""What stands beside a road: rails, barriers, signs, lamps, the start gantry and cones."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, raised, unit
from anywheel_renderer.geometry.mesh import Colour, Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import box, fan, grid_quads, lathe, loft, patch, tube
from anywheel_renderer.world import palette
from anywheel_renderer.world.obstacles import CONE_HALF_BASE_M, CONE_HEIGHT_M
from anywheel_renderer.world.paving.design import SHOULDER_M
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.strips import paint_patch
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.world import Caption

ALOFT = "paving"
"""The layer for the parts of a bridge: it casts no baked shade, which would fall on the deck too."""
_BARRIER_M = 0.45
_REFLECTIVE = (0, 0.55, 0)  # a sign's face stays bright in the shade


def cone() -> Mesh:
    heights = np.array([0.04, 0.42, 0.68, 1.0]) * CONE_HEIGHT_M
    profile = np.column_stack([np.interp(heights, (0, CONE_HEIGHT_M), (0.165, 0.025)), heights])
    colours = (palette.ORANGE, palette.WHITE, palette.ORANGE)
    bands = [lathe(profile[i : i + 2], 7, colour).smoothed(70) for i, colour in enumerate(colours)]
    base = box((2 * CONE_HALF_BASE_M, 2 * CONE_HALF_BASE_M, 0.04), dimmed(palette.ORANGE, 0.85), (0, 0, 0.02))
    return Mesh.join([*bands, base]).with_params((0, 0.25, 0))


def beside(road: Road, s: float, side: int, gap_m: float) -> Pose:
    """A spot this far beyond the left (1) or right (-1) edge, facing the oncoming traffic."""
    return Pose(*road.to_world(s, side * (road.width(s) / 2 + gap_m)), road.heading(s) + math.pi)


def _stand(site: Site, mesh: Mesh, pose: Pose, layer: str = "trim") -> None:
    site.add(layer, mesh.at(pose.x, pose.y, pose.z, pose.yaw))


def _local(pose: Pose, x: float, y: float, z: float) -> Vec3:
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return pose.x + x * cos - y * sin, pose.y + x * sin + y * cos, pose.z + z


def _pole(site: Site, pose: Pose, y: float, height: float) -> Mesh:
    site.post(_local(pose, 0, y, -1), 0.07, height + 1)
    return lathe([(0.06, -1.5), (0.05, height)], 4, palette.STEEL).moved(0, y, 0)


def sign_face(outline: Sequence[Sequence[float]], colour: str, x: float) -> Mesh:
    """A convex (y, z) outline that faces +x."""
    return fan([(x, y, z) for y, z in outline], colour).with_params(_REFLECTIVE)


def sign_plate(outline: Sequence[Sequence[float]], colour: str) -> Mesh:
    front = sign_face(outline, colour, 0.07)
    return front + front.inside_out().painted(palette.STEEL).with_params((0, 0, 0))


def _rectangle(half_width: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(-half_width, bottom), (half_width, bottom), (half_width, top), (-half_width, top)]


def _chevron(y: float, z: float, size: float, turn: int, colour: str) -> Mesh:
    """Points to the driver's left when `turn` is 1."""
    arms = [
        [(0.25, 0), (0.75, 0), (-0.25, 1), (-0.75, 1)],
        [(-0.75, -1), (-0.25, -1), (0.75, 0), (0.25, 0)],
    ]
    mesh = Mesh.join(sign_face(np.multiply(arm, size).tolist(), colour, 0.1) for arm in arms)
    return mesh.scaled(1, -turn, 1).moved(0, y, z)


def bend_marker(site: Site, pose: Pose, turn: int) -> None:
    """A red and white chevron on the outside of a bend to the left (1) or right (-1)."""
    board = sign_plate(_rectangle(0.5, 1.15, 2.05), palette.RED) + _chevron(0, 1.6, 0.34, turn, palette.WHITE)
    _stand(site, board + _pole(site, pose, 0, 1.9), pose)


def speed_sign(site: Site, pose: Pose, limit_kmh: int) -> None:
    circle = np.column_stack([np.cos(angles := np.arange(14) * math.tau / 14), np.sin(angles)])
    disc = sign_plate((circle * 0.55 + (0, 2.5)).tolist(), palette.RED)
    disc += sign_face((circle * 0.42 + (0, 2.5)).tolist(), palette.WHITE, 0.09)
    _stand(site, disc + _pole(site, pose, 0, 2.8), pose)
    height = 0.36 if limit_kmh < 100 else 0.29
    site.captions.append(Caption(str(limit_kmh), _local(pose, 0.11, 0, 2.5), pose.yaw, height, palette.NIGHT))


def signpost(site: Site, pose: Pose, text: str, turn: int = 0) -> None:
    """A blue board that names the next place, with an arrow to the left (1), right (-1) or ahead (0)."""
    board = sign_plate(_rectangle(2.0, 2.2, 3.4), palette.WHITE) + sign_face(
        _rectangle(1.93, 2.27, 3.33), palette.SIGN_BLUE, 0.085
    )
    arrow = _chevron(0, 0, 0.3, 1, palette.WHITE).turned("x", (turn - 1) * math.pi / 2)
    end = -1 if turn == 1 else 1
    posts = _pole(site, pose, -1.4, 3.3) + _pole(site, pose, 1.4, 3.3)
    _stand(site, board + arrow.moved(0, 1.48 * end, 2.8) + posts, pose)
    site.captions.append(Caption(text, _local(pose, 0.11, -0.4 * end, 2.8), pose.yaw, 0.44, palette.WHITE))


@cache
def _lamp() -> Mesh:
    arm = tube(
        [(0, 0, -0.2), (0, 0, 6.4), (0.5, 0, 7.1), (1.9, 0, 7.3)],
        (0.12, 0.07, 0.06, 0.05),
        4,
        palette.IRON,
        (0, 1, 0),
    )
    head = box((0.9, 0.34, 0.14), palette.IRON, (1.95, 0, 7.28), bottom=False)
    return arm + head + patch(1.95, 0, 0.45, 0.17, 7.21, "#fff3cf").inside_out().with_params((0, 1, 0))


def street_lamp(site: Site, pose: Pose) -> None:
    """Its arm reaches the way that the pose faces."""
    _stand(site, _lamp(), pose)
    site.post((pose.x, pose.y, pose.z - 0.5), 0.12, 7.0)


def guard_rail(site: Site, road: Road, start: float, end: float, side: int) -> None:
    """Along the left (1) or right (-1) shoulder. Its ends flare away from the road and dip to the ground."""
    s = np.linspace(start, end, int((end - start) / 3.5) + 2)
    tip = np.isin(np.arange(len(s)), (0, len(s) - 1))
    offset = side * (np.interp(s, road.stations, road.widths) / 2 + SHOULDER_M - 0.1 + 0.9 * tip)
    profile = ((0.0, 0.45), (0.09, 0.62), (0.0, 0.79))[::side]
    lines = [
        road.line(s, offset - side * bulge) + np.outer(z - 0.85 * tip, (0, 0, 1)) for bulge, z in profile
    ]
    beam = loft(np.stack(lines, axis=0), palette.STEEL, closed=False)
    site.add("trim", (beam + beam.inside_out().painted(dimmed(palette.STEEL, 0.85))).with_params((0, 0.2, 0)))
    feet = road.line(s, offset + side * 0.08)
    stake = lathe([(0.09, -0.8), (0.09, 0.74)], 3, dimmed(palette.STEEL, 0.7))
    site.add("trim", Mesh.join(stake.moved(*foot) for foot in feet[1:-1].tolist()))
    block_along(site, feet + np.array([0, 0, 0.3]), 0.3, 1.7)


def barrier(site: Site, face: Array, side: int, colours: Colour) -> None:
    """A low wall whose foot runs along a line, on the left (1) or right (-1) of the road."""
    outward = raised(unit(np.gradient(face[:, :2], axis=0))[:, ::-1] * (-1, 1), 0.0) * side * _BARRIER_M
    low, high = np.array([0, 0, -0.9]), np.array([0, 0, 1.0])
    rings = np.stack([face + low, face + high, face + outward + high, face + outward + low][::-side], axis=1)
    mesh = Mesh.quads(
        grid_quads(rings), np.broadcast_to(rgba(colours), (len(face) - 1, 1, 4)).repeat(3, axis=0)
    )
    mesh += Mesh.join(loft([ring[:2], ring[:1:-1]], palette.CONCRETE) for ring in rings[[0, -1]])
    x, y, z = mesh.positions.mean(axis=1).T
    aloft = z - site.terrain.height(x, y) > 2.5
    site.add("solids", mesh.only(~aloft).with_params((0, 0.25, 0)))
    site.add(ALOFT, mesh.painted(marked(mesh.vertices["colour"])).only(aloft))
    block_along(site, face + outward / 2 + (0, 0, 0.4), _BARRIER_M, 1.8 + np.abs(np.diff(face[:, 2])))


def block_along(
    site: Site, line: Array, thickness_m: float, height_m: float | Array, *, nets: bool = False
) -> None:
    """Make a wall solid, given the line through its middle."""
    steps = np.diff(line, axis=0)
    sizes = np.column_stack(np.broadcast_arrays(np.linalg.norm(steps, axis=1) + 0.1, thickness_m, height_m))
    site.block_all(line[:-1] + steps / 2, sizes, np.arctan2(steps[:, 1], steps[:, 0]), nets=nets)


def start_gantry(site: Site, road: Road, gap_m: float = 2.2) -> None:
    """A banner and a chequered line at station 0."""
    half = road.width(0) / 2
    pose = Pose(*road.to_world(0), road.heading(0) + math.pi)
    span = half + gap_m
    parts = [box((0.5, 2 * span + 0.6, 1.7), palette.NIGHT, (0, 0, 6.6))]
    for side in (-1, 1):
        parts.append(box((0.6, 0.6, 6.3), palette.RED, (0, side * span, 2.6)))
        site.block(_local(pose, 0, side * span, 2.6), (0.6, 0.6, 6.3), pose.yaw)
        for column in range(5):
            for row in range(column % 2, 4, 2):
                square = sign_face(_rectangle(0.18, 0, 0.36), palette.WHITE, 0.27)
                _stand(site, square.moved(0, side * (span - 0.1 - 0.36 * column), 5.88 + 0.36 * row), pose)
    _stand(site, Mesh.join(parts), pose, "solids")
    for x, yaw in ((0.28, pose.yaw), (-0.28, pose.yaw + math.pi)):
        site.captions.append(Caption("ANYWHEEL", _local(pose, x, 0, 6.6), yaw, 0.9, palette.YELLOW))
    edges = np.linspace(-half, half, round(half * 4) + 1).tolist()
    for row in range(3):
        for column in range(row % 2, len(edges) - 1, 2):
            along = (row * 0.5 - 0.75, row * 0.5 - 0.25)
            paint_patch(site, road, along, (edges[column], edges[column + 1]), palette.WHITE)
