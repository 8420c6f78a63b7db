"""A point of view and its frustum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anywheel_renderer.geometry.arrays import Array

_SQUAREST = 1.2


@dataclass(frozen=True)
class Camera:
    pose: Array
    """From the camera's frame (x right, y up, looking along -z) to the world."""
    tangents: tuple[float, float, float, float]
    """Of the angles to the left, right, bottom and top edges. Left and bottom are negative."""
    near_m: float = 0.3
    far_m: float = 5000.0

    @classmethod
    def centred(cls, pose: Array, vertical_deg: float, aspect: float, near_m: float = 0.3) -> "Camera":
        """A narrow picture gets a taller view, so that it is never less wide than that angle."""
        up = math.tan(math.radians(vertical_deg) / 2) * max(1.0, _SQUAREST / aspect)
        return cls(pose, (-up * aspect, up * aspect, -up, up), near_m)

    @property
    def position(self) -> Array:
        return self.pose[:3, 3]

    @property
    def forward(self) -> Array:
        return -self.pose[:3, 2]

    def sees(self, point: Sequence[float], radius_m: float) -> bool:
        """Whether a ball may reach in between the four edges. For many things, use `boxes_in_view`."""
        x, y, z = point
        across, up, back = (a * x + b * y + c * z + d for a, b, c, d in self._from_world)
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
        return self._to_clip

    @cached_property
    def _from_world(self) -> list[tuple[float, float, float, float]]:
        """The first three rows of the pose's inverse."""
        *axes, (x, y, z) = self.pose[:3].T.tolist()
        return [(a, b, c, -(a * x + b * y + c * z)) for a, b, c in axes]

    @cached_property
    def _to_clip(self) -> Array:
        left, right, bottom, top = self.tangents
        near, far = self.near_m, self.far_m
        projection = np.array(
            [
                [2 / (right - left), 0.0, (right + left) / (right - left), 0.0],
                [0.0, 2 / (top - bottom), (top + bottom) / (top - bottom), 0.0],
                [0.0, 0.0, (far + near) / (near - far), 2 * far * near / (near - far)],
                [0.0, 0.0, -1.0, 0.0],
            ]
        )
        matrix: Array = projection.dot([*self._from_world, (0.0, 0.0, 0.0, 1.0)])
        return matrix


_SIDES = np.array([[1.0, 0, 0, 1], [-1, 0, 0, 1], [0, 1, 0, 1], [0, -1, 0, 1], [0, 0, -1, 1]])


def boxes_in_view(matrix: Array, centres: Array, halves: Array) -> Array:
    """Which axis-aligned boxes reach into the clip space of a matrix (Gribb and Hartmann's planes)."""
    planes = _SIDES.dot(matrix)
    normals = planes[:, :3]
    reaches = normals.dot(centres.T) + np.abs(normals).dot(halves.T) + planes[:, 3:]
    inside: Array = reaches.min(axis=0) >= 0
    return inside
