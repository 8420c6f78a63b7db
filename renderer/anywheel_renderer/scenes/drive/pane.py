"""One car's part of the screen, seen from behind it or from its seat."""

import math

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.scenes.drive.picture import Picture, ShownCar
from anywheel_renderer.shell.scene import Frame

_DIVIDER_PX = 2
_GLANCE_DOWN = math.tan(math.radians(4))


def split(size: tuple[int, int], count: int) -> list[Viewport]:
    """The whole picture, halves side by side, or quarters in reading order."""
    width, height = size
    if count == 1:
        return [(0, 0, width, height)]
    half = max(width // 2 - _DIVIDER_PX, 1)
    tall = height if count == 2 else max(height // 2 - _DIVIDER_PX, 1)
    rows = (0,) if count == 2 else (height - tall, 0)
    return [(x, y, half, tall) for y in rows for x in (0, width - half)]


class Pane:
    def __init__(self, picture: Picture, car: ShownCar, *, chasing: bool) -> None:
        self._picture, self.car, self.chasing = picture, car, chasing
        self._sight = picture.landscape.sight(1.0 if len(picture.seated) == 1 else 0.6)
        x, y, z = car.model.eye
        self._head = looking((x, y, z), (x + 1, y, z - _GLANCE_DOWN))
        self._chase = ChaseCamera(picture.state.world, car.actor.profile.car.body.length_m)

    def switch_camera(self) -> None:
        self.chasing = not self.chasing
        self._chase.cut()

    def draw(self, frame: Frame, viewport: Viewport, *, from_outside: bool = False) -> None:
        picture, car = self._picture, self.car
        aspect = viewport[2] / viewport[3]
        if self.chasing or from_outside:
            if car.jumped:
                self._chase.cut()
            camera = self._chase.follow(car.to_world, car.state, frame.elapsed_s, aspect)
            picture.cast_shadows(camera, self._sight)
            items = picture.outside(camera)
        else:
            camera = Camera.centred(car.to_world @ self._head, 60, aspect, near_m=0.12)
            picture.cast_shadows(camera, self._sight)
            items = picture.outside(camera, without=car)
            items += picture.inside(frame, car, car.to_world, car.state.steering_wheel_deg)
        frame.target.select(viewport)
        self._sight.look(camera)
        picture.draw(camera, self._sight, items)
