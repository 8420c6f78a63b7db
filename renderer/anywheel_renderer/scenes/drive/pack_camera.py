"""One camera that keeps several cars in view, from behind and above."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.scenes.drive.chase import eased
from anywheel_renderer.scenes.drive.skyline import Skyline
from anywheel_renderer.world.world import World

_VERTICAL_DEG = 38.0
_SAFE = (0.62, 0.62, 0.5)
"""The shares of the way to the sides, the bottom and the top that the cars keep within, clear of the HUD."""
_EDGE, _WIDEST = 0.72, 2.2
_PITCHES = np.radians([17.0, 30.0, 45.0, 62.0, 80.0])
_AHEAD_M, _AHEAD_S, _BEHIND_M = 8.0, 0.35, 2.0  # what is shown of the road about each car
_RETHINK_S = 0.2
_SIGHT_M = np.arange(4.0, 160.0, 1.5)
_HIDDEN_SAMPLES = 4  # a pole or a lone tree hides a car for too short a time to matter
_FORESIGHT_S = np.array([[0.0], [0.4], [0.8]])
_JUMP_M = 90.0


class PackCamera:
    """It looks down more steeply where buildings, trees or cliffs would hide a car, and stays above them."""

    def __init__(self, world: World) -> None:
        self._skyline = Skyline(world)
        self._eye: Array = np.full(3, np.inf)
        self._focus: Array = np.zeros(3)
        self._yaw = self._pitch = self._wanted_pitch = self._rethink_s = 0.0
        self._wider = 1.0
        self._rise_m = self._lift_m = 0.0  # the lift follows the rise, so that it starts gently

    def cut(self) -> None:
        """Jump to the cars on the next frame."""
        self._eye = np.full(3, np.inf)

    def follow(self, poses: Array, velocities: Array, elapsed_s: float, aspect: float) -> Camera:
        """For (n, 4, 4) matrices from the cars to the world, and their (n, 3) velocities."""
        cars, noses, velocity = poses[:, :3, 3], poses[:, :3, 0], velocities.mean(axis=0)
        if np.isinf(self._eye[0]) or math.dist(cars.mean(axis=0), self._focus) > _JUMP_M:
            self._eye, elapsed_s, drift = np.zeros(3), math.inf, np.zeros(3)
        else:
            drift = velocity * (1, 1, 0) * elapsed_s
        east, north, _ = velocity + 4 * noses.mean(
            axis=0
        )  # a car that has spun is slow, and counts for little
        turn = math.remainder(math.atan2(north, east) - self._yaw, math.tau)
        self._yaw += turn * eased(2.4 * min(math.hypot(east, north) / 3 + 1e-3, 1.0), elapsed_s)
        way = np.array([math.cos(self._yaw), math.sin(self._yaw), 0.0])
        shown = np.vstack([cars - way * _BEHIND_M, cars + way * _AHEAD_M + velocities * _AHEAD_S])
        self._rethink_s -= elapsed_s
        if self._rethink_s <= 0:
            self._rethink_s = _RETHINK_S
            soon = velocities * _AHEAD_S
            hidden = [
                self._hidden(self._frame(shown, it, aspect)[0] + soon.mean(axis=0), cars + soon)
                for it in _PITCHES
            ]
            self._wanted_pitch = _PITCHES[np.argmin(hidden)]
        change = self._wanted_pitch - self._pitch
        self._pitch += change * eased(1.6 if change > 0 else 0.6, elapsed_s)
        eye, focus = self._frame(shown, self._pitch, aspect)
        share = eased(5.0, elapsed_s)
        self._eye = (self._eye + drift) * (1 - share) + eye * share
        self._focus = (self._focus + drift) * (1 - share) + focus * share
        pose = looking(self._above_all(velocity, elapsed_s), self._focus.tolist())
        wanted = _widening(Camera.centred(pose, _VERTICAL_DEG, aspect), cars)
        self._wider += (wanted - self._wider) * eased(8.0 if wanted > self._wider else 1.5, elapsed_s)
        vertical = 2 * math.atan(self._wider * math.tan(math.radians(_VERTICAL_DEG) / 2))
        return Camera.centred(pose, math.degrees(vertical), aspect, near_m=0.6)

    def _frame(self, points: Array, pitch: float, aspect: float) -> tuple[Array, Array]:
        """The nearest eye at this pitch that has all the points within `_SAFE`, and what it looks at."""
        axes = looking((0, 0, 0), (math.cos(self._yaw), math.sin(self._yaw), -math.tan(pitch)))
        _, wide, _, tall = Camera.centred(axes, _VERTICAL_DEG, aspect).tangents
        right, up, back = (points @ axes[:3, :3]).T
        x, back_for_x = _fit(right, back, wide * _SAFE[0], wide * _SAFE[0])
        y, back_for_y = _fit(up, back, tall * _SAFE[1], tall * _SAFE[2])
        return axes[:3, :3] @ (x, y, max(back_for_x, back_for_y)), axes[:3, :3] @ (x, y, back.mean())

    def _hidden(self, eye: Array, cars: Array) -> int:
        """How many of the cars could not be seen from there."""
        rays = eye - cars
        shares = np.minimum(_SIGHT_M / np.linalg.norm(rays, axis=1, keepdims=True), 1.0)
        points = cars[:, None] + rays[:, None] * shares[..., None]
        under = self._skyline.hides(points + np.array([0, 0, 1.0])) & (shares < 1)
        return int((under.sum(axis=1) >= _HIDDEN_SAMPLES).sum())

    def _above_all(self, velocity: Array, elapsed_s: float) -> list[float]:
        """The eye, lifted early for what it is about to pass over, and let down slowly."""
        x, y, z = self._eye.tolist()
        floor = self._skyline.floor(self._eye[:2] + velocity[:2] * _FORESIGHT_S)
        change = max(floor - z, 0.0) - self._rise_m
        self._rise_m += change * eased(5.0 if change > 0 else 1.2, elapsed_s)
        self._lift_m += (self._rise_m - self._lift_m) * eased(5.0, elapsed_s)
        if z + self._lift_m < floor:  # which is always above the lowest
            self._lift_m = max(self._lift_m, self._skyline.lowest(self._eye[:2]) - z)
        return [x, y, z + self._lift_m]


def _widening(camera: Camera, cars: Array) -> float:
    """How much wider the view must be to hold the cars, when a roof has lifted it or it lags in a turn."""
    x, y, _, depth = camera.matrix() @ np.column_stack([cars, np.ones(len(cars))]).T
    furthest = (np.maximum(np.abs(x), np.abs(y)) / np.maximum(depth, 1.0)).max()
    return float(np.clip(furthest / _EDGE, 1.0, _WIDEST))


def _fit(aside: Array, back: Array, low: float, high: float) -> tuple[float, float]:
    """Where an eye must be, aside and back, for two planes with these tangents to enclose the points."""
    over, under = (aside + high * back).max(), (low * back - aside).max()
    distance = (over + under) / (low + high)
    return over - high * distance, distance
