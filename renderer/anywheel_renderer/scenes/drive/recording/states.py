"""Turns the parts of a state into records and back, and finds a car between two checkpoints."""

import math
import struct

from msgspec.structs import astuple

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
    return Scenery(task.phase, task.phase_step, task.timed_out, task.stop_wanted, task.passed)


def task_of(scenery: Scenery, progress: TaskProgress) -> TaskState:
    return TaskState(*astuple(scenery), *astuple(progress))


def body_of(state: CarState) -> Body:
    wheels = b"".join(
        _WHEEL.pack(*w.centre, w.steer, w.spin, *w.contact, w.surface, w.load_n, w.skid) for w in state.wheels
    )
    fields = {name: getattr(state, name) for name in Body.__struct_fields__}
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
    return CarState(
        position=point(a.position, b.position),
        orientation=(w, x, y, z),
        velocity=point(a.velocity, b.velocity),
        yaw=turn(a.yaw, b.yaw),
        yaw_rate=mix(a.yaw_rate, b.yaw_rate),
        roll=turn(a.roll, b.roll),
        pitch=mix(a.pitch, b.pitch),
        speed_mps=mix(a.speed_mps, b.speed_mps),
        rpm=mix(a.rpm, b.rpm),
        gear=a.gear,
        engine_load=mix(a.engine_load, b.engine_load),
        braking=a.braking,
        steering_wheel_deg=mix(a.steering_wheel_deg, b.steering_wheel_deg),
        distance_m=mix(a.distance_m, b.distance_m),
        collisions=a.collisions,
        impact=a.impact,
        off_road=a.off_road,
        needs_reset=a.needs_reset,
        wheels=tuple(wheels),
    )
