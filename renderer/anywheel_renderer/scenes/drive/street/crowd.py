"""Draws any number of people in one call, and the shade under them in another."""

import math

import numpy as np

from anywheel_renderer.drive.people.people import SIGHT_M
from anywheel_renderer.drive.people.rows import NOBODY
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.choices import Choices, soon_in_view
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.instanced import SQUARE, Batch, Gliding, Instanced, glided, indexed
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.street.figure import figure
from anywheel_renderer.scenes.drive.street.wardrobe import FIGURE, LOOKS

_STRIDE_M = 1.45  # two steps of someone of ordinary height
_WALKING_MPS = 1.25
_FAR_M = SIGHT_M - 8.0  # a chase camera is a little way from its car
_SHRINKING = 0.15  # over this last share of the distance they shrink to nothing
_GLIDING = 7  # floats of a figure: its place and its gait
_HALVES_M = np.array([[1.2, 1.2, 2.8]])


class Crowd:
    def __init__(self, gpu: Gpu, far_m: float = _FAR_M) -> None:
        self._far_m = far_m
        vertices, indices = indexed(figure().vertices.ravel())
        self._bodies = Instanced(gpu, gpu.program("person"), vertices, FIGURE, indices)
        self._shades = Instanced(gpu, gpu.program("person_shade"), SQUARE, FIGURE)
        if gpu.quality.shadow_px:
            self._casters = Instanced(gpu, gpu.program("person", "CASTER"), vertices, FIGURE, indices)
        self._figures, self._changes = LOOKS[:0], np.zeros((0, _GLIDING), "f4")
        self._choices = Choices(self._choose)
        self.share = 0.0
        """How far they are from one of their tables to the other."""

    def place(self, people: Array, later: Array | None = None) -> None:
        """Rows of `PERSON`, which need not come from the traffic, and perhaps the same rows a step later."""
        present = people["id"] != NOBODY
        people, later = people.compress(present), (people if later is None else later).compress(present)
        self._figures = figures = LOOKS.take(people["id"], mode="wrap")
        figures["place"].T[:] = people["x"], people["y"], people["z"], people["yaw"] % math.tau
        stride, gait = _gait(people, figures), figures["gait"].T
        gait[:3] = stride[0] % math.tau, stride[1], stride[2]
        turn = (later["yaw"] - people["yaw"] + math.pi) % math.tau - math.pi
        moves = [later[name] - people[name] for name in "xyz"]
        self._changes = np.vstack([*moves, turn, _gait(later, figures) - stride], dtype="f4").T
        self._choices.forget()

    def items(self, camera: Camera, detail: float = 1.0) -> list[Item]:
        """Those that a camera sees. A small picture needs less `detail`."""
        return self._choices.of(camera, detail).items(self.share)

    def shadow_items(self, camera: Camera) -> list[Item]:
        gaps_m = np.hypot(*(self._figures["place"][:, :2] - camera.position[:2]).T)
        near = glided(self._figures, self._changes, self.share).compress(gaps_m < _FAR_M * (1 - _SHRINKING))
        return [Item(Batch(Material.SOLID, [(self._casters, near)]), IDENTITY)] if len(near) else []

    def _choose(self, camera: Camera, detail: float) -> Gliding:
        places = self._figures["place"][:, :3]
        share = np.hypot(*(places[:, :2] - camera.position[:2]).T) / (self._far_m * min(detail, 1.0) ** 0.5)
        seen = (share < 1) & soon_in_view(camera, places, _HALVES_M)
        figures = self._figures.compress(seen)
        figures["build"][:, 0] *= np.minimum((1 - share[seen]) / _SHRINKING, 1.0)
        meshes = {Material.SOLID: self._bodies, Material.STAIN: self._shades} if len(figures) else {}
        batches = {material: [(mesh, 0, len(figures))] for material, mesh in meshes.items()}
        return Gliding(figures, self._changes[seen], batches)


def _gait(people: Array, figures: Array) -> Array:
    """The angles of their strides, never wrapped; the lengths of those; and their leaps."""
    angles = people["walked_m"] / (_STRIDE_M * figures["build"][:, 0]) * math.tau
    return np.array([angles, np.minimum(people["speed_mps"] / _WALKING_MPS, 1.3), people["leap"]])
