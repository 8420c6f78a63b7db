"""Reads a bare hand as if it were a controller: a fist grabs, and raising its thumb presses the pedal."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.shell.xr.tracking import Hand

JOINTS = 26
_THUMB_TIP, _INDEX_MIDDLE = 5, 8
_FINGER_ROOTS = (6, 11, 16, 21)  # each finger has five joints, from its metacarpal to its tip
_OPEN, _CLOSED = 0.92, 0.55  # a finger's reach over its length
_THUMB_DOWN_M, _THUMB_UP_M = 0.05, 0.075
_PALM_TO_GRIP = {
    "right": np.array([[0, 0, 1, 0], [1, 0, 0, -0.03], [0, 1, 0, 0], [0, 0, 0, 1]]),
    "left": np.array([[0, 0, -1, 0], [-1, 0, 0, -0.03], [0, 1, 0, 0], [0, 0, 0, 1]]),
}


def _share(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)


def bare_hand(side: str, palm: Array, joints: Sequence[Vec3]) -> Hand:
    """`joints` are in the order of XR_EXT_hand_tracking."""
    reach = sum(math.dist(joints[root], joints[root + 4]) for root in _FINGER_ROOTS)
    length = sum(
        math.dist(joints[root + i], joints[root + i + 1]) for root in _FINGER_ROOTS for i in range(4)
    )
    grip = _share(reach / max(length, 1e-6), _OPEN, _CLOSED)
    thumb = _share(math.dist(joints[_THUMB_TIP], joints[_INDEX_MIDDLE]), _THUMB_DOWN_M, _THUMB_UP_M)
    return Hand(palm @ _PALM_TO_GRIP[side], grip, thumb if grip > 0.6 else 0.0)
