"""The aligning torque: what the front tyres do to the steering wheel.

It is read from the car's state for force feedback, and moves nothing. A tyre's sideways force acts behind the
steering axis, by the caster's trail and the pneumatic trail. The latter is the Magic Formula's cosine
(Pacejka, Tire and Vehicle Dynamics, chapter 4). It shrinks as the tyre slips, so the torque peaks before the
grip does. The moments of the load, and of a pull along the wheel, follow Gillespie (Fundamentals of Vehicle
Dynamics, chapter 8).
"""

from collections.abc import Sequence
from math import atan, cos, hypot, radians, sin, sqrt, tan

from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.tyre import CREEP_MPS
from anywheel_renderer.physics.wheel import Wheel

# Lengths are shares of the tyre's radius, so that they suit a car of any size.
_PNEUMATIC_TRAIL = 0.125  # at the load at rest, and with no slip
_TRAIL_SHAPE = 1.2  # the Magic Formula's Ct
_OFFSET = 0.12  # from the steering axis out to the middle of the tyre
_KINGPIN_LEAN = sin(radians(12))
_FULL_TRAIL = 0.65  # the front's full grip, on this share of the whole trail, gives a torque of 1
_STILL_MPS = 0.5


def aligning_torque(spec: CarSpec, chassis: Chassis, front: Sequence[Wheel]) -> float:
    """From -1, turning the wheel left, to 1. `front` is the left wheel and the right one."""
    caster, rest_load_n = radians(spec.steering.caster_deg), spec.wheel_loads()[0]
    full = 2 * rest_load_n * spec.front.sideways_grip * _FULL_TRAIL * (_PNEUMATIC_TRAIL + tan(caster))
    leftward = sum(_moment(wheel, chassis, caster, rest_load_n) for wheel in front)
    return min(max(-leftward / full, -1.0), 1.0)


def _moment(wheel: Wheel, chassis: Chassis, caster: float, rest_load_n: float) -> float:
    """About the steering axis, turning left, over the tyre's radius."""
    x, y, _ = wheel.hub
    vx, vy = chassis.velocity[0] - chassis.spin[2] * y, chassis.velocity[1] + chassis.spin[2] * x
    c, s = cos(wheel.steer), sin(wheel.steer)
    forward, left = vx * c + vy * s, vy * c - vx * s
    load, outward = wheel.load_n, 1.0 if y > 0.0 else -1.0

    side = wheel.tyre.sideways_n(forward, left, load, wheel.surface_grip)
    pneumatic = _PNEUMATIC_TRAIL * sqrt(load / rest_load_n) * cos(_TRAIL_SHAPE * atan(wheel.tyre.slip))
    trail = max(pneumatic, 0.0) + tan(caster)
    # Turning a wheel lifts the car, and a kerb holds back the wheel that climbs it.
    lifting = -load * (_KINGPIN_LEAN * s + outward * sin(caster) * c)
    kerb = outward * load * wheel.kerb_lean * (1.0 if forward > 0.0 else -1.0)
    # In reverse the trail would wrench the wheel to its stop, so it is left out there.
    return -side * trail * _moving(forward) + _OFFSET * (lifting + kerb) * _moving(hypot(vx, vy))


def _moving(speed_mps: float) -> float:
    """0 at rest, where slip has no meaning, and 1 from the speed at which it has."""
    return min(max((speed_mps - _STILL_MPS) / (CREEP_MPS - _STILL_MPS), 0.0), 1.0)
