"""The racing line of a course, and how fast a car can follow it."""

from math import sqrt
from typing import Literal

import numpy as np

from anywheel_renderer.drive.racing.course import Course
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import GRAVITY_MPS2
from anywheel_renderer.physics.spec import CarSpec

Side = Literal["right", "line", "left"]
SIDES: tuple[Side, ...] = ("right", "line", "left")

_EDGE_M, _EDGE_SHARE = 1.25, 0.05  # from a car's middle to the edge: this much, and a share of the width
_INSIDE_SHARE = 0.45  # of a bend's radius: further inside, the stations crowd together
_JUMP_M, _FLIGHT_M = 1.5, 30.0
_STRIDES, _PASSES = (8, 4, 2, 1), 200
_TOP_MPS = 70.0
_LEAST_BRAKING_MPS2 = 1.0
_END_STATIONS = 8  # an open course's last, at which a car stands


class RacingLine:
    """Offsets at the course's stations: of the line, and of the furthest that a car keeps to each side."""

    def __init__(self, course: Course) -> None:
        self.course, road, s = course, course.road, course.stations
        headings = np.interp(s, road.stations, road.headings)
        middle = course.middle
        self._middle, self._normals = middle[:, 0] + 1j * middle[:, 1], 1j * np.exp(1j * headings)
        bends = self._smooth(self._bends(self._middle))
        margin_m = _EDGE_M + _EDGE_SHARE * (course.left_m + course.right_m)
        for lip in course.jumps:  # a car in the air cannot be steered
            margin_m += _JUMP_M * (np.abs(s - lip - _FLIGHT_M / 2) < _FLIGHT_M)
        inside_m = _INSIDE_SHARE / np.maximum([bends, -bends], 1e-6)
        left, right = (
            self._eased(np.minimum(room - margin_m, most))
            for room, most in zip((course.left_m, course.right_m), inside_m, strict=True)
        )
        squeeze = np.minimum(left + right, 0.0) / 2
        self._bounds = squeeze - right, left - squeeze
        self._offsets = self._straightest(*self._bounds)
        self._lists = [it.tolist() for it in (*self._bounds, self._offsets)]
        self._speeds: dict[tuple[float, Side], list[float]] = {}

    def offset(self, s: float) -> float:
        return self.course.value_at(self._lists[2], s)

    def bounds(self, s: float) -> tuple[float, float]:
        """To the right, and to the left."""
        return self.course.value_at(self._lists[0], s), self.course.value_at(self._lists[1], s)

    def speeds(self, car: CarSpec, share: float, side: Side = "line") -> list[float]:
        """At each station, using this share of the tyres' grip, with room to brake for what follows."""
        tipping = min(car.front.track_m, car.rear.track_m) / 2 / car.body.centre_height_m
        grip = share * min(car.front.sideways_grip, car.rear.sideways_grip, tipping)
        if (grip, side) not in self._speeds:
            offsets = {"right": self._bounds[0], "left": self._bounds[1], "line": self._offsets}[side]
            self._speeds[grip, side] = np.sqrt(self._squared(offsets, grip)).tolist()
        return self._speeds[grip, side]

    def _squared(self, offsets: Array, grip: float) -> Array:
        road, s = self.course.road, self.course.stations
        points = self._middle + self._normals * offsets
        steps_m, bends = np.abs(np.roll(points, -1) - points), self._smooth(self._bends(points))
        heights = road.line(s, offsets)[:, 2]
        grades = self._smooth((np.roll(heights, -1) - heights) / steps_m)
        crests = np.maximum(self._smooth((np.roll(grades, 1) - grades) / steps_m), 0.0)
        banks = (road.line(s, -1.0) - road.line(s))[:, 2] * np.sign(bends)
        # Over a crest the tyres carry only g - v² k. Banking adds to what they can do.
        sideways = GRAVITY_MPS2 * np.maximum(grip + 0.8 * banks, grip / 2)
        squared = np.minimum(sideways / (np.abs(bends) + grip * crests + 1e-9), _TOP_MPS**2)
        if not road.closed:
            squared[:_END_STATIONS], squared[-_END_STATIONS:] = _TOP_MPS**2, 0.0
        braking = np.maximum(GRAVITY_MPS2 * (0.8 * grip + np.minimum(grades, 0.0)), _LEAST_BRAKING_MPS2)
        limits, found = squared.tolist(), squared.tolist()
        sheds = (2 * braking * steps_m).tolist()
        for i in [*range(len(s) - 1, -1, -1)] * (1 + road.closed):
            following = found[(i + 1) % len(s)]
            spare = sqrt(max(1.0 - (following / (limits[i] + 1e-9)) ** 2, 0.1))  # of the friction circle
            found[i] = min(found[i], following + sheds[i] * spare)
        return np.array(found)

    def _straightest(self, lowest: Array, highest: Array) -> Array:
        """The least sum of squared second differences, by accelerated descent on ever finer stations."""
        count, offsets = len(lowest), np.clip(0.0, lowest, highest)
        for stride in _STRIDES:
            at = np.linspace(0, count, max(count // stride, 8), endpoint=False).astype(int)
            middle, normals, low, high = self._middle[at], self._normals[at], lowest[at], highest[at]
            now = ahead = offsets[at]
            for k in range(_PASSES):
                kinks = self._second_difference(middle + normals * ahead)
                slope = (self._second_difference(kinks) * normals.conj()).real
                before, now = now, np.clip(ahead - slope / 16, low, high)
                ahead = now + (now - before) * k / (k + 3)
            offsets = np.interp(np.arange(count), at, now, period=count)
        return np.asarray(offsets)

    def _second_difference(self, values: Array) -> Array:
        ring = np.concatenate([values[-1:], values, values[:1]])
        differences: Array = ring[2:] + ring[:-2] - 2 * values
        if not self.course.road.closed:
            differences[[0, -1]] = 0
        return differences

    def _bends(self, points: Array) -> Array:
        """Curvatures, positive to the left."""
        chords = np.roll(points, -1) - np.roll(points, 1)
        bends: Array = 4 * (self._second_difference(points) * chords.conj()).imag / np.abs(chords) ** 3
        return bends

    def _smooth(self, values: Array) -> Array:
        padded = np.pad(values, 2, mode="wrap" if self.course.road.closed else "edge")
        return np.convolve(padded, np.array([1, 2, 3, 2, 1]) / 9, mode="valid")

    def _eased(self, room_m: Array) -> Array:
        """It narrows well before a pinch, and takes no notice of a short bay."""
        return self._smooth(self._smooth(np.min([np.roll(room_m, k) for k in range(-3, 4)], axis=0)))
