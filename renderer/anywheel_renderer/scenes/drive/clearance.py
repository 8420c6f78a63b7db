"""What a camera near the ground must stay out of: walls, trees and vehicles."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.drive.traffic.state import Moving, TrafficState
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.vehicle_kinds import KINDS
from anywheel_renderer.world.world import World

CLEARANCE_M = 0.45
"""More than the distance from a camera to a corner of its near plane."""
REACH_M = 12.0
_SPARE_M, _STALE_M, _WIDEST_CROWN_M = 1.5, 10.0, 7.0
_VEHICLES_M = REACH_M + 12.0  # to the middle of the longest, after a step of the traffic
_TALL_M = 0.9  # half the height of a box that hides a car
_BAND_M, _BANDS = 0.5, 40


class Box(NamedTuple):
    """As a row of `Obstacles.boxes`: its middle, half its size, and its turn."""

    x: float
    y: float
    z: float
    half_length: float
    half_width: float
    half_height: float
    yaw: float

    def is_within(self, x: float, y: float, metres: float) -> bool:
        return math.hypot(self.x - x, self.y - y) - math.hypot(self.half_length, self.half_width) < metres

    def is_beside(self, x: float, y: float, metres: float) -> bool:
        """As `is_within`, but slower, and exact."""
        along, across, _ = self.in_own_axes(x, y, 0.0)
        return (
            math.hypot(max(abs(along) - self.half_length, 0), max(abs(across) - self.half_width, 0)) < metres
        )

    def in_own_axes(self, x: float, y: float, z: float) -> Vec3:
        dx, dy, cos, sin = x - self.x, y - self.y, math.cos(self.yaw), math.sin(self.yaw)
        return dx * cos + dy * sin, dy * cos - dx * sin, z - self.z

    def holds(self, point: Vec3, margin_m: float) -> bool:
        along, across, up = self.in_own_axes(*point)
        gaps = abs(along) - self.half_length, abs(across) - self.half_width, abs(up) - self.half_height
        return max(gaps) <= margin_m

    def met_at(self, start: Vec3, end: Vec3) -> float:
        """The share of a line that comes before the clearance round it, by the slab method."""
        enter, leave = 0.0, math.inf
        for half, begins, ends in zip(
            self[3:6], self.in_own_axes(*start), self.in_own_axes(*end), strict=True
        ):
            reach, room = ends - begins or 1e-9, half + CLEARANCE_M
            a, b = (-room - begins) / reach, (room - begins) / reach
            enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
            if enter >= min(leave, 1.0):
                return 1.0
        return enter


class _Plant(NamedTuple):
    x: float
    y: float
    z: float
    size: float
    outline: list[float]

    def holds(self, x: float, y: float, z: float) -> bool:
        band = min(int(abs(z - self.z) / (self.size * _BAND_M)), _BANDS - 1)
        reach_m = self.size * self.outline[band] + CLEARANCE_M
        return z - self.z >= -1 and math.hypot(x - self.x, y - self.y) <= reach_m


def vehicle_boxes(state: DriveState) -> list[Box]:
    """One round each actor."""
    boxes = []
    for car in state.cars:
        body, motion = car.profile.car.body, car.motion
        half_l, half_w, half_h = body.length_m / 2, body.width_m / 2, body.height_m / 2
        up = math.cos(motion.roll) * math.cos(motion.pitch)
        tilt_m = half_l * abs(math.sin(motion.pitch)) + half_w * abs(math.sin(motion.roll))
        x, y, foot = motion.position
        boxes.append(Box(x, y, foot + half_h * up, half_l, half_w, half_h * abs(up) + tilt_m, motion.yaw))
    return boxes


class TrafficBoxes:
    """Boxes round the traffic's vehicles near the actors, which are found once for each of its steps."""

    def __init__(self) -> None:
        self._found_in: Moving | None = None
        self._parked: list[Box] = []
        self._moving: list[tuple[Box, list[float]]] = []

    def near(self, actors: Sequence[Box], traffic: TrafficState, time_s: float) -> list[Box]:
        if (table := traffic.vehicles) is not self._found_in:
            self._found_in, spots = table, np.array([[complex(box.x, box.y)] for box in actors])
            self._parked = _boxes(traffic.parked.compress(_is_near(traffic.parked, spots)))
            near = _is_near(table.start, spots)
            self._moving = [
                (a, [b.x - a.x, b.y - a.y, b.z - a.z, math.remainder(b.yaw - a.yaw, math.tau)])
                for a, b in zip(*(_boxes(it.compress(near)) for it in (table.start, table.end)), strict=True)
            ]
        k = table.share(time_s)
        return self._parked + [
            Box(it.x + k * east, it.y + k * north, it.z + k * up, *it[3:6], it.yaw + k * turn)
            for it, (east, north, up, turn) in self._moving
        ]


def _is_near(vehicles: Array, spots: Array) -> Array:
    near: Array = np.abs(vehicles["x"] + 1j * vehicles["y"] - spots).min(axis=0) < _VEHICLES_M
    return near


def _boxes(vehicles: Array) -> list[Box]:
    boxes = []
    for number, x, y, z, yaw in vehicles[["kind", "x", "y", "z", "yaw"]].tolist():
        kind = KINDS[number]
        half_h = kind.height_m / 2
        boxes.append(Box(x, y, z + half_h, kind.length_m / 2, kind.width_m / 2, half_h, yaw))
    return boxes


@cache
def _outline(name: str) -> list[float]:
    """How far a species reaches from its trunk in each band of height, and in the bands next to that."""
    corners = species()[name].meshes[0].positions
    along = np.linspace(0, 1, 24)[:, None, None, None]
    x, y, z = (corners + (np.roll(corners, 1, axis=1) - corners) * along).reshape(-1, 3).T
    radii = np.full(_BANDS, -np.inf)
    for shift in (-1, 0, 1):
        np.maximum.at(radii, np.clip(z // _BAND_M + shift, 0, _BANDS - 2).astype(int), np.hypot(x, y))
    return list(radii.tolist())


class Clearance:
    """Call `look_round` on each frame, and then ask about points within that distance of that spot.

    Only a handful of things are ever that near, so plain floats are faster than arrays.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._searched_at = (math.inf, math.inf)
        self._found_walls: list[Box] = []
        self._found_plants: list[_Plant] = []
        self._gathered_at, self._gathered_m = self._searched_at, 0.0
        self._walls: list[Box] = []
        self._boxes: list[Box] = []
        self._plants: list[_Plant] = []

    def look_round(self, x: float, y: float, metres: float, vehicles: Iterable[Box]) -> None:
        """No further than `REACH_M`."""
        spare_m = self._gathered_m - metres - math.dist((x, y), self._gathered_at)
        if not 0 <= spare_m <= 2 * _SPARE_M:
            self._gather(x, y, metres + _SPARE_M)
        self._boxes = self._walls + [box for box in vehicles if box.is_within(x, y, metres)]

    def is_free(self, point: Vec3) -> bool:
        """Whether a camera there is clear of everything. A boom may end just at the clearance."""
        above = point[2] - CLEARANCE_M
        for box in self._boxes:
            if box.z + box.half_height > above and box.holds(point, 0.9 * CLEARANCE_M):
                return False
        return not (self._plants and any(plant.holds(*point) for plant in self._plants))

    def free_share(self, start: Vec3, end: Vec3) -> float:
        """How much of a boom fits before it meets a wall, or a tall vehicle other than the one it is in."""
        least = 1.0
        for box in self._boxes:
            is_tall = box.half_height > _TALL_M and box.z + box.half_height > start[2]
            if is_tall and (share := box.met_at(start, end)) < least and not box.holds(start, 0.0):
                least = share
        return least

    def _gather(self, x: float, y: float, metres: float) -> None:
        if math.dist((x, y), self._searched_at) > _STALE_M:
            self._search(x, y, REACH_M + _SPARE_M + _STALE_M)
        self._gathered_at, self._gathered_m = (x, y), metres
        self._walls = [box for box in self._found_walls if box.is_beside(x, y, metres)]
        self._plants = [
            it
            for it in self._found_plants
            if math.hypot(it.x - x, it.y - y) - it.size * max(it.outline) < metres
        ]

    def _search(self, x: float, y: float, metres: float) -> None:
        self._searched_at = x, y
        walls = self._world.obstacles.boxes.reshape(-1, 7)
        gaps = np.hypot(walls[:, 0] - x, walls[:, 1] - y) - np.hypot(walls[:, 3], walls[:, 4])
        self._found_walls = list(map(Box._make, walls[gaps < metres].tolist()))
        self._found_plants = []
        for name, rows in self._world.plants.items():
            near = rows[(rows[:, 0] - x) ** 2 + (rows[:, 1] - y) ** 2 < (metres + _WIDEST_CROWN_M) ** 2]
            outline = _outline(name)
            self._found_plants += [_Plant(row[0], row[1], row[2], row[7], outline) for row in near.tolist()]
