"""A road wheel."""

import math

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import grid_quads
from anywheel_renderer.geometry.surfaces import points, spun
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.scenes.drive.car import finishes

_RIM = 0.76  # of the tyre's radius
_SPOKES = 5


def wheel(axle: AxleSpec, fine: bool) -> Mesh:
    """About the y axis, with its face to the left."""
    sides = 32 if fine else 14
    # Radii are shares of the tyre's, and heights are shares of its half width.
    if fine:
        wall = [(1, 0.66), (0.965, 0.92), (0.87, 1), (_RIM, 0.93)]
        tyre = [(0.95, -0.95), (1, -0.66), *wall]
    else:
        tyre = [(1, -0.9), (1, 0.78), (_RIM, 0.98)]
    parts = [
        spun(tyre, sides, finishes.RUBBER),
        spun([(0, -0.9), tyre[0]], sides if fine else sides // 2, finishes.HOLLOW),
        spun([tyre[-1], (_RIM - 0.06, 0.96)], sides, finishes.ALLOY),
        spun([(_RIM - 0.06, 0.96), (0, -0.85)], sides, finishes.HOLLOW),
        spun([(0.5, 0.55), (0, 0.55)], sides if fine else 10, finishes.STEEL),
        spun([(0.17, 0.86), (0, 0.95)], 20 if fine else _SPOKES, finishes.ALLOY),
    ]
    if fine:
        parts.append(spun([(0.08, 0.9), (0.07, 0.98), (0, 1)], 12, finishes.PAINT))
    spoke = _spoke(-1, 0.025, fine) + _spoke(1, 0.025, fine) if fine else _spoke(0, 0.07, fine)
    parts += [spoke.turned("z", math.tau * i / _SPOKES) for i in range(_SPOKES)]
    whole = Mesh.join(parts).scaled(axle.radius_m, axle.radius_m, axle.width_m / 2)
    return whole.turned("x", -math.pi / 2)


def _spoke(splay: float, half: float, fine: bool) -> Mesh:
    radius = np.array([[0.1], [0.42], [_RIM - 0.04]] if fine else [[0.1], [_RIM - 0.04]])
    face = np.interp(radius, (0.1, 0.42, _RIM), (0.88, 0.97, 0.95))
    y = splay * (0.025 + 0.2 * radius**2) + half * np.array([1.3, 0.7, -0.7, -1.3])
    return Mesh.quads(grid_quads(points(radius, y, face - (0.22, 0, 0, 0.22))), *finishes.ALLOY)
