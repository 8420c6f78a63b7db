"""How fast a lane can be driven."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import GRAVITY_MPS2
from anywheel_renderer.world.road import Road

_SPACING_M = 2.0
_CREST_MPS2 = 0.3 * GRAVITY_MPS2  # how light the car may get over a crest, or how heavy in a dip
_LEAST_BRAKING_MPS2 = 0.8
_END_GAP_M = 4.0  # the car's middle stops this far before an open road ends


@dataclass(frozen=True, slots=True)
class Pace:
    top_mps: float
    cornering_mps2: float
    braking_mps2: float
    """On the level. A descent takes its share."""


class SpeedPlan:
    """The limits of signs, bends and crests in the rightmost lane, with room to brake for each."""

    def __init__(self, road: Road, pace: Pace) -> None:
        self._road = road
        count = max(round(road.length / _SPACING_M), 2)
        s = np.linspace(0.0, road.length, count + 1)
        self._spacing = road.length / count
        grade = np.gradient(np.interp(s, road.stations, road.points[:, 2]), s)
        bend = self._smooth(np.gradient(np.interp(s, road.stations, road.headings), s))
        offset = np.array([road.lane_offset(station) for station in s.tolist()])
        bend = np.abs(bend) / np.maximum(1.0 - bend * offset, 0.3)
        dip = self._smooth(np.gradient(grade, s))
        # Over a crest the tyres carry only g - v² k, and that is what the bend may use a share of.
        bend += np.maximum(-dip, 0.0) * pace.cornering_mps2 / GRAVITY_MPS2
        squared = np.minimum(pace.cornering_mps2 / (bend + 1e-9), _CREST_MPS2 / (np.abs(dip) + 1e-9))
        squared = np.minimum(squared, np.minimum(road.limits_mps(s), pace.top_mps) ** 2)
        if not road.closed:
            squared[s >= road.length - _END_GAP_M] = 0.0
        braking = np.maximum(pace.braking_mps2 + GRAVITY_MPS2 * np.minimum(grade, 0.0), _LEAST_BRAKING_MPS2)
        shed = (2 * braking * self._spacing).tolist()
        self._squared: list[float] = squared.tolist()
        for _ in range(2):  # a closed road's last metres must brake for its first bend
            for i in reversed(range(count)):
                self._squared[i] = min(self._squared[i], self._squared[i + 1] + shed[i])
            if road.closed:
                self._squared[count] = self._squared[0]

    def at(self, s: float) -> float:
        place = self._road.wrap(s) / self._spacing
        i = min(int(place), len(self._squared) - 2)
        before, after = self._squared[i], self._squared[i + 1]
        return sqrt(max(before + (after - before) * (place - i), 0.0))

    def _smooth(self, values: Array) -> Array:
        padded = np.pad(values, 2, mode="wrap" if self._road.closed else "edge")
        return np.convolve(padded, np.array([1, 2, 3, 2, 1]) / 9, mode="valid")
