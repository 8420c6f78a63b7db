"""What the shaders are told of each vehicle, from the traffic's rows or from an actor."""

import math
import struct
from functools import cache

import numpy as np

from anywheel_renderer.drive.state import Profile
from anywheel_renderer.drive.traffic.state import HAZARD
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.vehicles.design import FAR, Lamp
from anywheel_renderer.scenes.drive.vehicles.meshes import DESIGNS, vehicle_mesh
from anywheel_renderer.scenes.drive.vehicles.paints import PAINTS
from anywheel_renderer.world.vehicle_kinds import KINDS, WHEEL_RADIUS_M

SHAPES = list(DESIGNS)
INSTANCE = np.dtype(
    [
        *((name, "f4", 4) for name in ("place", "cosines", "sines", "lamps")),
        *((name, "f4", 3) for name in ("stretch", "paint", "shade", "head_lamp", "tail_lamp")),
        ("shape", "i4"),  # an index in `SHAPES`
    ]
)
"""The shaders `vehicle*.glsl` say what each field means."""

_MOVING, _SHADE_LIFT_AT = struct.Struct("16f"), 96  # the first four fields, and the last of `shade`
GLIDING = 12
"""How many of a row's floats change steadily through a step of the traffic."""
_FLOAT = struct.Struct("f")
_FLASH_HZ, _LIT_SHARE = 1 / 0.7, 4 / 7  # whole steps of the traffic
_ANGLES = ("yaw", "pitch", "roll", "steer")
_SHADE_LIFT_M = 0.03
_KIND_NAMES = {kind.name for kind in KINDS}


def has_own_shape(profile: Profile) -> bool:
    """Whether an actor looks like one of the traffic's kinds, and not like its car file."""
    return profile.kind in _KIND_NAMES


def shape_of(profile: Profile) -> int:
    return SHAPES.index(profile.kind if has_own_shape(profile) else profile.car.body.style)


@cache
def _plain(shape: int) -> Array:
    """One row, with all that follows from the shape."""
    size, mesh = DESIGNS[SHAPES[shape]].size, vehicle_mesh(SHAPES[shape], FAR)
    row = np.zeros(1, INSTANCE)
    row["shape"], row["stretch"] = shape, 1
    row["shade"] = size.length_m / 2, size.width_m / 2, _SHADE_LIFT_M
    row["head_lamp"], row["tail_lamp"] = mesh.lamp_centre(Lamp.HEAD), mesh.lamp_centre(Lamp.TAIL)
    return row


@cache
def _plain_kinds() -> Array:
    return np.concatenate([_plain(kind) for kind in range(len(KINDS))])


def _standing(vehicles: Array) -> Array:
    kinds = vehicles["kind"]
    rows = _plain_kinds().take(kinds)
    spin = vehicles["rolled_m"] / WHEEL_RADIUS_M[kinds] % math.tau
    rows["place"].T[:] = vehicles["x"], vehicles["y"], vehicles["z"], spin
    angles = np.array([vehicles[name] for name in _ANGLES], "f4").T
    rows["cosines"], rows["sines"] = np.cos(angles), np.sin(angles)
    rows["paint"] = PAINTS[kinds, vehicles["colour"]]
    return rows


def of_parked(vehicles: Array) -> Array:
    rows = _standing(vehicles)
    rows["shade"][:, 2] += np.abs(vehicles["roll"]) * 0.8  # or the kerb under it would come through the shade
    return rows


def of_traffic(vehicles: Array, time_s: float) -> Array:
    rows = _standing(vehicles)
    lit = (time_s * _FLASH_HZ + vehicles["id"] * 0.37) % 1 < _LIT_SHARE  # each flashes in its own time
    signal = vehicles["indicator"] * lit
    rows["lamps"].T[:] = (
        np.ones(len(rows)),
        vehicles["braking"],
        signal > 0,
        (signal < 0) | (signal == HAZARD),
    )
    return rows


def changes_of(start: Array, end: Array) -> Array:
    """What the `GLIDING` floats gain between two tables of the same vehicles."""
    spin = (end["rolled_m"] - start["rolled_m"]) / WHEEL_RADIUS_M[start["kind"]]
    moves = [end[name] - start[name] for name in "xyz"]
    before, after = (np.array([it[name] for name in _ANGLES]) for it in (start, end))
    return np.vstack(
        [*moves, spin, np.cos(after) - np.cos(before), np.sin(after) - np.sin(before)], dtype="f4"
    ).T


class ActorRow:
    """An actor's row, as bytes. There are few actors, so plain floats cost less than arrays."""

    def __init__(self, profile: Profile, paint: Vec3) -> None:
        """A car file's shape is stretched to its size."""
        self.shape, body = shape_of(profile), profile.car.body
        row = _plain(self.shape).copy()
        row["paint"] = paint
        if not has_own_shape(profile):
            size = DESIGNS[SHAPES[self.shape]].size[1:4]
            stretch = np.divide((body.length_m, body.width_m, body.height_m), size)
            row["stretch"], row["shade"] = stretch, row["shade"] * stretch
        row["head_lamp"] = 0  # `car_lamps` gives an actor its halos
        self.half_length_m = float(row["shade"][0, 0])
        self._row = bytearray(row.tobytes())

    def at(self, place: Vec3, motion: CarState) -> bytes:
        front, rear = motion.wheels[0], motion.wheels[3]
        angles, lamps = (motion.yaw, motion.pitch, motion.roll, front.steer), (1, motion.braking, 0, 0)
        turns = *map(math.cos, angles), *map(math.sin, angles)
        _MOVING.pack_into(self._row, 0, *place, front.spin % math.tau, *turns, *lamps)
        # The shade of a car that jumps stays on the ground.
        ground_m = (front.contact[2] + rear.contact[2]) / 2 - motion.position[2]
        _FLOAT.pack_into(self._row, _SHADE_LIFT_AT, ground_m + _SHADE_LIFT_M)
        return bytes(self._row)


def joined(*tables: Array) -> Array:
    """Joining them as bytes skips numpy's comparison of their fields."""
    return np.frombuffer(bytearray().join(table.tobytes() for table in tables), INSTANCE)
