"""One camera that keeps several cars in view, from behind and above."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera, centred_tangents
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.scenes.drive.chase import eased, moved
from anywheel_renderer.scenes.drive.skyline import Skyline
from anywheel_renderer.world.world import World

_VERTICAL_DEG = 38.0
_SAFE = (0.62, 0.62, 0.5)
"""The shares of the way to the sides, the bottom and the top that the cars keep within, clear of the HUD."""
_EDGE, _WIDEST = 0.72, 2.2
_PITCHES = [math.radians(degrees) for degrees in (17, 30, 45, 62, 80)]
_AHEAD_M, _AHEAD_S, _BEHIND_M = 8.0, 0.35, 2.0  # what is shown of the road about each car
_RETHINK_S = 0.2
_SIGHT_M = np.arange(4.0, 160.0, 1.5)
_HIDDEN_SAMPLES = 4  # a pole or a lone tree hides a car for too short a time to matter
_FORESIGHT_S = np.array([[0.0], [0.4], [0.8]])
_JUMP_M = 90.0
_FLOOR_STALE_M = 1.0  # less than a cell of the skyline


class PackCamera:
    """It looks down more steeply where buildings, trees or cliffs would hide a car, and stays above them."""

    def __init__(self, world: World) -> None:
        self._skyline = Skyline(world)
        self._following = False
        self._eye = self._focus = self._floor_at = (0.0, 0.0, 0.0)
        self._floor = 0.0
        self._yaw = self._pitch = self._wanted_pitch = self._rethink_s = 0.0
        self._wider = 1.0
        self._rise_m = self._lift_m = 0.0  # the lift follows the rise, so that it starts gently

    def cut(self) -> None:
        """Jump to the cars on the next frame."""
        self._following = False

    def follow(
        self, poses: Sequence[Array], velocities: Sequence[Vec3], elapsed_s: float, aspect: float
    ) -> Camera:
        """For the matrices from the cars to the world. There are so few that plain floats beat arrays."""
        noses, _, _, cars = zip(*(pose[:3].T.tolist() for pose in poses), strict=True)
        velocity, nose = _mean(velocities), _mean(noses)
        drift = velocity[0] * elapsed_s, velocity[1] * elapsed_s, 0.0
        if not self._following or math.dist(_mean(cars), self._focus) > _JUMP_M:
            self._following, elapsed_s = True, math.inf
        east, north, _ = moved(velocity, nose, 4.0)  # a car that has spun is slow, and counts for little
        turn = math.remainder(math.atan2(north, east) - self._yaw, math.tau)
        self._yaw += turn * eased(2.4 * min(math.hypot(east, north) / 3 + 1e-3, 1.0), elapsed_s)
        shown = self._shown(cars, velocities)
        self._rethink_s -= elapsed_s
        if self._rethink_s <= 0:
            self._rethink_s = _RETHINK_S
            soon = np.add(cars, np.multiply(velocities, _AHEAD_S))
            eyes = [moved(self._frame(shown, it, aspect)[0], velocity, _AHEAD_S) for it in _PITCHES]
            self._wanted_pitch = _PITCHES[self._hidden(np.array(eyes), soon).argmin()]
        change = self._wanted_pitch - self._pitch
        self._pitch += change * eased(1.6 if change > 0 else 0.6, elapsed_s)
        eye, focus = self._frame(shown, self._pitch, aspect)
        share = eased(5.0, elapsed_s)
        self._eye = _between(moved(self._eye, drift), eye, share)
        self._focus = _between(moved(self._focus, drift), focus, share)
        pose = looking(self._above_all(velocity, elapsed_s), self._focus)
        wanted = _widening(Camera.centred(pose, _VERTICAL_DEG, aspect), cars)
        self._wider += (wanted - self._wider) * eased(8.0 if wanted > self._wider else 1.5, elapsed_s)
        vertical = 2 * math.atan(self._wider * math.tan(math.radians(_VERTICAL_DEG) / 2))
        return Camera.centred(pose, math.degrees(vertical), aspect, near_m=0.6)

    def _shown(self, cars: Sequence[Vec3], velocities: Sequence[Vec3]) -> list[Vec3]:
        """A point behind each car and one ahead, in metres along the camera's way, to its right and up."""
        cos, sin, points = math.cos(self._yaw), math.sin(self._yaw), []
        for car, velocity in zip(cars, velocities, strict=True):
            for (x, y, z), along_m in ((car, -_BEHIND_M), (moved(car, velocity, _AHEAD_S), _AHEAD_M)):
                points.append((x * cos + y * sin + along_m, x * sin - y * cos, z))
        return points

    def _frame(self, shown: Sequence[Vec3], pitch: float, aspect: float) -> tuple[Vec3, Vec3]:
        """The nearest eye at this pitch that has all the points within `_SAFE`, and what it looks at."""
        _, wide, _, tall = centred_tangents(_VERTICAL_DEG, aspect)
        level, steep = math.cos(pitch), math.sin(pitch)
        rights = [(right, z * steep - along * level) for along, right, z in shown]
        ups = [(along * steep + z * level, z * steep - along * level) for along, _, z in shown]
        right, back_for_right = _fit(rights, wide * _SAFE[0], wide * _SAFE[0])
        up, back_for_up = _fit(ups, tall * _SAFE[1], tall * _SAFE[2])
        cos, sin = math.cos(self._yaw), math.sin(self._yaw)

        def in_world(back: float) -> Vec3:
            along = up * steep - back * level
            return along * cos + right * sin, along * sin - right * cos, up * level + back * steep

        return in_world(max(back_for_right, back_for_up)), in_world(sum([it for _, it in ups]) / len(ups))

    def _hidden(self, eyes: Array, cars: Array) -> Array:
        """How many of the cars could not be seen from each eye."""
        rays = eyes[:, None] - cars
        shares = np.minimum(_SIGHT_M / np.linalg.norm(rays, axis=2, keepdims=True), 1.0)
        points = cars[:, None] + rays[:, :, None] * shares[..., None]
        under = self._skyline.hides(points + np.array([0, 0, 1.0])) & (shares < 1)
        counts: Array = (under.sum(axis=2) >= _HIDDEN_SAMPLES).sum(axis=1)
        return counts

    def _above_all(self, velocity: Vec3, elapsed_s: float) -> Vec3:
        """The eye, lifted early for what it is about to pass over, and let down slowly."""
        x, y, z = self._eye
        if elapsed_s == math.inf or math.dist(self._eye, self._floor_at) > _FLOOR_STALE_M:
            self._floor_at, self._floor = self._eye, self._skyline.floor(_FORESIGHT_S * velocity[:2] + (x, y))
        change = max(self._floor - z, 0.0) - self._rise_m
        self._rise_m += change * eased(5.0 if change > 0 else 1.2, elapsed_s)
        self._lift_m += (self._rise_m - self._lift_m) * eased(5.0, elapsed_s)
        if z + self._lift_m < self._floor:  # which is always above the lowest
            self._lift_m = max(self._lift_m, self._skyline.lowest(x, y) - z)
        return x, y, z + self._lift_m


def _mean(points: Sequence[Vec3]) -> Vec3:
    x, y, z = map(sum, zip(*points, strict=True))
    return x / len(points), y / len(points), z / len(points)


def _between(start: Vec3, end: Vec3, share: float) -> Vec3:
    return moved(start, moved(end, start, -1.0), share)


def _widening(camera: Camera, cars: Sequence[Vec3]) -> float:
    """How much wider the view must be to hold the cars, when a roof has lifted it or it lags in a turn."""
    furthest = max([max(abs(x), abs(y)) / max(depth, 1.0) for x, y, depth in map(camera.on_picture, cars)])
    return min(max(furthest / _EDGE, 1.0), _WIDEST)


def _fit(points: Sequence[tuple[float, float]], low: float, high: float) -> tuple[float, float]:
    """Where an eye must be, aside and back, for two planes with these tangents to enclose the points."""
    over = max([aside + high * back for aside, back in points])
    under = max([low * back - aside for aside, back in points])
    distance = (over + under) / (low + high)
    return over - high * distance, distance
