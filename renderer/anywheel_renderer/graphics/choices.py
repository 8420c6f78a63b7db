"""Keeps what was chosen for a camera to draw, so that the next few frames need not choose again."""

import math
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera, boxes_in_view

_SLACK_M, _SLACK_TURN = 0.7, 0.04
_STALE_M = 3.0  # after this, levels of detail are chosen again
_MOST_VIEWS = 16  # eight panes and their mirrors

Choice = TypeVar("Choice")


class Choices(Generic[Choice]):
    def __init__(self, choose: Callable[[Camera, float], Choice]) -> None:
        """`choose` takes a camera and its detail, and culls with `soon_in_view`."""
        self._choose = choose
        self._made: deque[tuple[Camera, float, Choice]] = deque(maxlen=_MOST_VIEWS)

    def forget(self) -> None:
        self._made.clear()

    def of(self, camera: Camera, detail: float) -> Choice:
        for old, old_detail, choice in self._made:
            is_near = old_detail == detail and math.dist(old.eye, camera.eye) < _STALE_M
            if is_near and old.covers(camera, _SLACK_M, _SLACK_TURN):
                return choice
        self._made.appendleft((camera, detail, self._choose(camera, detail)))
        return self._made[0][2]


def soon_in_view(camera: Camera, centres: Array, halves: Array) -> Array:
    """Which boxes any camera that is given this one's choice may see."""
    return boxes_in_view(camera.widened(_SLACK_TURN).matrix(), centres, halves + _SLACK_M)
