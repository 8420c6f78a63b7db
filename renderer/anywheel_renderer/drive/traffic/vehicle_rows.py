"""Turns the fleet into rows of `VEHICLE`, at each step and the next."""

import numpy as np

from anywheel_renderer.drive.traffic.fleet import Fleet
from anywheel_renderer.drive.traffic.following import STANDING_MPS
from anywheel_renderer.drive.traffic.state import VEHICLE
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import WHEELBASE_M

_BRAKE_LIGHTS_MPS2 = (0.7, 0.3)  # they come on at the first, and go off at the second
_LOCK = 0.65


class VehicleRows:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._last = np.zeros(len(fleet.cars), VEHICLE)
        self._last["id"] = -1

    def before(self) -> Array:
        """Of the vehicles that are about to take a step."""
        cars = self._fleet.cars
        self._rows = np.flatnonzero(cars["present"] & ~cars["guest"])
        if len(new := self._rows[self._last["id"][self._rows] != cars["id"][self._rows]]):
            self._last[new] = self._read(new)
        rows: Array = self._last.take(self._rows)
        return rows

    def after(self, before: Array) -> Array:
        """The same vehicles, once they have taken it."""
        rows = self._read(self._rows)
        turned = (rows["yaw"] - before["yaw"] + np.pi) % (2 * np.pi) - np.pi
        moved_m = rows["rolled_m"] - before["rolled_m"]
        steer = np.arctan2(WHEELBASE_M[rows["kind"]] * turned, moved_m)
        steer = np.minimum(np.maximum(steer, -_LOCK), _LOCK)
        rows["steer"] = before["steer"] + (steer - before["steer"]) * np.minimum(2 * moved_m, 0.5)
        slowing_mps2 = -self._fleet.cars["acceleration_mps2"][self._rows]
        rows["braking"] = slowing_mps2 > np.where(before["braking"], *_BRAKE_LIGHTS_MPS2[::-1])
        rows["braking"] |= (rows["speed_mps"] < STANDING_MPS) & (slowing_mps2 > -0.3)
        self._last.put(self._rows, rows)
        return rows

    def _read(self, which: Array) -> Array:
        fleet, rows = self._fleet, np.zeros(len(which), VEHICLE)
        for name in ("id", "kind", "colour", "speed_mps", "rolled_m"):
            rows[name] = fleet.cars[name][which]
        rows["x"], rows["y"], rows["z"], rows["yaw"], rows["pitch"], rows["roll"] = fleet.poses(which)
        rows["indicator"] = fleet.indicator[fleet.cars["head"][which]]
        return rows
