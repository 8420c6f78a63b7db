"""What a car can hit."""

from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.geometry.arrays import Array


@dataclass
class Obstacles:
    """Rows of plain numbers, in metres and radians."""

    boxes: Array = field(default_factory=lambda: np.zeros((0, 7)))
    """Walls, buildings and rails: centre x, y, z; half length, half width, half height; yaw."""
    posts: Array = field(default_factory=lambda: np.zeros((0, 5)))
    """Trunks and poles, upright: x, y, z of the foot; radius; height."""
    cones: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """Loose traffic cones: x, y, z of the middle of the base."""
    nets: Array = field(default_factory=lambda: np.zeros((0, 7)))
    """Boxes that are not drawn, which keep a flying car on its course. A camera passes through them."""


CONE_HEIGHT_M = 0.7
CONE_HALF_BASE_M = 0.2
