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

_BEHIND_M = 10.0
_ABOVE_M = 2.5
_TRAIL_STEP_M = 0.5


class Backdrop:
    def __init__(self, gpu: Gpu, game: DriveGame) -> None:
        self.game = game
        self.picture = Picture(gpu, game)
        self._sight = self.picture.landscape.sight(1.0)
        self._trail: list[list[float]] = []  # metres driven, x, y and z

    def draw(self, frame: Frame) -> None:
        self.picture.update(frame)
        self.draw_from(frame, self._follow(), 48)

    def draw_from(self, frame: Frame, pose: Array, degrees: float) -> None:
        picture, (width, height) = self.picture, frame.target.size
        camera = Camera.centred(pose, degrees, width / height)
        picture.cast_shadows(camera, self._sight)
        frame.target.begin()
        self._sight.look(camera)
        picture.draw(camera, self._sight, picture.outside(camera))

    def _follow(self) -> Array:
        """The camera goes where the car has been, so it meets no wall, and sees the car's side in bends."""
        car, trail = self.picture.seated[0], self._trail
        position = car.to_world[:3, 3].tolist()
        if car.jumped or not trail:
            trail[:] = [[-_BEHIND_M, *(position - car.to_world[:3, 0] * _BEHIND_M)], [0.0, *position]]
        now = [trail[-1][0] + math.dist(position, trail[-1][1:]), *position]
        if now[0] - trail[-1][0] > _TRAIL_STEP_M:
            trail[:] = [*trail[-round(_BEHIND_M / _TRAIL_STEP_M) - 2 :], now]
        along_m, *axes = np.transpose([*trail, now])
        x, y, z = (float(np.interp(now[0] - _BEHIND_M, along_m, axis)) for axis in axes)
        return looking((x, y, z + _ABOVE_M), (position[0], position[1], position[2] + 0.5))
