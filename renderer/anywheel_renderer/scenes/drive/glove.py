"""A right racing glove, in the frame of OpenXR's grip pose.

The fist closes round the z axis, thumb toward -z. The back of the hand faces +x, and the wrist is at +y.
"""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Finish, pebble, points, sheet, subdivided
from anywheel_renderer.scenes.drive.car.finishes import sheltered

_CLOTH = Finish("#e2412f", (0.1, 0, 0))
_TRIM = Finish("#f4f4f0", (0.1, 0, 0))
_SUEDE = Finish("#666c7a")
_ARMOUR = Finish("#262930", (0.3, 0, 0))

# From the index to the little finger: the knuckle, the size, the fan when open, and the bends round the rim.
_FINGERS = (
    ((0.031, -0.004, -0.029), 0.96, -0.13, (46, 64, 52)),
    ((0.034, -0.006, -0.0095), 1.0, -0.03, (51, 64, 50)),
    ((0.033, -0.004, 0.010), 0.96, 0.07, (46, 64, 52)),
    ((0.029, 0.003, 0.028), 0.85, 0.2, (35, 62, 58)),
)
_BONES_M = np.array([0.042, 0.026, 0.022])
_OPEN_BENDS_DEG = np.array([10, 16, 10])
_FINGER_RADII_M = np.array([0.0112, 0.0104, 0.0096, 0.0088])

_OPEN_THUMB = np.array(
    [(0.03, 0.07, -0.004), (0.017, 0.044, -0.037), (0.008, 0.018, -0.056), (0.005, -0.006, -0.067)]
)
_SHUT_THUMB = np.array(
    [(0.03, 0.07, -0.004), (0.011, 0.045, -0.031), (-0.014, 0.026, -0.043), (-0.03, 0.006, -0.05)]
)
_THUMB_RADII_M = np.array([0.015, 0.0155, 0.0118, 0.0102])

# Oval sections from the knuckles to the arm: the centre's x, y and z, half thickness and half width.
_PALM = (
    (0.032, -0.013, -0.003, 0.0, 0.0),
    (0.032, -0.008, -0.002, 0.011, 0.036),
    (0.032, 0.008, 0.0, 0.0155, 0.0425),
    (0.032, 0.038, 0.003, 0.018, 0.041),
    (0.033, 0.064, 0.008, 0.0195, 0.034),
    (0.035, 0.082, 0.013, 0.0185, 0.026),
)
_STRAP = (
    (0.035, 0.078, 0.012, 0.018, 0.026),
    (0.035, 0.08, 0.0125, 0.0215, 0.03),
    (0.036, 0.094, 0.016, 0.0215, 0.029),
)
_CUFF = (_STRAP[-1], (0.038, 0.114, 0.022, 0.0245, 0.031))
_HEM = (_CUFF[-1], (0.039, 0.122, 0.0245, 0.026, 0.0325))
_SLEEVE = (_HEM[-1], (0.04, 0.129, 0.0265, 0.02, 0.026), (0.04, 0.132, 0.027, 0.0, 0.0))


def gloves(curls: Sequence[float], fine: bool) -> list[Mesh]:
    """One for each curl, from 0 (open) to 1 (closed on the rim)."""
    body = _body(fine)
    return [sheltered(Mesh.join([body, *_digits(curl, fine)])) for curl in curls]


def _body(fine: bool) -> Mesh:
    sides = 24 if fine else 10
    palm = _ovals(_PALM, sides)
    bearing = (np.arange(sides) + 0.5) * math.tau / sides
    inner = np.cos(bearing) < -0.35
    behind_knuckles = np.arange(len(_PALM) - 1)[:, None] >= 2
    stripe = behind_knuckles & (np.cos(bearing) > (0.98 if fine else 0.9))
    parts = [
        sheet(palm, _SUEDE, where=inner),
        sheet(palm, _TRIM, where=stripe),
        sheet(palm, _CLOTH, where=~inner & ~stripe),
    ]
    for sections, finish in ((_STRAP, _ARMOUR), (_CUFF, _CLOTH), (_HEM, _TRIM), (_SLEEVE, _ARMOUR)):
        parts.append(sheet(_ovals(sections, sides), finish))
    parts.append(pebble((0.014, 0.024, 0.072), _ARMOUR, (0.0435, 0.004, -0.001), 4 if fine else 2, 0.7))
    return Mesh.join(parts)


def _ovals(sections: Sequence[Sequence[float]], sides: int) -> Array:
    x, y, z, half_thickness, half_width = np.array(sections).T[:, :, None]
    angle = np.linspace(0, math.tau, sides + 1)
    across, along = (np.sign(v) * np.abs(v.round(9)) ** 0.8 for v in (np.cos(angle), -np.sin(angle)))
    return points(x + half_thickness * across, y, z + half_width * along)


def _digits(curl: float, fine: bool) -> list[Mesh]:
    digits = [_digit(_OPEN_THUMB + (_SHUT_THUMB - _OPEN_THUMB) * curl, _THUMB_RADII_M, fine)]
    for knuckle, size, fan, bends_deg in _FINGERS:
        heading = np.radians(np.cumsum(_OPEN_BENDS_DEG + (bends_deg - _OPEN_BENDS_DEG) * curl))
        bones = points(-np.sin(heading), -np.cos(heading), fan * (1 - curl)) * _BONES_M[:, None] * size
        joints = np.cumsum(np.vstack([knuckle, bones]), axis=0)
        joints[0] -= 0.1 * bones[0]  # rooted inside the palm
        digits.append(_digit(joints, _FINGER_RADII_M * size, fine))
    return digits


def _digit(joints: Array, radii_m: Array, fine: bool) -> Mesh:
    """Three bones between four joints, with a round white tip."""
    if fine:
        bones, dome = np.array([0, 0.4, 0.8, 1.2, 1.8, 2.2, 2.7]), subdivided([0, math.pi / 2], 3)[1:]
    else:
        bones, dome = np.array([0, 1, 2, 2.7]), subdivided([0, math.pi / 2], 2)[1:]
    *place, radius = (np.interp(bones, range(4), column) for column in (*joints.T, radii_m))
    centres = points(*place)
    along = unit(np.gradient(centres, axis=0))
    # The dome's rings all have the last ring's centre, and lean more and more along the bone.
    ring = np.minimum(np.arange(len(bones) + len(dome)), len(bones) - 1)
    lean = np.concatenate([0 * bones, dome])[:, None, None]
    side = unit(np.cross((0, 0, 1), along))
    angle = np.linspace(0, math.tau, 13 if fine else 7)[:, None]
    around = side[ring, None] * np.cos(angle) + np.cross(along, side)[ring, None] * np.sin(angle)
    normals = around * np.cos(lean) + along[-1] * np.sin(lean)
    grid = centres[ring, None] + normals * radius[ring, None, None]
    tip = len(bones) - 2
    cloth = sheet(grid[: tip + 1], _CLOTH, normals=normals[: tip + 1])
    return cloth + sheet(grid[tip:], _TRIM, normals=normals[tip:])
