"""How hard a driver accelerates or brakes. Every argument may be an array."""

import numpy as np

from anywheel_renderer.drive.traffic.state import TRAFFIC_HZ
from anywheel_renderer.geometry.arrays import Array

STEP_S = 1 / TRAFFIC_HZ
LOOK_STEPS = 2
"""Drivers look about and decide once in so many steps. They follow and move in every one."""
REST_GAP_M = 2.0
EASY_MPS2, FIRM_MPS2, HARDEST_MPS2 = 1.9, 3.4, 9.0
"""Braking: as planned, for an amber light, and in an emergency."""
STANDING_MPS = 0.3


def idm(
    drivers: Array,
    wanted_mps: Array | float,
    gap_m: Array | float,
    leader_mps: Array | float,
    rest_gap_m: Array | float = REST_GAP_M,
) -> Array:
    """Treiber's intelligent driver model, for rows of `fleet.CAR`."""
    v, a, b = drivers["speed_mps"], drivers["a_mps2"], drivers["b_mps2"]
    wanted_gap_m = rest_gap_m + np.maximum(
        v * (drivers["T_s"] + (v - leader_mps) / (2 * np.sqrt(a * b))), 0.0
    )
    free = np.square(np.square(v / np.maximum(wanted_mps, 0.1)))
    acceleration: Array = a * (1 - free - np.square(wanted_gap_m / np.maximum(gap_m, 0.01)))
    return acceleration


def calmly(acceleration_mps2: Array, speed_mps: Array, gap_m: Array, leader_mps: Array) -> Array:
    """IDM stamps on the brake when a car turns in close ahead. This brakes hard only where it must."""
    room_m = np.maximum(gap_m - 1.0 + braking_m(leader_mps, 2 * FIRM_MPS2) * np.sign(leader_mps), 0.01)
    most: Array = np.maximum(acceleration_mps2, -np.maximum(speed_mps**2 / (1.8 * room_m), 2.5))
    return most


def stopping(speed_mps: Array, distance_m: Array) -> Array:
    """The most acceleration that still ends in an even stop at a line. IDM would brake far too early."""
    safe_mps = np.sqrt(2 * EASY_MPS2 * np.maximum(distance_m - speed_mps * STEP_S, 0.0))
    needed_mps2 = speed_mps**2 / (2 * np.maximum(distance_m, 0.005))
    most: Array = np.maximum((safe_mps - speed_mps) / STEP_S, -np.maximum(needed_mps2, 1.0))
    return most


def braking_m(speed_mps: Array, braking_mps2: Array | float = FIRM_MPS2) -> Array:
    distance_m: Array = speed_mps**2 / (2 * braking_mps2)
    return distance_m


def arrival_s(distance_m: Array, speed_mps: Array, a_mps2: Array, top_mps: Array) -> Array:
    """For a car that speeds up freely."""
    distance_m = np.maximum(distance_m, 0.0)
    accelerating_s = (np.sqrt(speed_mps**2 + 2 * a_mps2 * distance_m) - speed_mps) / a_mps2
    seconds: Array = np.maximum(accelerating_s, distance_m / np.maximum(np.maximum(top_mps, speed_mps), 1.0))
    return seconds
