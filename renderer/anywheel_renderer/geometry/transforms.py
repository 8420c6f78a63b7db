"""4x4 matrices that act on column vectors, and quaternions as (w, x, y, z). Angles are in radians."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array

IDENTITY = np.eye(4)


def translation(x: float, y: float, z: float) -> Array:
    matrix = IDENTITY.copy()
    matrix[0, 3], matrix[1, 3], matrix[2, 3] = x, y, z
    return matrix


def scaling(x: float, y: float, z: float) -> Array:
    return np.diag([x, y, z, 1.0])


def rotation(axis: str, angle: float) -> Array:
    """Anticlockwise about "x", "y" or "z", seen from the axis's tip."""
    i, j = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    matrix = IDENTITY.copy()
    matrix[i, i] = matrix[j, j] = math.cos(angle)
    matrix[j, i] = math.sin(angle)
    matrix[i, j] = -math.sin(angle)
    return matrix


def pose_matrix(position: Sequence[float], orientation: Sequence[float]) -> Array:
    w, x, y, z = orientation
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), position[0]],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), position[1]],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), position[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def rigid_inverse(matrix: Array) -> Array:
    """The inverse of a rotation and translation."""
    inverse = IDENTITY.copy()
    inverse[:3, :3] = matrix[:3, :3].T
    inverse[:3, 3] = -(matrix[:3, 3] @ matrix[:3, :3])
    return inverse


def looking(eye: Sequence[float], target: Sequence[float]) -> Array:
    """The pose of a level camera (x right, y up, looking along -z) at `eye`, facing `target`."""
    dx, dy, dz = target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]
    yaw, pitch = math.atan2(dy, dx), math.atan2(dz, math.hypot(dx, dy))
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    return np.array(
        [
            [sy, -cy * sp, -cy * cp, eye[0]],
            [-cy, -sy * sp, -sy * cp, eye[1]],
            [0.0, cp, -sp, eye[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def quaternion(yaw: float, pitch: float, roll: float) -> tuple[float, float, float, float]:
    """Of turns about z, then the new y, then the new x."""
    cy, cp, cr = math.cos(yaw / 2), math.cos(pitch / 2), math.cos(roll / 2)
    sy, sp, sr = math.sin(yaw / 2), math.sin(pitch / 2), math.sin(roll / 2)
    return (
        cy * cp * cr + sy * sp * sr,
        cy * cp * sr - sy * sp * cr,
        cy * sp * cr + sy * cp * sr,
        sy * cp * cr - cy * sp * sr,
    )


def blend_orientations(
    a: Sequence[float], b: Sequence[float], share: float
) -> tuple[float, float, float, float]:
    """The short way from one quaternion to a nearby one."""
    (aw, ax, ay, az), (bw, bx, by, bz) = a, b
    p, q = 1 - share, share if aw * bw + ax * bx + ay * by + az * bz >= 0 else -share
    w, x, y, z = aw * p + bw * q, ax * p + bx * q, ay * p + by * q, az * p + bz * q
    length = math.hypot(w, x, y, z)
    return w / length, x / length, y / length, z / length


def orientation_of(matrix: Array) -> list[float]:
    """The quaternion of a rotation, from its largest component so that it is always accurate (Shepperd)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix[:3, :3].tolist()
    diagonal = xx + yy + zz, xx - yy - zz, yy - xx - zz, zz - xx - yy
    rows = (
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    )
    w, x, y, z = rows[diagonal.index(max(diagonal))]
    length = math.hypot(w, x, y, z)
    return [w / length, x / length, y / length, z / length]
