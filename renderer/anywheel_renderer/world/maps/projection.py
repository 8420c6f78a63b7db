"""Degrees on the WGS 84 ellipsoid to metres on a plane that touches it."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array

_EQUATOR_M = 6_378_137.0
_ECCENTRICITY_SQUARED = 6.694_379_990_14e-3


@dataclass(frozen=True)
class Projection:
    latitude: float
    longitude: float
    """Of the origin."""

    def to_metres(self, degrees: Array) -> Array:
        """(..., 2) latitudes and longitudes to east and north. It is right across the date line too."""
        latitude, turn = np.radians(degrees[..., 0]), np.radians(degrees[..., 1] - self.longitude)
        origin = math.radians(self.latitude)
        out, up = _meridian(latitude)
        origin_out, origin_up = _meridian(np.array(origin))
        north = (up - origin_up) * math.cos(origin) - (out * np.cos(turn) - origin_out) * math.sin(origin)
        return np.stack([out * np.sin(turn), north], axis=-1)


def _meridian(latitude: Array) -> tuple[Array, Array]:
    """Metres from the Earth's axis, and above the equator's plane."""
    radius = _EQUATOR_M / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    return radius * np.cos(latitude), radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
