"""The steering wheel, in its own frame: x right, y up and z toward the driver."""

import math

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Finish, pebble, pipe, points, sheet, spun
from anywheel_renderer.scenes.drive.car import finishes

RIM_M = 0.18
_GRIP_M = 0.0155


def _arc(from_deg: float, to_deg: float, finish: Finish, step_deg: float, sides: int) -> Mesh:
    """Part of the rim, clockwise from the top."""
    angle = np.radians(np.linspace(from_deg, to_deg, math.ceil((to_deg - from_deg) / step_deg) + 1))[:, None]
    around = np.linspace(0, math.tau, sides + 1)
    normals = points(np.sin(angle) * np.cos(around), np.cos(angle) * np.cos(around), np.sin(around))
    return sheet(points(np.sin(angle), np.cos(angle), 0) * RIM_M + normals * _GRIP_M, finish, normals=normals)


def steering_wheel(fine: bool) -> Mesh:
    step, sides, steps = (4, 12, 5) if fine else (12, 5, 2)
    bands = [
        (-3, 3, finishes.MARKER),
        (3, 58, finishes.GRIP),
        (58, 125, finishes.SUEDE),
        (125, 235, finishes.GRIP),
        (235, 302, finishes.SUEDE),
        (302, 357, finishes.GRIP),
    ]
    parts = [_arc(a, b, finish, step, sides) for a, b, finish in bands]
    path = [(0.03, 0, -0.02), (0.1, 0, -0.016), (0.15, 0, -0.008), (RIM_M, 0, 0)]
    spoke = pipe(path, [0.036, 0.023, 0.017, 0.022], sides, finishes.SATIN).scaled(1, 1, 0.45)
    keys = pebble((0.05, 0.027, 0.012), finishes.GRIP, (0.098, 0, 0.002), steps)
    parts += [(spoke + keys).turned("z", angle) for angle in (0, math.pi)]
    parts += [
        spoke.turned("z", -math.pi / 2),
        pebble((0.125, 0.1, 0.06), finishes.GRIP, (0, -0.004, -0.012), steps + fine, 0.7),
        spun([(0.021, 0.014), (0.02, 0.02), (0.016, 0.02)], 2 * sides, finishes.SATIN),
        spun([(0.016, 0.02), (0, 0.021)], 2 * sides, finishes.PAINT),
    ]
    return finishes.sheltered(Mesh.join(parts))


def plain_steering_wheel() -> Mesh:
    """For the view from outside."""
    return _arc(0, 360, finishes.GRIP, 36, 3)
