"""One car's part of the screen, seen from behind it or from its seat."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import IDENTITY, looking, rotation
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.scenes.drive.picture import Picture, ShownCar
from anywheel_renderer.scenes.drive.shake import Shake
from anywheel_renderer.scenes.drive.victory import victory_swing
from anywheel_renderer.scenes.drive.viewpoint import Viewpoint
from anywheel_renderer.shell.scene import Frame

PANE_POINTS = (640, 480)
"""What the HUD of each pane holds, when there are several."""

_GRIDS = ((1, 1), (2, 1), (2, 2), (3, 2), (3, 3))
_DIVIDER_PX = 4
_ABOVE_THE_STEPS = rotation("x", math.radians(-10))  # the podium covers the foot of the picture
_GLANCE_DOWN = math.tan(math.radians(4))


@lru_cache(8)
def split(size: tuple[int, int], count: int) -> list[Viewport]:
    """The cells of the smallest grid that holds this many panes, in reading order. Some may be spare."""
    columns, rows = next(grid for grid in _GRIDS if grid[0] * grid[1] >= count)
    (wide, lefts), (tall, bottoms) = _cut(size[0], columns), _cut(size[1], rows)
    return [(x, y, wide, tall) for y in reversed(bottoms) for x in lefts]


def _cut(pixels: int, parts: int) -> tuple[int, list[int]]:
    each = max((pixels - _DIVIDER_PX * (parts - 1)) // parts, 1)
    return each, [max(pixels - each, 0) * i // max(parts - 1, 1) for i in range(parts)]


class Shot(NamedTuple):
    """What a pane is about to draw."""

    viewport: Viewport
    camera: Camera
    items: list[Item]
    in_cockpit: bool

    def viewpoint(self) -> Viewpoint:
        return Viewpoint.of("cockpit" if self.in_cockpit else "chase", self.camera, self.viewport[2:])


class Pane:
    def __init__(self, picture: Picture, car: ShownCar, *, chasing: bool, detail: float = 1.0) -> None:
        """A small pane needs less `detail`."""
        self._picture, self.car, self.chasing = picture, car, chasing
        self._sight, self._detail = picture.landscape.sight(detail), detail
        x, y, z = car.model.eye
        self._head = looking((x, y, z), (x + 1, y, z - _GLANCE_DOWN))
        self._chase = ChaseCamera(picture.state.world, car.actor.profile.car.body.length_m)
        self._shake = Shake()

    def switch_camera(self) -> None:
        self.chasing = not self.chasing
        self._chase.cut()

    def draw(self, frame: Frame, viewport: Viewport, *, from_outside: bool = False) -> None:
        self.show(frame, self.aim(frame, viewport, from_outside=from_outside))

    def aim(self, frame: Frame, viewport: Viewport, *, from_outside: bool = False) -> Shot:
        """Move the camera and choose what it sees. It draws nothing."""
        picture, car = self._picture, self.car
        aspect = viewport[2] / viewport[3]
        jolt = (
            IDENTITY if picture.state.task else self._shake.follow(car.state, frame.elapsed_s, cut=car.jumped)
        )
        in_cockpit = not (self.chasing or from_outside)
        if not in_cockpit:
            if car.jumped:
                self._chase.cut()
            swing = victory_swing(picture.state.display.race, car.actor.profile.id)
            camera = self._chase.follow(
                car.to_world, car.state, frame.elapsed_s, aspect, picture.vehicles, swing
            )
            if (race := picture.state.display.race) and race.phase == "podium":
                jolt = jolt @ _ABOVE_THE_STEPS
            if jolt is not IDENTITY:
                camera = replace(camera, pose=camera.pose @ jolt)
            items = picture.outside(camera, detail=self._detail, behind=car)
        else:
            camera = Camera.centred(car.to_world.dot(self._head).dot(jolt), 60, aspect, near_m=0.12)
            items = picture.outside(camera, car, self._detail)
        self._sight.look(camera)
        return Shot(viewport, camera, items, in_cockpit)

    def show(self, frame: Frame, shot: Shot) -> None:
        picture, car, items = self._picture, self.car, shot.items
        picture.cast_shadows(shot.camera, self._sight)
        if shot.in_cockpit:
            items = items + picture.inside(frame, car, car.to_world, car.state.steering_wheel_deg)
        frame.target.select(shot.viewport)
        picture.draw(shot.camera, self._sight, items)
