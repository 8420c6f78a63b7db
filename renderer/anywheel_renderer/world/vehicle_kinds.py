"""The kinds of vehicle that drive or park on a world's roads. Arrays name one by its index in `KINDS`."""

from typing import NamedTuple

import numpy as np


class VehicleKind(NamedTuple):
    """Its overhangs are equal, and its place is the ground midway between its axles."""

    name: str
    length_m: float
    width_m: float
    """Without its mirrors."""
    height_m: float
    wheelbase_m: float
    wheel_radius_m: float
    mass_kg: float


KINDS = (
    VehicleKind("small_car", 3.8, 1.68, 1.48, 2.4, 0.29, 1_050.0),
    VehicleKind("saloon", 4.6, 1.8, 1.45, 2.75, 0.32, 1_450.0),
    VehicleKind("van", 5.2, 1.95, 2.2, 3.2, 0.34, 2_300.0),
    VehicleKind("bus", 10.5, 2.45, 3.05, 5.6, 0.48, 12_000.0),
    VehicleKind("lorry", 7.6, 2.35, 3.3, 4.4, 0.46, 9_000.0),
)
SMALL_CAR, SALOON, VAN, BUS, LORRY = range(len(KINDS))

LENGTH_M, WIDTH_M, HEIGHT_M, WHEELBASE_M, WHEEL_RADIUS_M, MASS_KG = np.array([it[1:] for it in KINDS]).T
"""The same as arrays, to be indexed with an array of kinds."""
