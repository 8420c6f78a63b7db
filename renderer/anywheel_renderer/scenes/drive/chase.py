"""A camera that follows a car from behind, and stays out of walls and hills."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.world.world import World

_PIVOT_M = 1.25  # above the car's origin: what the camera looks toward, and the root of its boom
_RISE_M = 1.15
_CLEARANCE_M = 0.45
_ROOF_M = 1.4  # from a road down to where the camera clears what carries it
_NEARBY_M = 20.0
_SHORTEST_BOOM = 0.08


def _eased(rate: float, elapsed_s: float) -> float:
    return 1 - math.exp(-rate * elapsed_s)


class ChaseCamera:
    def __init__(self, world: World, car_length_m: float) -> None:
        self._ground, self._boxes = world.ground, world.obstacles.boxes
        self._back_m = car_length_m / 2 + 3.7
        self._nearby: list[list[float]] = []
        self._searched_at = (math.inf, math.inf)
        self._following = False
        self._yaw = self._slope = self._z = self._speed = 0.0
        self._boom = 1.0

    def cut(self) -> None:
        """Jump to the car on the next frame."""
        self._following = False

    def follow(self, to_world: Array, state: CarState, elapsed_s: float, aspect: float) -> Camera:
        if not self._following:
            self._following, elapsed_s = True, math.inf
        x, y, z = to_world[:3, 3].tolist()
        upright = to_world[2, 2] > 0.6
        if upright or elapsed_s == math.inf:  # a tumbling car would whip the camera about
            yaw = math.atan2(to_world[1, 0], to_world[0, 0])
            self._yaw += math.remainder(yaw - self._yaw, math.tau) * _eased(5.0, elapsed_s)
        self._slope += (to_world[2, 0] * upright - self._slope) * _eased(2.5, elapsed_s)
        self._z += (z - self._z) * _eased(14.0, elapsed_s)
        self._speed += (min(abs(state.speed_mps) / 55, 1.0) - self._speed) * _eased(2.0, elapsed_s)

        back = self._back_m + 0.3 * self._speed
        pivot = (x, y, self._z + _PIVOT_M)
        boom = (-back * math.cos(self._yaw), -back * math.sin(self._yaw), _RISE_M - back * self._slope)
        free = self._free_share(pivot, boom)
        self._boom = min(free, self._boom + (free - self._boom) * _eased(3.0, elapsed_s))
        eye = [start + reach * self._boom for start, reach in zip(pivot, boom, strict=True)]
        eye[2] += (1 - self._boom) * 1.3  # backed against a wall, look over the roof
        # Whatever is paved well above the car is a bridge or a tunnel's roof: stay under it, not on it.
        roof = self._ground.over(eye[0], eye[1], max(pivot[2] + _RISE_M, pivot[2] + boom[2] * self._boom))
        eye[2] = min(eye[2], roof - _ROOF_M)
        floor = self._ground.under(eye[0], eye[1], min(eye[2] + 2.0, roof - 0.1))[0]
        eye[2] = max(eye[2], floor + 0.8)
        ahead = 2.0 + 4.0 * (1 - self._boom)
        target = (
            x + ahead * math.cos(self._yaw),
            y + ahead * math.sin(self._yaw),
            pivot[2] + ahead * self._slope,
        )
        return Camera.centred(looking(eye, target), 52 + 10 * self._speed, aspect)

    def _free_share(self, pivot: Vec3, boom: Vec3) -> float:
        """How much of the boom fits before it meets a box, by the slab method."""
        if math.dist(pivot[:2], self._searched_at) > _NEARBY_M / 2:
            self._searched_at = pivot[:2]
            boxes = self._boxes
            gaps = np.hypot(boxes[:, 0] - pivot[0], boxes[:, 1] - pivot[1]) - np.hypot(
                boxes[:, 3], boxes[:, 4]
            )
            self._nearby = boxes[(gaps < _NEARBY_M) & (boxes[:, 5] > 0.9)].tolist()
        free, length_m = 1.0, math.hypot(boom[0], boom[1]) + _CLEARANCE_M
        for x, y, z, *halves, yaw in self._nearby:
            cos, sin = math.cos(yaw), math.sin(yaw)
            dx, dy = pivot[0] - x, pivot[1] - y
            starts = (dx * cos + dy * sin, dy * cos - dx * sin, pivot[2] - z)
            if abs(starts[0]) > halves[0] + length_m or abs(starts[1]) > halves[1] + length_m:
                continue
            reaches = (boom[0] * cos + boom[1] * sin, boom[1] * cos - boom[0] * sin, boom[2])
            enter, leave = 0.0, free
            for start, reach, half in zip(starts, reaches, halves, strict=True):
                a, b = ((side * (half + _CLEARANCE_M) - start) / (reach or 1e-9) for side in (-1, 1))
                enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
            if enter < leave:
                free = enter
        return max(free, _SHORTEST_BOOM)
