"""The red light of the detection response task. Nothing in the world can hide it or dim it."""

import math

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.hud import Hud

_RED, _RIM = (255, 0, 0, 255), (0, 0, 0, 255)
_ACROSS, _DOWN, _RADIUS = 0.3, 0.33, 0.02  # shares of the picture's width, height and height
_LEFT_DEG, _UP_DEG, _RADIUS_DEG, _AHEAD_M = 20.0, 10.0, 1.0, 2.0


def draw_stimulus(hud: Hud) -> None:
    _draw(hud, hud.width * _ACROSS, hud.height * _DOWN, hud.height * _RADIUS)


def draw_stimulus_in_eye(hud: Hud, pixels: tuple[int, int], eye: Camera, head: Array) -> None:
    """It moves with the head, as a lamp on a headband would."""
    left, up, radius = (math.tan(math.radians(deg)) for deg in (_LEFT_DEG, _UP_DEG, _RADIUS_DEG))
    x, y, _, w = (eye.matrix() @ head @ (-left * _AHEAD_M, up * _AHEAD_M, -_AHEAD_M, 1.0)).tolist()
    _, _, bottom, top = eye.tangents
    hud.begin(pixels)
    _draw(
        hud, hud.width * (1 + x / w) / 2, hud.height * (1 - y / w) / 2, hud.height * radius / (top - bottom)
    )
    hud.flush()


def _draw(hud: Hud, x: float, y: float, radius: float) -> None:
    """The rim gives it the same contrast against any background."""
    hud.dot(x, y, 1.3 * radius, _RIM)
    hud.dot(x, y, radius, _RED)
