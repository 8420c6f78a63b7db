"""The soft darkness on the ground under a car."""

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import grid_quads
from anywheel_renderer.geometry.surfaces import rounded_outline
from anywheel_renderer.physics.spec import CarSpec

_RINGS = ((0.3, 0), (0.12, 45), (-0.06, 135), (-0.3, 185))  # metres outside the body, and opacity


def ground_shade(spec: CarSpec) -> Mesh:
    """In the car's frame, for `Material.STAIN`."""
    # The overhangs are high off the road, and a shade as long as the body makes the car seem to hover.
    length, width = 0.88 * spec.body.length_m, spec.body.width_m
    rings = [rounded_outline(length + 2 * m, width + 2 * m, 0.4 + m, 3) for m, _ in _RINGS]
    grid = np.stack([*rings, 0 * rings[0]])
    colours = np.empty((*grid.shape[:2], 4))
    colours[:] = [[(8, 11, 20, alpha)] for _, alpha in (*_RINGS, _RINGS[-1])]
    return Mesh.quads(grid_quads(grid), grid_quads(colours))
