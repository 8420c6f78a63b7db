"""Which of the driver aids are on."""

from dataclasses import dataclass
from math import radians

from anywheel_renderer.physics.driver_aids import SteeringAssist
from anywheel_renderer.physics.spec import CarSpec


@dataclass(frozen=True, slots=True)
class Assists:
    abs: bool = True
    """The brakes never lock a wheel."""
    traction: bool = True
    """The engine never spins a wheel, and a front brake catches a sliding tail."""
    steering: bool = True
    """Full input asks for no more than the tyres can give at this speed, and the wheels turn into a slide."""


def assisted_ratio(spec: CarSpec, speed_mps: float) -> float:
    """Degrees of the steering wheel for each degree of the road wheels, with the assist on."""
    assist = SteeringAssist(spec)
    assist.step(speed_mps, 0.0)
    return spec.steering.ratio * radians(spec.steering.lock_deg) / assist.reach
