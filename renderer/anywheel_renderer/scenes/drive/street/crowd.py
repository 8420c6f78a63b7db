"""Draws any number of people in one call, and the shade under them in another."""

import math

import numpy as np

from anywheel_renderer.drive.people.people import SIGHT_M
from anywheel_renderer.drive.people.rows import NOBODY
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.instanced import SQUARE, Batch, Instanced, indexed
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.street.figure import figure
from anywheel_renderer.scenes.drive.street.wardrobe import FIGURE, LOOKS

_STRIDE_M = 1.45  # two steps of someone of ordinary height
_WALKING_MPS = 1.25
_FAR_M = SIGHT_M - 8.0  # a chase camera is a little way from its car
_SHRINKING = 0.15  # over this last share of the distance they shrink to nothing
_HALVES_M = np.array([[1.2, 1.2, 2.8]])


class Crowd:
    def __init__(self, gpu: Gpu, far_m: float = _FAR_M) -> None:
        self._far_m = far_m
        vertices, indices = indexed(figure().vertices.ravel())
        self._bodies = Instanced(gpu, gpu.program("person"), vertices, FIGURE, indices)
        self._shades = Instanced(gpu, gpu.program("person_shade"), SQUARE, FIGURE)
        if gpu.quality.shadow_px:
            self._casters = Instanced(gpu, gpu.program("person", "CASTER"), vertices, FIGURE, indices)
        self._figures = LOOKS[:0]

    def place(self, people: Array) -> None:
        """Rows of `PERSON`, which need not come from the traffic."""
        people = people.compress(people["id"] != NOBODY)
        self._figures = figures = LOOKS.take(people["id"], mode="wrap")
        figures["place"].T[:] = people["x"], people["y"], people["z"], people["yaw"] % math.tau
        strides = people["walked_m"] / (_STRIDE_M * figures["build"][:, 0])
        gait = figures["gait"].T
        gait[:3] = strides % 1 * math.tau, np.minimum(people["speed_mps"] / _WALKING_MPS, 1.3), people["leap"]

    def items(self, camera: Camera, detail: float = 1.0) -> list[Item]:
        """Those that a camera sees. A small picture needs less `detail`."""
        places = self._figures["place"][:, :3]
        share = np.hypot(*(places[:, :2] - camera.position[:2]).T) / (self._far_m * min(detail, 1.0) ** 0.5)
        seen = (share < 1) & boxes_in_view(camera.matrix(), places, _HALVES_M)
        if not seen.any():
            return []
        figures = self._figures.compress(seen)
        figures["build"][:, 0] *= np.minimum((1 - share[seen]) / _SHRINKING, 1.0)
        return [
            Item(Batch(material, [(mesh, figures)]), IDENTITY)
            for material, mesh in ((Material.SOLID, self._bodies), (Material.STAIN, self._shades))
        ]

    def shadow_items(self, camera: Camera) -> list[Item]:
        gaps_m = np.hypot(*(self._figures["place"][:, :2] - camera.position[:2]).T)
        near = self._figures.compress(gaps_m < _FAR_M * (1 - _SHRINKING))
        return [Item(Batch(Material.SOLID, [(self._casters, near)]), IDENTITY)] if len(near) else []
