"""A point of view and its frustum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3

_SQUAREST = 1.2
_Row = tuple[float, float, float, float]


def centred_tangents(vertical_deg: float, aspect: float) -> tuple[float, float, float, float]:
    """A narrow picture gets a taller view, so that it is never less wide than that angle."""
    up = math.tan(math.radians(vertical_deg) / 2) * max(1.0, _SQUAREST / aspect)
    return -up * aspect, up * aspect, -up, up


@dataclass(slots=True)
class Camera:
    """It never changes. What follows from its pose is kept as plain floats, which cost less than arrays."""

    pose: Array
    """From the camera's frame (x right, y up, looking along -z) to the world."""
    tangents: tuple[float, float, float, float]
    """Of the angles to the left, right, bottom and top edges. Left and bottom are negative."""
    near_m: float = 0.3
    far_m: float = 5000.0
    eye: Vec3 = field(init=False)
    _from_world: tuple[_Row, _Row, _Row] = field(init=False)
    """The first three rows of the pose's inverse."""

    def __post_init__(self) -> None:
        (xx, xy, xz, x), (yx, yy, yz, y), (zx, zy, zz, z), _ = self.pose.tolist()
        self.eye = x, y, z
        self._from_world = (
            (xx, yx, zx, -(xx * x + yx * y + zx * z)),
            (xy, yy, zy, -(xy * x + yy * y + zy * z)),
            (xz, yz, zz, -(xz * x + yz * y + zz * z)),
        )

    @property
    def clip_columns(self) -> list[float]:
        """`matrix`, column after column."""
        left, right, bottom, top = self.tangents
        wide, tall, deep = right - left, top - bottom, self.near_m - self.far_m
        columns: list[float] = []
        for across, up, back in zip(*self._from_world, strict=True):
            columns += (
                (2 * across + (right + left) * back) / wide,
                (2 * up + (top + bottom) * back) / tall,
                (self.far_m + self.near_m) / deep * back,
                -back,
            )
        columns[14] += 2 * self.far_m * self.near_m / deep
        return columns

    @classmethod
    def centred(cls, pose: Array, vertical_deg: float, aspect: float, near_m: float = 0.3) -> "Camera":
        return cls(pose, centred_tangents(vertical_deg, aspect), near_m)

    @property
    def position(self) -> Array:
        return self.pose[:3, 3]

    @property
    def forward(self) -> Array:
        return -self.pose[:3, 2]

    def carried(self, to_world: Array) -> "Camera":
        """The same camera, if its pose is measured in that frame."""
        return Camera(to_world.dot(self.pose), self.tangents, self.near_m, self.far_m)

    def in_own_axes(self, point: Sequence[float]) -> Vec3:
        """Metres to its right, above it and behind it."""
        (x, y, z), (a, b, c) = point, self._from_world
        return (
            a[0] * x + a[1] * y + a[2] * z + a[3],
            b[0] * x + b[1] * y + b[2] * z + b[3],
            c[0] * x + c[1] * y + c[2] * z + c[3],
        )

    def on_picture(self, point: Sequence[float]) -> Vec3:
        """A point's x, y and w in clip space. The last is its depth in metres."""
        across, up, back = self.in_own_axes(point)
        left, right, bottom, top = self.tangents
        x = (2 * across + (right + left) * back) / (right - left)
        return x, (2 * up + (top + bottom) * back) / (top - bottom), -back

    def turn_from(self, other: "Camera") -> float:
        """The angle between the ways in which they look."""
        a, b = self._from_world[2], other._from_world[2]
        return math.acos(max(min(a[0] * b[0] + a[1] * b[1] + a[2] * b[2], 1.0), -1.0))

    def widened(self, turn: float) -> "Camera":
        """It sees all that this one would after a small turn about any axis."""
        left, right, bottom, top = self.tangents
        more = 1.1 * turn / math.cos(self.half_angle) ** 2
        tangents = left - more, right + more, bottom - more, top + more
        return Camera(self.pose, tangents, self.near_m, 1.1 * self.far_m)

    def covers(self, other: "Camera", metres: float, turn: float) -> bool:
        """Whether all that the other sees is within this distance of what this one sees when `widened`."""
        (a, b, c), (d, e, f) = self._from_world, other._from_world
        turned = math.dist(a[:3] + b[:3] + c[:3], d[:3] + e[:3] + f[:3]) / math.sqrt(2)
        is_alike = turned + math.dist(self.tangents, other.tangents) < turn and self.far_m == other.far_m
        return is_alike and self.sees(other.eye, metres)

    def sees(self, point: Sequence[float], radius_m: float) -> bool:
        """Whether a ball may reach in between the four edges. For many things, use `boxes_in_view`."""
        across, up, back = self.in_own_axes(point)
        left, right, bottom, top = self.tangents
        return (
            across + back * right < radius_m * math.hypot(1, right)
            and across + back * left > -radius_m * math.hypot(1, left)
            and up + back * top < radius_m * math.hypot(1, top)
            and up + back * bottom > -radius_m * math.hypot(1, bottom)
        )

    @property
    def half_angle(self) -> float:
        """Of the cone about `forward` that holds the whole frustum."""
        left, right, bottom, top = self.tangents
        return math.atan(math.hypot(max(-left, right), max(-bottom, top)))

    def matrix(self) -> Array:
        """From the world to clip space."""
        return np.array(self.clip_columns).reshape(4, 4).T


_SIDES = np.array([[1.0, 0, 0, 1], [-1, 0, 0, 1], [0, 1, 0, 1], [0, -1, 0, 1], [0, 0, -1, 1]])


def boxes_in_view(matrix: Array, centres: Array, halves: Array) -> Array:
    """Which axis-aligned boxes reach into the clip space of a matrix (Gribb and Hartmann's planes)."""
    planes = _SIDES.dot(matrix)
    normals = planes[:, :3]
    reaches = normals.dot(centres.T) + np.abs(normals).dot(halves.T) + planes[:, 3:]
    inside: Array = reaches.min(axis=0) >= 0
    return inside
