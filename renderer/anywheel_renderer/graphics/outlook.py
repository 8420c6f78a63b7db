"""All that a camera may see until it has moved a few metres or turned a little."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.horizon import Horizon

STALE_M = 7.0
_STALE_TURN = math.radians(8)


class Boxes(NamedTuple):
    """Axis-aligned, as (3, boxes), which is faster to search."""

    centres: Array
    halves: Array

    @classmethod
    def between(cls, low: Array, high: Array) -> "Boxes":
        """From (boxes, 3) corners."""
        return cls(*(np.ascontiguousarray(it.T, "f4") for it in ((low + high) / 2, (high - low) / 2)))

    @classmethod
    def join(cls, parts: Sequence["Boxes"]) -> "Boxes":
        return cls(*(np.hstack([np.zeros((3, 0), "f4"), *(it[field] for it in parts)]) for field in (0, 1)))

    def only(self, numbers: Array) -> "Boxes":
        return Boxes(self.centres.take(numbers, axis=1), self.halves.take(numbers, axis=1))


class Outlook:
    def __init__(self, camera: Camera, horizon: Horizon | None) -> None:
        self.camera, self.horizon = camera, horizon
        self._eye = camera.position.astype("f4")[:, None]
        left, right, bottom, top = camera.tangents
        inward = np.array([(1, 0, left), (-1, 0, -right), (0, 1, bottom), (0, -1, -top)])
        self._sides = (inward @ camera.pose[:3, :3].T / np.linalg.norm(inward, axis=1)[:, None]).astype("f4")

    def holds_for(self, camera: Camera) -> bool:
        return (
            math.dist(self.camera.eye, camera.eye) < STALE_M
            and self.camera.covers(camera, STALE_M, _STALE_TURN)
            and (self.horizon is None or self.horizon.holds_for(camera.eye))
        )

    def distances(self, boxes: Boxes) -> Array:
        gaps = np.maximum(np.abs(boxes.centres - self._eye) - boxes.halves, 0)
        metres: Array = np.sqrt(np.einsum("ij,ij->j", gaps, gaps))
        return metres

    def among(self, boxes: Boxes) -> Array:
        """The numbers of those that may be seen."""
        offsets = boxes.centres - self._eye
        corners = np.abs(offsets) + boxes.halves
        swing = np.sqrt(np.einsum("ij,ij->j", corners, corners)) * _STALE_TURN
        inside = self._sides @ offsets + np.abs(self._sides) @ boxes.halves
        numbers = np.flatnonzero(inside.min(axis=0) + swing > -STALE_M)
        return numbers.compress(~self.horizon.hides(*boxes.only(numbers))) if self.horizon else numbers
