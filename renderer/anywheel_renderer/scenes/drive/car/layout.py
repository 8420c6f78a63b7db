"""Where things are in the cockpit, measured from the driver's eye: x forward, y left and z up.

A frame has x right, y up and z toward the driver.
"""

import math

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.transforms import looking


def _frame(at: Vec3, lean_deg: float, turn_deg: float = 0.0) -> Array:
    """Leaning makes it face upward, and turning makes it face the left."""
    lean, turn = math.radians(lean_deg), math.radians(turn_deg)
    return looking(at, (at[0] + math.cos(turn), at[1] - math.sin(turn), at[2] - math.tan(lean)))


MIDDLE_Y = -0.35
FLOOR_Z = -0.88
FASCIA_X = 0.74
BULKHEAD_X = -0.56

WHEEL = _frame((0.435, 0, -0.278), 20)
DIALS = _frame((0.69, 0, -0.266), 18)
SCREEN = _frame((0.675, MIDDLE_Y - 0.065, -0.272), 14, 14)
SCREEN_SIZE_M = (0.26, 0.15)
MIRROR = _frame((0.55, MIDDLE_Y, 0.165), -3, 14)
