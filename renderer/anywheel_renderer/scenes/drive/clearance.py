"""What a camera near the ground must stay out of: walls, trees and vehicles."""

import math
from functools import cache

import numpy as np

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.vehicle_kinds import HEIGHT_M, LENGTH_M, WIDTH_M
from anywheel_renderer.world.world import World

CLEARANCE_M = 0.45
"""More than the distance from a camera to a corner of its near plane."""
NO_VEHICLES = np.zeros((0, 7))
_REACH_M, _STALE_M, _WIDEST_CROWN_M = 12.0, 10.0, 7.0
_TALL_M = 0.9  # half the height of a box that hides a car
_BAND_M, _BANDS = 0.5, 40


def vehicle_boxes(state: DriveState) -> Array:
    """A box like those of `Obstacles` round each actor, and each vehicle of the traffic."""
    rows = []
    for car in state.cars:
        body, motion = car.profile.car.body, car.motion
        half_l, half_w, half_h = body.length_m / 2, body.width_m / 2, body.height_m / 2
        up = math.cos(motion.roll) * math.cos(motion.pitch)
        tilt_m = half_l * abs(math.sin(motion.pitch)) + half_w * abs(math.sin(motion.roll))
        east, north, foot = motion.position
        rows.append((east, north, foot + half_h * up, half_l, half_w, half_h * abs(up) + tilt_m, motion.yaw))
    if state.traffic is None:
        return np.array(rows)
    moving = state.traffic.vehicles.at(state.time_s)
    x, y, z, yaw, kind = (
        np.concatenate([moving[name], state.traffic.parked[name]]) for name in ("x", "y", "z", "yaw", "kind")
    )
    half = HEIGHT_M[kind] / 2
    return np.vstack(
        [rows, np.column_stack([x, y, z + half, LENGTH_M[kind] / 2, WIDTH_M[kind] / 2, half, yaw])]
    )


@cache
def _outline(name: str) -> Array:
    """How far a species reaches from its trunk in each band of height, and in the bands next to that."""
    corners = species()[name].meshes[0].positions
    along = np.linspace(0, 1, 24)[:, None, None, None]
    x, y, z = (corners + (np.roll(corners, 1, axis=1) - corners) * along).reshape(-1, 3).T
    radii = np.full(_BANDS, -np.inf)
    for shift in (-1, 0, 1):
        np.maximum.at(radii, np.clip(z // _BAND_M + shift, 0, _BANDS - 2).astype(int), np.hypot(x, y))
    return radii


def _within(boxes: Array, x: float, y: float, metres: float) -> Array:
    gaps = np.hypot(boxes[:, 0] - x, boxes[:, 1] - y) - np.hypot(boxes[:, 3], boxes[:, 4])
    near: Array = boxes[gaps < metres]
    return near


def _from_boxes(boxes: Array, points: Array) -> Array:
    """Each point in the axes of each box: (3, points, boxes)."""
    dx, dy, dz = points.T[:, :, None] - boxes.T[:3, None]
    cos, sin = np.cos(boxes[:, 6]), np.sin(boxes[:, 6])
    return np.array([dx * cos + dy * sin, dy * cos - dx * sin, dz])


class Clearance:
    """Call `look_round` on each frame, and then ask about points within a camera's reach of that spot."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._searched_at = (math.inf, math.inf)
        self._walls = self._boxes = self._plants = self._outlines = np.zeros((0, 0))

    def look_round(self, x: float, y: float, vehicles: Array) -> None:
        if math.dist((x, y), self._searched_at) > _STALE_M:
            self._searched_at, near_m = (x, y), _REACH_M + _STALE_M
            self._walls = _within(self._world.obstacles.boxes.reshape(-1, 7), x, y, near_m)
            plants, outlines = [np.zeros((0, 9))], [np.zeros((0, _BANDS))]
            for name, rows in self._world.plants.items():
                squares = (rows[:, 0] - x) ** 2 + (rows[:, 1] - y) ** 2
                plants.append(rows[squares < (near_m + _WIDEST_CROWN_M) ** 2])
                outlines.append(plants[-1][:, 7:8] * _outline(name))
            self._plants, self._outlines = np.vstack(plants), np.vstack(outlines)
        self._boxes = np.concatenate([self._walls, _within(vehicles, x, y, _REACH_M)])

    def is_free(self, points: Array) -> Array:
        """For each of (n, 3) points, whether a camera there is clear of everything."""
        free, boxes = np.ones(len(points), bool), self._boxes
        if len(boxes := boxes[boxes[:, 2] + boxes[:, 5] > points[:, 2].min() - CLEARANCE_M]):
            gaps = (np.abs(_from_boxes(boxes, points)) - boxes.T[3:6, None]).max(axis=0)
            free &= (gaps > CLEARANCE_M * 0.9).all(axis=1)  # a boom may end just at the clearance
        if len(plants := self._plants):
            dx, dy, dz = points.T[:, :, None] - plants.T[:3, None]
            bands = np.minimum(np.abs(dz) / (plants[:, 7] * _BAND_M), _BANDS - 1).astype(int)
            reach = self._outlines[np.arange(len(plants)), bands] + CLEARANCE_M
            free &= ((np.hypot(dx, dy) > reach) | (dz < -1)).all(axis=1)
        return free

    def free_share(self, start: Vec3, boom: Vec3 | Array) -> float:
        """How much of a boom fits before it meets a wall or a tall vehicle, by the slab method."""
        boxes = self._boxes
        if not len(boxes := boxes[(boxes[:, 5] > _TALL_M) & (boxes[:, 2] + boxes[:, 5] > start[2])]):
            return 1.0
        ends = _from_boxes(boxes, np.array([start, np.add(start, boom)]))
        halves, starts, reaches = boxes.T[3:6], ends[:, 0], ends[:, 1] - ends[:, 0]
        reaches[reaches == 0] = 1e-9
        a, b = ((side * (halves + CLEARANCE_M) - starts) / reaches for side in (-1, 1))
        enter, leave = np.maximum(np.minimum(a, b).max(axis=0), 0), np.maximum(a, b).min(axis=0)
        is_own_car = (np.abs(starts) < halves).all(axis=0)
        return float(enter[(enter < leave) & ~is_own_car].min(initial=1.0))
