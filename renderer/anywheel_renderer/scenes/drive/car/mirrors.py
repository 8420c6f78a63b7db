"""The rear-view mirror and the door mirrors."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.geometry.surfaces import Finish, pipe, points, rounded_outline, sheet
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.scenes.drive.car import finishes
from anywheel_renderer.scenes.drive.car.cabin import Cabin

MIRROR_ASPECT = 3.2
_WIDTH_M = 0.21
_DOOR_SIZE_M = (0.15, 0.085)


def _housing(outline: Array, depth: float, finish: Finish) -> Mesh:
    lip = np.add(outline * (1.06, 1.14, 1), (0, 0, 0.004))
    back = [np.add(outline * k, (0, 0, -depth * z)) for k, z in ((0, 1), (0.8, 0.8))]
    return sheet(np.stack([*back, lip]), finish) + sheet(np.stack([lip, outline]), finishes.GRIP)


def _glass(outline: Array, left: float, right: float) -> Mesh:
    """Shows the picture between two shares of its width."""
    glass = fan(outline[:-1], "#e9eff5")
    x, y, _ = np.moveaxis(glass.positions / (*np.ptp(outline, axis=0)[:2], 1) + 0.5, -1, 0)
    return glass.with_params(points(left + (right - left) * x, y, 0))


def rear_view(fine: bool) -> tuple[Mesh, Mesh]:
    """Its housing and its glass, in the frame `layout.MIRROR`."""
    outline = rounded_outline(_WIDTH_M, _WIDTH_M / MIRROR_ASPECT, 0.022, 6 if fine else 2)
    stalk = pipe(
        [(0, 0.01, -0.02), (0, 0.04, -0.02), (0, 0.1, 0.04)],
        0.008,
        8 if fine else 4,
        finishes.GRIP,
        (1, 0, 0),
    )
    return _housing(outline, 0.035, finishes.GRIP) + stalk, _glass(outline, 1, 0)


def door_mirror(cabin: Cabin, fine: bool) -> tuple[Mesh, Mesh]:
    """The left one's housing, and the glass of both. Each shows its own side of the rear view's picture."""
    root = cabin.foot(np.array(4.9))
    at = np.add(root, (0, 0.155, 0.085))
    frame = looking(at.tolist(), np.add(at, (math.cos(0.3), math.sin(0.3), 0)).tolist())
    outline = rounded_outline(*_DOOR_SIZE_M, 0.03, 5 if fine else 1)
    arm = pipe(
        [np.add(root, (0.04, 0.02, -0.02)), np.add(at, (0.04, -0.02, -0.02))], 0.016, 4, finishes.CARBON
    )
    share = _DOOR_SIZE_M[0] / _DOOR_SIZE_M[1] / MIRROR_ASPECT
    left = _glass(outline, 1, 1 - share).transformed(frame)
    right = _glass(outline, 0, share).transformed(frame).scaled(1, -1, 1)
    return _housing(outline, 0.08, finishes.PAINT).transformed(frame) + arm, left + right
