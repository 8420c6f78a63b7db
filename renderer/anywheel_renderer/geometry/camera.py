"""A point of view and its frustum."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import rigid_inverse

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

    @property
    def half_angle(self) -> float:
        """Of the cone about `forward` that holds the whole frustum."""
        left, right, bottom, top = self.tangents
        return math.atan(math.hypot(max(-left, right), max(-bottom, top)))

    def matrix(self) -> Array:
        """From the world to clip space."""
        return self._to_clip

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
        matrix: Array = projection @ rigid_inverse(self.pose)
        return matrix


_SIDES = np.array([[1.0, 0, 0, 1], [-1, 0, 0, 1], [0, 1, 0, 1], [0, -1, 0, 1], [0, 0, -1, 1]])


def boxes_in_view(matrix: Array, centres: Array, halves: Array) -> Array:
    """Which axis-aligned boxes reach into the clip space of a matrix (Gribb and Hartmann's planes)."""
    planes = (_SIDES @ matrix).T
    inside: Array = (centres @ planes[:3] + halves @ np.abs(planes[:3]) + planes[3] >= 0).all(axis=1)
    return inside
