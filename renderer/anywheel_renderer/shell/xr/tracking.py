"""Poses as the runtime tracks them, and the same seen from the driver's seat.

Both frames have x right, y up and z backward. The seat's origin is the driver's eye point.
"""

import math
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from anywheel_protocol import HandPose
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import orientation_of, rigid_inverse, rotation, translation

SIDES = ("left", "right")


@dataclass
class Hand:
    pose: Array | None = None
    """OpenXR's grip pose, or None while it is not tracked."""
    grip: float = 0.0
    trigger: float = 0.0
    stick: tuple[float, float] = (0.0, 0.0)
    buttons: set[str] = field(default_factory=set)

    def seen_from(self, to_wheel: Array) -> HandPose:
        if self.pose is None:
            return HandPose(grip=self.grip, trigger=self.trigger, stick=self.stick)
        pose = to_wheel.dot(self.pose)
        w, x, y, z = orientation_of(pose)
        right, up, back = pose[:3, 3].tolist()
        return HandPose((right, up, back), (x, y, z, w), True, self.grip, self.trigger, self.stick)


def head_of(eyes: list[Camera]) -> Array:
    """Between the eyes, facing as they do on average, since some headsets turn their displays outward."""
    head: Array = (eyes[0].pose + eyes[1].pose) / 2
    head[:3, :3] /= np.linalg.norm(head[:3, :3], axis=0)
    return head


def to_seat(head: Array) -> Array:
    """The transform that puts this head at the eye point, facing ahead. The horizon stays level."""
    # The ears give the direction even when the person looks straight down at the controllers.
    yaw = math.atan2(-head[2, 0], head[0, 0])
    return rigid_inverse(translation(*head[:3, 3].tolist()) @ rotation("y", yaw))


def covering(eyes: list[Camera]) -> Camera:
    """One camera that sees all that either eye does, for culling once."""
    head = head_of(eyes)
    across, up = [], []
    for eye in eyes:
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = head[:3, :3].T.dot(eye.pose[:3, :3]).tolist()
        for x, y in product(eye.tangents[:2], eye.tangents[2:]):
            ahead = max(zz - zx * x - zy * y, 0.05)
            across.append((xx * x + xy * y - xz) / ahead)
            up.append((yx * x + yy * y - yz) / ahead)
    setback = math.dist(eyes[0].eye, eyes[1].eye) / 2 / min(-min(across), max(across))
    tangents = (min(across), max(across), min(up), max(up))
    return Camera(head.dot(translation(0, 0, setback)), tangents, eyes[0].near_m, eyes[0].far_m)


class Covering:
    """`covering`, which keeps its place beside the eyes until a lens moves in the headset."""

    _from_first_eye: Camera

    def __init__(self) -> None:
        self._lenses: object = None

    def of(self, eyes: list[Camera]) -> Camera:
        left, right = eyes
        lenses = left.tangents, right.tangents, round(math.dist(left.eye, right.eye), 4)
        if lenses != self._lenses:
            self._lenses, self._from_first_eye = lenses, covering(eyes).carried(rigid_inverse(left.pose))
        return self._from_first_eye.carried(left.pose)
