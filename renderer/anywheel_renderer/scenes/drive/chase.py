"""A camera that follows a car from behind, and stays out of walls, hills, trees and other cars."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.clearance import CLEARANCE_M, REACH_M, Box, Clearance
from anywheel_renderer.world.world import World

_PIVOT_M = 1.25  # above the car's origin: what the camera looks toward, and the root of its boom
_RISE_M = 1.15
_ROOF_M = 1.4  # from a road down to where the camera clears what carries it
_SHORTEST_BOOM = 0.08
_WAYS = unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))
_DODGES = np.vstack([metres * _WAYS for metres in 0.04 * 1.45 ** np.arange(17)]).tolist()
"""The steps that the camera tries out of a tree or a car, from the shortest to one over any crown."""


def eased(rate: float, elapsed_s: float) -> float:
    """The share of the way to its goal that something goes in this time, whatever the frame rate."""
    return 1 - math.exp(-rate * elapsed_s)


def moved(point: Vec3, step: Sequence[float], share: float = 1.0) -> Vec3:
    return point[0] + step[0] * share, point[1] + step[1] * share, point[2] + step[2] * share


class ChaseCamera:
    def __init__(self, world: World, car_length_m: float) -> None:
        self._ground, self._clearance = world.ground, Clearance(world)
        self._back_m = car_length_m / 2 + 3.7
        self._dodge: Vec3 = (0.0, 0.0, 0.0)
        self._following = False
        self._yaw = self._slope = self._z = self._speed = 0.0
        self._boom = 1.0

    def cut(self) -> None:
        """Jump to the car on the next frame."""
        self._following = False

    def follow(
        self,
        to_world: Array,
        state: CarState,
        elapsed_s: float,
        aspect: float,
        vehicles: Sequence[Box] = (),
        swing: float = 0.0,
    ) -> Camera:
        """`vehicles` are from `vehicle_boxes`. With `swing`, it looks from that angle round the car."""
        if not self._following:
            self._following, elapsed_s = True, math.inf
        (nose_x, _, _, x), (nose_y, _, _, y), (nose_z, _, roof_z, z), _ = to_world.tolist()
        upright = roof_z > 0.6
        if upright or elapsed_s == math.inf:  # a tumbling car would whip the camera about
            yaw = math.atan2(nose_y, nose_x)
            self._yaw += math.remainder(yaw - self._yaw, math.tau) * eased(5.0, elapsed_s)
        self._slope += (nose_z * upright - self._slope) * eased(2.5, elapsed_s)
        self._z += (z - self._z) * eased(14.0, elapsed_s)
        self._speed += (min(abs(state.speed_mps) / 55, 1.0) - self._speed) * eased(2.0, elapsed_s)

        back = self._back_m + 0.3 * self._speed
        pivot = (x, y, self._z + _PIVOT_M)
        east, north = math.cos(self._yaw + swing), math.sin(self._yaw + swing)
        slope = self._slope * math.cos(swing)
        boom = (-back * east, -back * north, _RISE_M - back * slope)
        about_m = min(back / 2 + math.hypot(*self._dodge) + 1.5 * CLEARANCE_M, REACH_M)
        self._clearance.look_round(x + boom[0] / 2, y + boom[1] / 2, about_m, vehicles)
        free = max(self._clearance.free_share(pivot, moved(pivot, boom)), _SHORTEST_BOOM)
        self._boom = min(free, self._boom + (free - self._boom) * eased(3.0, elapsed_s))
        eye_x, eye_y, eye_z = moved(pivot, boom, self._boom)
        eye_z += (1 - self._boom) * 1.3  # backed against a wall, look over the roof
        # Whatever is paved well above the car is a bridge or a tunnel's roof: stay under it, not on it.
        roof = self._ground.over(eye_x, eye_y, max(pivot[2] + _RISE_M, pivot[2] + boom[2] * self._boom))
        eye_z = min(eye_z, roof - _ROOF_M)
        floor = self._ground.under(eye_x, eye_y, min(eye_z + 2.0, roof - 0.1))[0]
        eye = eye_x, eye_y, max(eye_z, floor + 0.8)
        dodge = moved(self._dodge, self._dodge, -eased(3.0, elapsed_s))
        self._dodge = moved(dodge, self._step_out(pivot, moved(eye, dodge), roof - _ROOF_M, vehicles))
        ahead = 2.0 + 4.0 * (1 - self._boom)
        target = (x + ahead * east, y + ahead * north, pivot[2] + ahead * slope)
        return Camera.centred(looking(moved(eye, self._dodge), target), 52 + 10 * self._speed, aspect)

    def _step_out(self, pivot: Vec3, eye: Vec3, ceiling: float, vehicles: Sequence[Box]) -> Sequence[float]:
        """The shortest step to a free spot that no wall hides from the car. It slides round what it meets."""
        clearance = self._clearance
        if not clearance.is_free(eye):
            clearance.look_round(pivot[0], pivot[1], REACH_M, vehicles)
            for step in _DODGES:
                x, y, z = spot = moved(eye, step)
                if z <= ceiling and clearance.is_free(spot):
                    floor = self._ground.under(x, y, min(z + 2.0, ceiling))[0]
                    if floor + 0.8 <= z and clearance.free_share(pivot, spot) > 0.95:
                        return tuple(step)
        return 0.0, 0.0, 0.0
