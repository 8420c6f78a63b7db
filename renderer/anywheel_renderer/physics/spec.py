"""The car file: its tables, and the checks that span several of them."""

import math
from itertools import pairwise
from typing import Annotated, Literal

import msgspec

from anywheel_plumbing.toml_files import load_toml
from anywheel_protocol.errors import UserError
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.body import BodySpec
from anywheel_renderer.physics.car_files import car_file, shipped_cars
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_S
from anywheel_renderer.physics.differential import DifferentialSpec
from anywheel_renderer.physics.engine_spec import EngineSpec
from anywheel_renderer.physics.gearbox_spec import GearboxSpec
from anywheel_renderer.physics.settings import Settings, within
from anywheel_renderer.physics.steering import SteeringSpec
from anywheel_renderer.physics.tyre import CREEP_MPS

_BOUNCE_HZ = (0.7, 4.0)
_DAMPING_RATIO = (0.1, 1.5)


class CarSpec(Settings, frozen=True):
    version: Literal[1]
    """Of the file's format. It is the one key with no default, so that an empty file is not a car."""
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=40)] = "Car"
    wheelbase_m: Annotated[float, within(1.2, 6)] = 2.55
    body: BodySpec = BodySpec()
    front: AxleSpec = AxleSpec()
    rear: AxleSpec = AxleSpec()
    steering: SteeringSpec = SteeringSpec()
    engine: EngineSpec = EngineSpec()
    gearbox: GearboxSpec = GearboxSpec()
    differential: DifferentialSpec = DifferentialSpec()

    def centre_of_mass(self) -> Vec3:
        """In the car's frame."""
        return self.wheelbase_m * (self.body.front_weight - 0.5), 0.0, self.body.centre_height_m

    def wheel_loads(self) -> tuple[float, float]:
        """On one front wheel and on one rear wheel at rest, in newtons."""
        side = self.body.mass_kg * GRAVITY_MPS2 / 2
        return side * self.body.front_weight, side * (1 - self.body.front_weight)

    def handbrake_torques(self) -> tuple[float, float]:
        """On one front wheel and on one rear wheel."""
        rear = self.rear.handbrake_n_m
        if rear is None:
            rear = 2 * self.wheel_loads()[1] * self.rear.forward_grip * self.rear.radius_m
        return self.front.handbrake_n_m or 0.0, rear


def load_car(name_or_path: str) -> CarSpec:
    """Read a shipped car by its name, or a car file by its path."""
    path = car_file(name_or_path)
    if not path.suffix and not path.is_file():
        raise UserError(say("drive.no_car", name=name_or_path, cars=say("drive.or").join(shipped_cars())))
    spec = load_toml(path, CarSpec)
    if faults := find_faults(spec):
        raise UserError("\n".join(f"{path}: {fault}" for fault in faults))
    return spec


def find_faults(spec: CarSpec) -> list[str]:
    """Why values that are each in range do not make a car together. Each sentence has its cure."""
    front_n, rear_n = spec.wheel_loads()
    return [
        *_shape_faults(spec),
        *_axle_faults("front", spec.front, front_n, spec.body),
        *_axle_faults("rear", spec.rear, rear_n, spec.body),
        *_inertia_faults(spec),
        *_drivetrain_faults(spec),
    ]


def _shape_faults(spec: CarSpec) -> list[str]:
    body, faults = spec.body, []
    radius = max(spec.front.radius_m, spec.rear.radius_m)
    if not 2 * radius < spec.wheelbase_m <= body.length_m - radius:
        faults.append(
            f"wheelbase_m must be from {2 * radius:.2f} to {body.length_m - radius:.2f}, "
            "for these wheels to fit in body.length_m."
        )
    highest = min(
        0.7 * body.height_m, 0.6 * min(spec.front.track_m, spec.rear.track_m), 0.4 * spec.wheelbase_m
    )
    if body.centre_height_m > highest:
        faults.append(f"body.centre_height_m would topple a car of this size. Use {highest:.2f} or less.")
    roll_stiffness = sum(
        1
        / (
            1 / (axle.spring_n_m * axle.track_m**2 / 2 + axle.anti_roll_n_m_rad)
            + 2 / (axle.tyre_spring_n_m * axle.track_m**2)
        )
        for axle in (spec.front, spec.rear)
    )
    if roll_stiffness < 3 * body.mass_kg * GRAVITY_MPS2 * body.centre_height_m:
        faults.append("The body would flop over in a bend. Raise spring_n_m or anti_roll_n_m_rad.")
    return faults


def _axle_faults(name: str, axle: AxleSpec, load_n: float, body: BodySpec) -> list[str]:
    corner_kg = load_n / GRAVITY_MPS2
    critical = 2 * math.sqrt(axle.spring_n_m * corner_kg)
    softest, hardest = (corner_kg * (math.tau * hz) ** 2 for hz in _BOUNCE_HZ)
    suited = {
        "track_m": (axle.track_m, 0.5 * body.width_m, body.width_m),
        "mass_kg": (axle.mass_kg, 0.02 * corner_kg, 0.3 * corner_kg),
        "spring_n_m": (axle.spring_n_m, softest, hardest),
        "damper_n_s_m": (axle.damper_n_s_m, _DAMPING_RATIO[0] * critical, _DAMPING_RATIO[1] * critical),
        "tyre_spring_n_m": (axle.tyre_spring_n_m, load_n / 0.06, load_n / 0.003),
        "brake_n_m": (axle.brake_n_m, 0.25 * load_n * axle.radius_m, 10 * load_n * axle.radius_m),
    }
    return [
        f"{name}.{key} is {value:g}, which does not suit a car of this size and weight. "
        f"Use {_figure(low)} to {_figure(high)}."
        for key, (value, low, high) in suited.items()
        if not low <= value <= high
    ]


def _inertia_faults(spec: CarSpec) -> list[str]:
    """A body that turns too easily is thrown to and fro by its own tyres and dampers, more at every step."""
    body, axles = spec.body, (spec.front, spec.rear)
    inertia = body.inertia()
    if 2 * max(inertia) > sum(inertia):
        return ["body.inertia_kg_m2 is impossible: no value may exceed the sum of the other two."]
    stiffness = max(max(axle.forward_stiffness, axle.sideways_stiffness) for axle in axles)
    tyres = stiffness * GRAVITY_MPS2 * body.mass_kg * STEP_S / CREEP_MPS
    corners = sum(4 * axle.mass_kg + 2 * STEP_S * axle.damper_n_s_m for axle in axles)
    across, along = max(axle.track_m for axle in axles) / 2, spec.wheelbase_m / 2
    least = (
        tyres * body.centre_height_m**2 + corners * across**2,
        tyres * body.centre_height_m**2 + corners * along**2,
        tyres * (across**2 + along**2),
    )
    return [
        f"The inertia in {axis} is {value:.0f}, too small to simulate with these wheels and dampers. "
        f"Give body.inertia_kg_m2 at least {math.ceil(low)} in {axis}."
        for axis, value, low in zip(("roll", "pitch", "yaw"), inertia, least, strict=True)
        if value < low
    ]


def _drivetrain_faults(spec: CarSpec) -> list[str]:
    engine, faults = spec.engine, []
    if engine.redline_rpm < 2 * engine.idle_rpm:
        faults.append("engine.redline_rpm must be at least twice engine.idle_rpm.")
    if any(a[0] >= b[0] for a, b in pairwise(engine.torque_curve)):
        faults.append("engine.torque_curve must list [rpm, torque] pairs with the rpm rising.")
    if any(a <= b for a, b in pairwise(spec.gearbox.ratios)):
        faults.append("gearbox.ratios must fall from first gear to top gear.")
    peak = max(torque for _, torque in engine.torque_curve)
    push = peak * spec.gearbox.ratios[0] * spec.gearbox.final_drive / spec.rear.radius_m
    if push < 0.1 * spec.body.mass_kg * GRAVITY_MPS2:
        faults.append("The car would hardly move. Raise engine.torque_curve or gearbox.final_drive.")
    return faults


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
