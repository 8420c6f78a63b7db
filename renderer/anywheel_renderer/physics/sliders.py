"""Boxes that slide over the ground and strike each other. Points and velocities are east + i north.

A struck vehicle is one of these. A pool of bodies in MuJoCo would cost every step, and these cost nothing
until something touches.
"""

import cmath
from dataclasses import dataclass
from math import copysign, hypot

from anywheel_renderer.physics.constants import STEP_S

_BOUNCE, _SCRAPE = 0.15, 0.3
_SLACK_M, _PARTING_HZ, _PARTING_MPS = 0.02, 15.0, 1.5  # how boxes that overlap are eased apart
_ALONG_MPS2, _ACROSS_MPS2 = 4.5, 7.0  # what braked tyres take


@dataclass(slots=True, eq=False)
class Slider:
    at: complex
    yaw: float
    half_length_m: float
    half_width_m: float
    mass_kg: float
    """Infinite for a wall."""
    velocity: complex = 0j
    spin: float = 0.0

    @property
    def inertia_kg_m2(self) -> float:
        return self.mass_kg * (self.half_length_m**2 + self.half_width_m**2) / 3

    @property
    def moves(self) -> bool:
        return bool(self.velocity or self.spin)

    def slide(self) -> None:
        """One step. Each end rubs against its own motion, so the spin dies away with the speed."""
        ahead, arm_m = cmath.rect(1.0, self.yaw), 0.6 * self.half_length_m
        own = self.velocity / ahead
        ends = []
        for end in (own + 1j * self.spin * arm_m, own - 1j * self.spin * arm_m):
            speed_mps = max(abs(end), _ACROSS_MPS2 * STEP_S)
            ends.append(end - complex(_ALONG_MPS2 * end.real, _ACROSS_MPS2 * end.imag) * (STEP_S / speed_mps))
        if max(map(abs, ends)) < _ALONG_MPS2 * STEP_S:
            ends = [0j, 0j]
        self.velocity, self.spin = ahead * (ends[0] + ends[1]) / 2, (ends[0] - ends[1]).imag / (2 * arm_m)
        self.at += self.velocity * STEP_S
        self.yaw += self.spin * STEP_S

    def corners(self) -> list[complex]:
        ahead = cmath.rect(1.0, self.yaw)
        return [
            self.at + ahead * complex(i * self.half_length_m, j * self.half_width_m)
            for i in (1, -1)
            for j in (1, -1)
        ]

    def contains(self, point: complex) -> bool:
        own = (point - self.at) * cmath.rect(1.0, -self.yaw)
        return abs(own.real) < self.half_length_m + _SLACK_M and abs(own.imag) < self.half_width_m + _SLACK_M


def strike(a: Slider, b: Slider) -> bool:
    """If they touch, exchange the impulse that parts them, and return True."""
    normal, depth_m = _least_overlap(a, b)
    if depth_m <= 0:
        return False
    inside = [it for one, other in ((a, b), (b, a)) for it in one.corners() if other.contains(it)]
    point = sum(inside) / len(inside) if inside else min(a, b, key=lambda it: it.half_length_m).at
    from_a, from_b = point - a.at, point - b.at
    relative = (b.velocity + 1j * b.spin * from_b - a.velocity - 1j * a.spin * from_a) / normal

    def mass_kg(direction: complex) -> float:
        arms = (from_a / direction).imag ** 2 / a.inertia_kg_m2 + (
            from_b / direction
        ).imag ** 2 / b.inertia_kg_m2
        return 1 / (1 / a.mass_kg + 1 / b.mass_kg + arms)

    parting_mps = max(-_BOUNCE * relative.real, min(_PARTING_HZ * (depth_m - _SLACK_M), _PARTING_MPS), 0.0)
    push = max(parting_mps - relative.real, 0.0) * mass_kg(normal)
    rub = -copysign(min(abs(relative.imag) * mass_kg(1j * normal), _SCRAPE * push), relative.imag)
    for body, arm, impulse in (
        (a, from_a, -normal * complex(push, rub)),
        (b, from_b, normal * complex(push, rub)),
    ):
        body.velocity += impulse / body.mass_kg
        body.spin += (arm.conjugate() * impulse).imag / body.inertia_kg_m2
    return True


def _least_overlap(a: Slider, b: Slider) -> tuple[complex, float]:
    """The separating axis, pointing from a to b, and how far they overlap along it."""
    gap = b.at - a.at
    if abs(gap) > hypot(a.half_length_m, a.half_width_m) + hypot(b.half_length_m, b.half_width_m):
        return 1.0, 0.0
    a_ahead, b_ahead = cmath.rect(1.0, a.yaw), cmath.rect(1.0, b.yaw)
    turn = b_ahead / a_ahead
    cos, sin = abs(turn.real), abs(turn.imag)
    axes = (
        (a_ahead, a.half_length_m + b.half_length_m * cos + b.half_width_m * sin),
        (1j * a_ahead, a.half_width_m + b.half_length_m * sin + b.half_width_m * cos),
        (b_ahead, b.half_length_m + a.half_length_m * cos + a.half_width_m * sin),
        (1j * b_ahead, b.half_width_m + a.half_length_m * sin + a.half_width_m * cos),
    )
    overlaps = [(axis, reach_m - abs((gap / axis).real)) for axis, reach_m in axes]
    axis, depth_m = min(overlaps, key=lambda it: it[1])
    return axis * copysign(1.0, (gap / axis).real), depth_m
