"""See-through cars: a time trial's ghosts, and the shimmer round a car that cannot be touched."""

import math

import numpy as np

from anywheel_renderer.drive.racing.time_trial_state import Ghost
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.car.exterior import silhouette

OWN, DAYS = "#7fd8ff", "#ffcd42"
"""The colours of the driver's best, and of the day's."""
_OPACITY = 105
_TOO_NEAR_M = 3.5  # to the camera, where it would fill the picture
_SHIMMER = np.diag([1.08, 1.14, 1.14, 1.0])


class Ghosts:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._models: dict[tuple[CarSpec, str], Model] = {}

    def ghost(self, ghost: Ghost, car: CarSpec, time_s: float, eye: Array) -> list[Item]:
        position = np.add(ghost.position, np.multiply(ghost.velocity, time_s - ghost.at_s)).tolist()
        if math.dist(position, eye.tolist()) < _TOO_NEAR_M:
            return []
        return [
            Item(self._model(car, OWN if ghost.is_own else DAYS), pose_matrix(position, ghost.orientation))
        ]

    def shimmer(self, car: CarSpec, to_world: Array) -> Item:
        return Item(self._model(car, "#ffffff"), to_world @ _SHIMMER)

    def _model(self, car: CarSpec, colour: str) -> Model:
        if (car, colour) not in self._models:
            mesh = silhouette(car).painted((*rgba(colour)[:3], _OPACITY)).with_params((0.5, 0.45, 0))
            self._models[car, colour] = Model(self._gpu, mesh, Material.GLASS)
        return self._models[car, colour]
