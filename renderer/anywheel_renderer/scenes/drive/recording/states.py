"""Turns the parts of a state into records and back, and finds a car between two checkpoints."""

import math
import struct
from typing import Any

from msgspec.structs import asdict

from anywheel_renderer.drive.state import ActorState, Laps, TaskState
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.transforms import blend_orientations
from anywheel_renderer.physics.state import CarState, WheelState
from anywheel_renderer.scenes.drive.recording.records import (
    WHEEL_NUMBERS,
    Body,
    Progress,
    Scenery,
    TaskProgress,
)
from anywheel_renderer.world.ground import Surface

_WHEEL = struct.Struct(f"<{WHEEL_NUMBERS}f")
_WHEELS = struct.Struct(f"<{4 * WHEEL_NUMBERS}f")
_BLENDED = ("yaw_rate", "pitch", "speed_mps", "rpm", "engine_load", "steering_wheel_deg", "distance_m")
_LARGEST = 1e9
_SURFACES = frozenset(Surface)


def progress_of(car: ActorState) -> Progress:
    laps = car.laps
    return Progress(
        car.placements, car.autopilot, laps.along_m, laps.began_s, laps.cut, laps.wrong_way, [*laps.times_s]
    )


def laps_of(it: Progress | None) -> Laps:
    """An actor that has come since the last checkpoint has no progress."""
    return Laps(it.along_m, it.lap_began_s, it.lap_cut, it.wrong_way, (*it.lap_times_s,)) if it else Laps()


def scenery_of(task: TaskState) -> Scenery:
    return Scenery(task.phase, task.phase_step, task.timed_out, task.stop_wanted, task.passed, task.stimulus)


def task_of(scenery: Scenery, progress: TaskProgress) -> TaskState:
    return TaskState(
        **asdict(scenery), time_s=progress.time_s, s_m=progress.along_m, hold_share=progress.hold_share
    )


def body_of(state: CarState) -> Body:
    wheels = b"".join(
        _WHEEL.pack(*w.centre, w.steer, w.spin, *w.contact, w.surface, w.load_n, w.skid) for w in state.wheels
    )
    fields = asdict(state)
    fields["wheels"] = wheels
    return Body(**fields)


def is_drawable(body: Body) -> bool:
    numbers = _WHEELS.unpack(body.wheels)
    return (
        math.hypot(*body.orientation) > 0.5
        and math.hypot(*numbers) < _LARGEST
        and _SURFACES.issuperset(numbers[8::WHEEL_NUMBERS])
    )


def state_between(a: Body, b: Body, share: float) -> CarState:
    """At a share of 0 it is `a` to the last digit. What cannot be blended stays as in `a`."""

    def mix(start: float, end: float) -> float:
        return start + (end - start) * share if share else start

    def turn(start: float, end: float) -> float:
        return math.remainder(mix(start, start + math.remainder(end - start, math.tau)), math.tau)

    def point(start: Vec3, end: Vec3) -> Vec3:
        return mix(start[0], end[0]), mix(start[1], end[1]), mix(start[2], end[2])

    wheels = []
    for start, end in zip(_WHEEL.iter_unpack(a.wheels), _WHEEL.iter_unpack(b.wheels), strict=True):
        x, y, z, steer, spin, east, north, up, _, load_n, skid = map(mix, start, end)
        wheels.append(WheelState((x, y, z), steer, spin, (east, north, up), int(start[8]), load_n, skid))
    w, x, y, z = blend_orientations(a.orientation, b.orientation, share) if share else a.orientation
    blended: dict[str, Any] = {name: mix(getattr(a, name), getattr(b, name)) for name in _BLENDED}
    blended |= {"position": point(a.position, b.position), "velocity": point(a.velocity, b.velocity)}
    blended |= {"yaw": turn(a.yaw, b.yaw), "roll": turn(a.roll, b.roll), "orientation": (w, x, y, z)}
    blended["wheels"] = tuple(wheels)
    return CarState(**asdict(a) | blended)
