"""What moves: the robot and the pucks. All are discs, kept apart by position-based dynamics."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anywheel_renderer.scenes.rover.arena import BLOCKS, WALLS, Box, Point

STEP_HZ = 240
ROBOT_RADIUS_M = 0.11
PUCK_RADIUS_M = 0.065
HALF_TRACK_M = 0.085
MOTOR_N = 2.4
WHEEL_DAMPING_NS_M = 4.0
TOP_SPEED_MPS = MOTOR_N / WHEEL_DAMPING_NS_M

_STEP_S = 1 / STEP_HZ
_SIDE_DAMPING_NS_M = 60.0  # tyres roll far more easily than they skid
_PUCK_DAMPING_PER_S = 5.0
_NEAR_M = 0.02
_PASSES = 12
_FIXED = (*WALLS, *BLOCKS)


@dataclass(slots=True, eq=False)
class Disc:
    x: float
    y: float
    radius_m: float = PUCK_RADIUS_M
    mass_kg: float = 0.25
    vx: float = 0.0
    vy: float = 0.0

    def gap(self, x: float, y: float) -> tuple[float, float, float]:
        """As `Box.gap`."""
        dx, dy = x - self.x, y - self.y
        distance = math.hypot(dx, dy)
        return (
            (distance - self.radius_m, dx / distance, dy / distance) if distance else (-self.radius_m, 1, 0)
        )


@dataclass(slots=True, eq=False)
class Robot(Disc):
    radius_m: float = ROBOT_RADIUS_M
    mass_kg: float = 1.0
    yaw: float = 0.0
    """Radians anticlockwise from east. It keeps counting past a whole turn."""
    spin: float = 0.0
    motors: tuple[float, float] = (0.0, 0.0)
    """Left and right, from -1 to 1."""

    @property
    def speed_mps(self) -> float:
        return self.vx * math.cos(self.yaw) + self.vy * math.sin(self.yaw)

    def to_arena(self, ahead: float, left: float) -> Point:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos

    def push(self) -> None:
        """Each motor pushes at its wheel along the heading, against damping of that wheel's own speed."""
        cos, sin, speed = math.cos(self.yaw), math.sin(self.yaw), self.speed_mps
        left = MOTOR_N * self.motors[0] - WHEEL_DAMPING_NS_M * (speed - self.spin * HALF_TRACK_M)
        right = MOTOR_N * self.motors[1] - WHEEL_DAMPING_NS_M * (speed + self.spin * HALF_TRACK_M)
        across = -_SIDE_DAMPING_NS_M * (self.vy * cos - self.vx * sin)
        self.vx += ((left + right) * cos - across * sin) / self.mass_kg * _STEP_S
        self.vy += ((left + right) * sin + across * cos) / self.mass_kg * _STEP_S
        self.spin += (right - left) * HALF_TRACK_M / (self.mass_kg * self.radius_m**2 / 2) * _STEP_S
        self.yaw += self.spin * _STEP_S


def within(disc: Disc, others: Sequence[Disc], reach_m: float) -> Iterator[Box | Disc]:
    """The walls, blocks and other discs that are this near to its rim."""
    things: tuple[Box | Disc, ...] = (*_FIXED, *others)
    return (thing for thing in things if thing.gap(disc.x, disc.y)[0] - disc.radius_m < reach_m)


def advance(robot: Robot, pucks: Sequence[Disc]) -> None:
    robot.push()
    for puck in pucks:
        puck.vx *= 1 - _PUCK_DAMPING_PER_S * _STEP_S
        puck.vy *= 1 - _PUCK_DAMPING_PER_S * _STEP_S
    discs = [robot, *pucks]
    before = [(disc.x, disc.y) for disc in discs]
    for disc in discs:
        disc.x += disc.vx * _STEP_S
        disc.y += disc.vy * _STEP_S
    pairs = [(disc, thing) for i, disc in enumerate(discs) for thing in within(disc, discs[i + 1 :], _NEAR_M)]
    for _ in range(_PASSES):  # parting one pair can press another, as with a puck against a wall
        if not sum(_part(disc, thing) for disc, thing in pairs):
            break
    for disc, (x, y) in zip(discs, before, strict=True):
        disc.vx, disc.vy = (disc.x - x) * STEP_HZ, (disc.y - y) * STEP_HZ


def _part(disc: Disc, thing: Box | Disc) -> bool:
    """Undo an overlap, if there is one. The lighter of two discs moves further."""
    distance, away_x, away_y = thing.gap(disc.x, disc.y)
    depth = disc.radius_m - distance
    if depth <= 0:
        return False
    if isinstance(thing, Disc):
        yielded = depth * disc.mass_kg / (disc.mass_kg + thing.mass_kg)
        thing.x -= away_x * yielded
        thing.y -= away_y * yielded
        depth -= yielded
    disc.x += away_x * depth
    disc.y += away_y * depth
    return True
