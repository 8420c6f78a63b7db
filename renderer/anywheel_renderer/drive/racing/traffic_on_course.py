"""The traffic, as it stands in the way of a race."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from anywheel_renderer.drive.racing.course import Course
from anywheel_renderer.drive.racing.overtaking import Neighbour
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WIDTH_M

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

_LEVELS_APART_M = 3.0
_HALF_CAR_M = 2.5


def vehicles_near(drive: "Drive", spots: Sequence[Vec3], reach_m: float) -> Array:
    """The rows of those, moving or parked, that have an end or a side this near to any of the spots."""
    assert drive.traffic
    state = drive.traffic.state()
    rows = np.append(state.vehicles.at(drive.time_s), np.delete(state.parked, list(state.unparked)))
    gaps_m = np.abs((rows["x"] + 1j * rows["y"])[:, None] - np.array(spots)[:, :2] @ (1, 1j)).min(axis=1)
    near: Array = rows[gaps_m < reach_m + LENGTH_M[rows["kind"]] / 2]
    return near


def is_in_traffic(drive: "Drive", spot: Vec3) -> bool:
    """Whether a car there could be inside one of its vehicles."""
    if not drive.traffic:
        return False
    rows = vehicles_near(drive, [spot], _HALF_CAR_M)
    aside = ((complex(*spot[:2]) - rows["x"] - 1j * rows["y"]) * np.exp(-1j * rows["yaw"])).imag
    return bool((np.abs(aside) < WIDTH_M[rows["kind"]] / 2 + _HALF_CAR_M / 2).any())


def on_course(rows: Array, course: Course) -> list[Neighbour]:
    """Those that reach into the course, as a car at its station 0 would see them."""
    road, middle = course.road, course.middle
    at = rows["x"] + 1j * rows["y"]
    levels = np.abs(rows["z"][:, None] - middle[:, 2]) > _LEVELS_APART_M
    gaps_m = np.where(levels, np.inf, np.abs(at[:, None] - middle[:, :2] @ (1, 1j)))
    nearest, found = gaps_m.argmin(axis=1), []
    for i in np.flatnonzero(gaps_m.min(axis=1) < np.maximum(course.left_m, course.right_m)[nearest] + 2.0):
        row = rows[i]
        s, offset_m = road.from_world(row["x"], row["y"], course.stations[nearest[i]])
        turned = np.exp(1j * (row["yaw"] - road.heading(s)))
        sizes = np.abs([[turned.real, turned.imag], [turned.imag, turned.real]])
        length_m, width_m = (sizes @ (LENGTH_M[row["kind"]], WIDTH_M[row["kind"]])).tolist()
        found.append(Neighbour(s, float(offset_m), float(row["speed_mps"] * turned.real), length_m, width_m))
    return found
