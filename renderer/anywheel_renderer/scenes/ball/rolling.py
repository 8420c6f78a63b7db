"""A ball among walls. Each step is swept from contact to contact, so no speed carries it through one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

Point = tuple[float, float]
Wall = tuple[Point, Point]
"""The ends of its centre line. Its ends are round."""

BALL_RADIUS_M = 0.055
WALL_HALF_M = 0.022
ACCELERATION_PER_G = 2 / 3 * 9.81
"""A third of the pull goes into spinning the ball up."""
REBOUND = {"roll": 0.0, "bounce": 2 / 3}
"""For each mode, the share of the speed across an edge that comes back."""

CLEARANCE_M = BALL_RADIUS_M + WALL_HALF_M
_RESTING_MPS = 0.03  # just over what one step at 1 g adds, or a ball that leans on a wall would buzz
_GRAZING = 1e-10  # a share of the speed: rounding must not turn rolling along a wall into hitting it
_MOST_CONTACTS = 200  # in one step; after that the ball waits where it is for the next


@dataclass(slots=True)
class Ball:
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0

    @property
    def speed_mps(self) -> float:
        return math.hypot(self.vx, self.vy)


@dataclass(frozen=True, slots=True)
class Movement:
    """How the ball moved in one step."""

    path: Sequence[Point]
    """Where the ball began, each contact, and where it ended."""
    knock_mps: float
    """The highest speed across an edge that it met."""

    def passes(self, point: Point, within_m: float) -> bool:
        return any(distance_to(point, leg) < within_m for leg in pairwise(self.path))


def distance_to(point: Point, line: Wall) -> float:
    (ax, ay), (bx, by) = line
    dx, dy, px, py = bx - ax, by - ay, point[0] - ax, point[1] - ay
    share = min(max((px * dx + py * dy) / (dx * dx + dy * dy or 1.0), 0.0), 1.0)
    return math.hypot(px - share * dx, py - share * dy)


def roll(ball: Ball, tilt: Point, walls: Sequence[Wall], rebound: float, seconds: float) -> Movement:
    """Move the ball through one step, on a board tilted right and forward by so many g."""
    ball.vx += ACCELERATION_PER_G * tilt[0] * seconds
    ball.vy += ACCELERATION_PER_G * tilt[1] * seconds
    reach_m = ball.speed_mps * seconds + 2 * CLEARANCE_M
    path, knock_mps = [(ball.x, ball.y)], 0.0
    near = [wall for wall in walls if distance_to(path[0], wall) < reach_m]
    for _ in range(_MOST_CONTACTS):
        contacts = [contact for wall in near for contact in _contacts(ball, wall) if contact[0] <= seconds]
        after_s, nx, ny = min(contacts, default=(seconds, 0.0, 0.0))
        ball.x += ball.vx * after_s
        ball.y += ball.vy * after_s
        path.append((ball.x, ball.y))
        if not contacts:
            break
        seconds -= after_s
        across = -(ball.vx * nx + ball.vy * ny)
        knock_mps = max(knock_mps, across)
        change = across * (1 + rebound) if across > _RESTING_MPS else across
        ball.vx += change * nx
        ball.vy += change * ny
    return Movement(path, knock_mps)


def _contacts(ball: Ball, wall: Wall) -> list[tuple[float, float, float]]:
    """When the ball would meet the wall's nearer face and each of its ends, with the normal there."""
    speed = ball.speed_mps
    if speed < 1e-12:
        return []
    ux, uy = ball.vx / speed, ball.vy / speed
    (ax, ay), (bx, by) = wall
    length = math.hypot(bx - ax, by - ay)
    tx, ty = (bx - ax) / length, (by - ay) / length
    side = (ball.y - ay) * tx - (ball.x - ax) * ty
    nx, ny = (-ty, tx) if side > 0 else (ty, -tx)
    found = []
    if (closing := -(ux * nx + uy * ny)) > _GRAZING:
        run = max(abs(side) - CLEARANCE_M, 0.0) / closing
        if 0 <= (ball.x + ux * run - ax) * tx + (ball.y + uy * run - ay) * ty <= length:
            found.append((run / speed, nx, ny))
    for ex, ey in wall:
        px, py = ball.x - ex, ball.y - ey
        ahead, half_chord_squared = -(px * ux + py * uy), CLEARANCE_M**2 - (px * uy - py * ux) ** 2
        if ahead > _GRAZING and half_chord_squared > _GRAZING * CLEARANCE_M**2:
            run = max(ahead - math.sqrt(half_chord_squared), 0.0)
            px, py = px + ux * run, py + uy * run
            found.append((run / speed, px / math.hypot(px, py), py / math.hypot(px, py)))
    return found
