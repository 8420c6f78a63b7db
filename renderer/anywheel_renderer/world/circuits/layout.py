"""The line of a circuit, with its hills and its banking."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.world.alignment import STEP_M, closed_line, smoothed
from anywheel_renderer.world.road import Road

WIDTH_M = 14.0
_EASING_M = 14.0  # of a bend's entry and exit
_TWIST_M = 70.0  # from level to fully banked
_FULLY_BANKED = 1 / 60  # a curvature
_HILL_M = 110.0


@dataclass(frozen=True)
class Layout:
    corners: tuple[tuple[float, float, float], ...]
    """The x, y and radius of each. The first is the start line, on a straight."""
    heights: tuple[tuple[float, float], ...]
    """Stations, and the height of the lower edge at each."""
    bank_deg: float
    """In the tightest bends."""
    jumps: tuple[float, ...]
    """The station of each ramp's lip. A straight must follow it."""

    def road(self, name: str) -> Road:
        flat = np.column_stack([smoothed(axis, _EASING_M) for axis in closed_line(self.corners).T])
        level = Road(np.column_stack([flat, np.zeros(len(flat))]), WIDTH_M, closed=True)
        s, bends = level.stations[:-1], np.clip(level.curvatures()[:-1] / _FULLY_BANKED, -1, 1)
        rises = -smoothed(bends, _TWIST_M) * math.tan(math.radians(self.bank_deg))
        stations, heights = np.transpose(self.heights)
        hills = smoothed(np.interp(s, stations, heights, period=level.length), _HILL_M)
        z = hills + smoothed(np.abs(rises), 10 * STEP_M) * WIDTH_M / 2
        banks = np.column_stack([level.stations, np.append(rises, rises[0])]).tolist()
        return Road(np.column_stack([flat, z]), WIDTH_M, closed=True, one_way=True, name=name, banks=banks)
