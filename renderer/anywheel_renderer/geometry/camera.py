"""A point of view and its frustum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3

_SQUAREST = 1.2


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
    _axes: tuple[float, ...] = field(init=False)
    """Its right, its up and its back, each as x, y and z in the world."""

    def __post_init__(self) -> None:
        (xx, xy, xz, x), (yx, yy, yz, y), (zx, zy, zz, z), _ = self.pose.tolist()
        self.eye, self._axes = (x, y, z), (xx, yx, zx, xy, yy, zy, xz, yz, zz)

    @property
    def clip_columns(self) -> list[float]:
        """`matrix`, column after column."""
        left, right, bottom, top = self.tangents
        wide, tall, deep = right - left, top - bottom, self.near_m - self.far_m
        axes, origin = self._axes, self.in_own_axes((0.0, 0.0, 0.0))
        columns: list[float] = []
        for across, up, back in (axes[::3], axes[1::3], axes[2::3], origin):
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
        (x, y, z), (east, north, up), (a, b, c, d, e, f, g, h, i) = point, self.eye, self._axes
        x, y, z = x - east, y - north, z - up
        return a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z

    def on_picture(self, point: Sequence[float]) -> Vec3:
        """A point's x, y and w in clip space. The last is its depth in metres."""
        across, up, back = self.in_own_axes(point)
        left, right, bottom, top = self.tangents
        x = (2 * across + (right + left) * back) / (right - left)
        return x, (2 * up + (top + bottom) * back) / (top - bottom), -back

    def widened(self, turn: float) -> "Camera":
        """It sees all that this one would after a small turn about any axis."""
        left, right, bottom, top = self.tangents
        more = 1.1 * turn / math.cos(self.half_angle) ** 2
        tangents = left - more, right + more, bottom - more, top + more
        return Camera(self.pose, tangents, self.near_m, 1.1 * self.far_m)

    def covers(self, other: "Camera", metres: float, turn: float) -> bool:
        """Whether all that the other sees is within this distance of what this one sees when `widened`."""
        turned = math.dist(self._axes, other._axes) / math.sqrt(2)
        is_alike = turned + math.dist(self.tangents, other.tangents) < turn and self.far_m == other.far_m
        return is_alike and (math.dist(self.eye, other.eye) < metres or self.sees(other.eye, metres))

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
