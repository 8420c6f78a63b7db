"""The meshes of signal poles, their heads and signs. Each faces +x."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from anywheel_renderer.drive.signal_posts import POLE_RADIUS_M, Fitting, Post
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, lathe, tube
from anywheel_renderer.world import palette
from anywheel_renderer.world.furniture import sign_face, sign_plate

FRONT_M = 0.26
"""From the axis of a pole to the lenses."""
LENSES = {"lights": (0.14, (-0.33, 0.0, 0.33)), "walk": (0.13, (-0.16, 0.0, 0.16))}
"""Their radius, and the heights of green, amber and red above the middle of the head."""
_HOUSING, _POLE = "#1d2127", "#59626c"
_UNLIT = ("#17382a", "#45361a", "#471c1c")
_LETTERS = (
    (
        (1, 0.75),
        (0.5, 1),
        (-0.6, 1),
        (-1, 0.65),
        (-0.8, 0.15),
        (0.8, -0.15),
        (1, -0.65),
        (0.6, -1),
        (-1, -0.9),
    ),
    ((-1.2, 1), (1.2, 1), (0, 1), (0, -1.1)),
    ((-0.5, 1), (0.5, 1), (1, 0.65), (1, -0.65), (0.5, -1), (-0.5, -1), (-1, -0.65), (-1, 0.65), (-0.5, 1)),
    ((-1, -1.1), (-1, 1), (0.5, 1), (1, 0.7), (1, 0.2), (0.5, -0.1), (-1, -0.1)),
)


def post_mesh(post: Post) -> Mesh:
    """Where it stands in the world."""
    x, y, z = post.foot
    top_m = max(fitting.place[2] for fitting in post.fittings) - z + 0.2
    parts = [lathe([(POLE_RADIUS_M, -0.5), (0.7 * POLE_RADIUS_M, top_m)], 5, _POLE).moved(x, y, z)]
    for fitting in post.fittings:
        parts.append(_fitting(fitting.kind).at(*fitting.place, fitting.yaw))
        if math.dist(fitting.place[:2], (x, y)) > 0.5:
            parts.append(
                tube([(x, y, z + top_m - 0.1), (*fitting.place[:2], z + top_m - 0.1)], 0.06, 4, _POLE)
            )
    return Mesh.join(parts)


def lens_centres(fitting: Fitting) -> list[tuple[float, float, float]]:
    """Of green, amber and red."""
    (x, y, z), out_m = fitting.place, FRONT_M + 0.02
    x, y = x + out_m * math.cos(fitting.yaw), y + out_m * math.sin(fitting.yaw)
    return [(x, y, z + rise_m) for rise_m in LENSES[fitting.kind][1]]


def _polygon(sides: int, radius_m: float, z: float = 0.0, start: float = 0.5) -> list[tuple[float, float]]:
    angles = (np.arange(sides) + start) * math.tau / sides
    return [(radius_m * math.cos(angle), z + radius_m * math.sin(angle)) for angle in angles.tolist()]


def _oblong(half_width_m: float, half_height_m: float) -> list[tuple[float, float]]:
    return [(half_width_m * y, half_height_m * z) for y, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _stroke(start: Sequence[float], end: Sequence[float]) -> Mesh:
    a, b = complex(*start), complex(*end)
    half = 0.019 * (b - a) / abs(b - a)
    corners = (a - half * (0.6 + 1j), b + half * (0.6 - 1j), b + half * (0.6 + 1j), a - half * (0.6 - 1j))
    return sign_face([(corner.real, corner.imag) for corner in corners], palette.WHITE, 0.11)


@cache
def _fitting(kind: str) -> Mesh:
    if kind == "stop":
        lines = [[(0.05 * y + 0.165 * (i - 1.5), 0.11 * z) for y, z in it] for i, it in enumerate(_LETTERS)]
        word = Mesh.join(_stroke(line[i], line[i + 1]) for line in lines for i in range(len(line) - 1))
        return (
            sign_plate(_polygon(8, 0.48), palette.WHITE)
            + sign_face(_polygon(8, 0.44), palette.RED, 0.09)
            + word
        )
    if kind == "give_way":
        outer, inner = (_polygon(3, radius_m, 0.1, start=0.25) for radius_m in (0.6, 0.38))
        return sign_plate(outer, palette.RED) + sign_face(inner, palette.WHITE, 0.09)
    radius_m, rises_m = LENSES[kind]
    half_m = rises_m[-1] + radius_m + 0.05
    parts = [box((0.2, 2 * radius_m + 0.08, 2 * half_m), _HOUSING, (FRONT_M - 0.11, 0, 0))]
    for colour, rise_m in zip(_UNLIT, rises_m, strict=True):
        if kind == "lights" or rise_m:
            parts.append(sign_face(_polygon(6, radius_m, rise_m), colour, FRONT_M).with_params((0, 0, 0)))
    if kind == "lights":  # a board with a white rim sets the lamps off from what is behind them
        parts.append(sign_plate(_oblong(0.35, half_m + 0.16), palette.WHITE))
        parts.append(sign_face(_oblong(0.3, half_m + 0.11), _HOUSING, 0.1).with_params((0, 0, 0)))
    return Mesh.join(parts)
