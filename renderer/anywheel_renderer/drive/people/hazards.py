"""The vehicles as people see them: what is in whose way, and where to leap. Points are east + i north."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WHEELBASE_M, WIDTH_M

LOOK_S = 2.5
"""Nobody steps to where a vehicle will be within this time."""
_ALARM_S = (0.35, 0.75)  # before the traffic or a player would strike, at which a person leaps
_BODY_M = 0.3
_LANDING_M = 1.1  # from the side of the vehicle
_LEVEL_M = 2.5
_STILL_MPS = 0.2
_SIDESTEP_M = 0.7


class Hazards:
    """Each vehicle as a box that points the way it moves, which in a skid is not the way it faces."""

    def __init__(self, vehicles: Array, velocities: Array) -> None:
        kinds, facing = vehicles["kind"], np.exp(1j * vehicles["yaw"])
        self.at: Array = vehicles["x"] + 1j * vehicles["y"]
        self.z: Array = vehicles["z"]
        self.is_player: Array = vehicles["id"] < 0
        self.speed_mps: Array = np.abs(velocities)
        moving = self.speed_mps > _STILL_MPS
        self.way: Array = np.where(moving, velocities / np.maximum(self.speed_mps, _STILL_MPS), facing)
        slip = self.way * facing.conj()
        along, across = np.abs(slip.real) / 2, np.abs(slip.imag) / 2
        self.half_length_m: Array = LENGTH_M[kinds] * along + WIDTH_M[kinds] * across
        self.half_width_m: Array = WIDTH_M[kinds] * along + LENGTH_M[kinds] * across
        self._bend: Array = np.tan(vehicles["steer"]) / WHEELBASE_M[kinds] * slip.real
        self._alarm_s = np.where(self.is_player, _ALARM_S[1], _ALARM_S[0])

    def near(self, points: Array, z: Array) -> tuple[Array, Array]:
        """The pairs of a point and a vehicle that may matter to each other."""
        reach_m = self.half_length_m + 2.5 + LOOK_S * self.speed_mps
        east = np.abs(points.real[:, None] - self.at.real) < reach_m
        point, car = np.nonzero(east & (np.abs(points.imag[:, None] - self.at.imag) < reach_m))
        level = np.abs(z[point] - self.z[car]) < _LEVEL_M
        return point[level], car[level]

    def in_way(self, points: Array, cars: Array | slice, seconds: Array | float) -> Array:
        """Whether each point is in its vehicle, or will be within some time."""
        local = (points - self.at[cars]) * self.way[cars].conj()
        half_m, left = self.half_length_m[cars] + _BODY_M, local.imag
        # Beyond its nose, its path bends as it is steered.
        left = left - self._bend[cars] * np.maximum(local.real**2 - half_m**2, 0.0) / 2
        within: Array = np.abs(left) < self.half_width_m[cars] + _BODY_M
        within &= (local.real > -half_m) & (local.real < half_m + seconds * self.speed_mps[cars])
        return within

    def alarms(self, points: Array, cars: Array) -> Array:
        return self.in_way(points, cars, self._alarm_s[cars])

    def escape(self, point: complex, car: int, walls: Array) -> tuple[complex, float]:
        """Where to land, and how soon. It is on the nearer side, unless a wall or a vehicle is there."""
        local = complex((point - self.at[car]) * self.way[car].conjugate())
        nearer = 1 if local.imag >= 0 else -1
        out_m = self.half_width_m[car] + _LANDING_M
        landings = [
            complex(point + 1j * self.way[car] * (side * metres - local.imag))
            for metres in (out_m, out_m - _SIDESTEP_M)
            for side in (nearer, -nearer)
        ]
        free = (
            landing
            for landing in (landings[i] for i in (0, 2, 1, 3))
            if not self.in_way(np.array(landing), slice(None), self._alarm_s).any()
            and not _meets_wall(point, landing, float(self.z[car]), walls)
        )
        spare_s = (local.real - self.half_length_m[car] - _BODY_M) / max(self.speed_mps[car], _STILL_MPS)
        return next(free, landings[0]), float(spare_s)

    def approach(self, middles: Array, halves: Array, braking_mps2: Array) -> Array:
        """For some crossings: whether a vehicle is on each, or could not stop before it by braking so."""
        to_car, half_m = self.at - middles[:, None], np.abs(halves)[:, None]
        local = to_car * (halves.conj()[:, None] / half_m)
        beside_m = np.maximum(np.abs(local.real) - half_m, 0.0)
        gaps_m = np.hypot(beside_m, local.imag) - self.half_length_m
        needed_m = self.speed_mps * (0.8 + self.speed_mps / (2 * braking_mps2[:, None])) + 1.5
        coming = ((to_car * self.way.conj()).real < 0) & (self.speed_mps > 1.0) & (gaps_m < needed_m)
        found: Array = (coming | (beside_m == 0) & (gaps_m < 1.0)).any(axis=1)
        return found


def _meets_wall(start: complex, end: complex, z: float, boxes: Array) -> bool:
    """`boxes` are as in `Obstacles`."""
    near = np.hypot(boxes[:, 0] - end.real, boxes[:, 1] - end.imag) < boxes[:, 3] + boxes[:, 4] + abs(
        end - start
    )
    x, y, middle_z, length, width, height, yaw = boxes[near].T
    local = (np.linspace(start, end, 7)[2:, None] - (x + 1j * y)) * np.exp(-1j * yaw)
    inside = (np.abs(local.real) < length + _BODY_M) & (np.abs(local.imag) < width + _BODY_M)
    return bool((inside & (np.abs(middle_z - z - 1.0) < height + 0.5)).any())
