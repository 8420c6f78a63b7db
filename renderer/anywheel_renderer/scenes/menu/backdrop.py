"""The drive behind the menu: no instruments, and a camera far enough back for the car to clear the tiles."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.shell.scene import Frame

_LEASH_M = 10.0
_ABOVE_M = 2.5
_CLIMB_PER_S = 4.0


class Backdrop:
    def __init__(self, gpu: Gpu, game: DriveGame) -> None:
        self.game = game
        self.picture = Picture(gpu, game)
        self._sight = self.picture.landscape.sight(1.0)
        self._trailing: Array | None = None

    def draw(self, frame: Frame) -> None:
        self.picture.update(frame)
        self.draw_from(frame, self._follow(frame.elapsed_s), 48)

    def draw_from(self, frame: Frame, pose: Array, degrees: float) -> None:
        picture, (width, height) = self.picture, frame.target.size
        camera = Camera.centred(pose, degrees, width / height)
        picture.cast_shadows(camera, self._sight)
        frame.target.begin()
        self._sight.look(camera)
        picture.draw(camera, self._sight, picture.outside(camera))

    def _follow(self, elapsed_s: float) -> Array:
        """The camera is towed, so it keeps to the road and shows the car's side in bends."""
        car = self.picture.seated[0]
        position = car.to_world[:3, 3]
        if self._trailing is None or car.jumped:
            self._trailing = position - car.to_world[:3, 0] * _LEASH_M
        behind = self._trailing - position
        behind[2] += (-car.to_world[2, 0] * _LEASH_M - behind[2]) * (1 - math.exp(-_CLIMB_PER_S * elapsed_s))
        self._trailing = position + behind * _LEASH_M / max(float(np.linalg.norm(behind)), 1e-6)
        eye = np.add(self._trailing, (0, 0, _ABOVE_M))
        return looking(eye.tolist(), np.add(position, (0, 0, 0.5)).tolist())
