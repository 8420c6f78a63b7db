"""The shapes of the arena and the robot, in metres."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import unit
from anywheel_renderer.geometry.mesh import Colour, Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import box, fan, grid_quads, lathe, loft, patch
from anywheel_renderer.scenes.rover import arena
from anywheel_renderer.scenes.rover.arena import HALF_DEPTH_M, HALF_WIDTH_M, WALL_M, Box, Point
from anywheel_renderer.scenes.rover.bodies import HALF_TRACK_M, PUCK_RADIUS_M, ROBOT_RADIUS_M
from anywheel_renderer.scenes.rover.sensors import BUMPER_DEG
from anywheel_renderer.world import palette

_TINTED = "#ffffff00"
_AMBER = "#ffbe3c"
_SHADE = "#16203a48"
_BLUR_M = 0.003  # soft edges, since `low` has no anti-aliasing
_WALL_HEIGHT_M, _BLOCK_HEIGHT_M = 0.09, 0.11
_RIM = tuple(
    wall
    for side in (-1, 1)
    for wall in (
        Box(side * (HALF_WIDTH_M + WALL_M / 2), 0, WALL_M / 2, HALF_DEPTH_M),
        Box(0, side * (HALF_DEPTH_M + WALL_M / 2), HALF_WIDTH_M + WALL_M, WALL_M / 2),
    )
)
_AROUND = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def _disc(radius: float, z: float, colour: Colour) -> Mesh:
    return lathe([(radius, z), (0, z)], 28, colour)


def _bevelled(block: Box, height: float, bevel: float, colour: Colour) -> Mesh:
    rings = [
        [(block.x + i * (block.half_x - inset), block.y + j * (block.half_y - inset), z) for i, j in _AROUND]
        for inset, z in ((0, 0), (0, height - bevel), (bevel, height))
    ]
    return loft(rings, colour) + fan(rings[-1], colour)


def room() -> Mesh:
    """Everything solid that never moves. Blocks and walls come first, to hide the floor under them."""
    parts = [_bevelled(wall, _WALL_HEIGHT_M, 0.01, "#5b7bb5") for wall in _RIM]
    for block in arena.BLOCKS:
        x, y, half_x, half_y = block.x, block.y, block.half_x, block.half_y
        parts.append(_bevelled(block, _BLOCK_HEIGHT_M, 0.014, "#3f86d8"))
        for i in range(columns := round(half_x / 0.052)):
            for j in range(rows := round(half_y / 0.052)):
                stud = lathe([(0.027, 0), (0.027, 0.014), (0.021, 0.02), (0, 0.02)], 14, "#6fb0f2")
                at = x + half_x * ((2 * i + 1) / columns - 1), y + half_y * ((2 * j + 1) / rows - 1)
                parts.append(stud.moved(*at, _BLOCK_HEIGHT_M))
    half_x, half_y = HALF_WIDTH_M / 14, HALF_DEPTH_M / 10
    for i in range(14):
        for j in range(10):
            tile = dimmed(palette.WHITE, 0.955 if (i + j) % 2 else 1.0)
            parts.append(patch((2 * i - 13) * half_x, (2 * j - 9) * half_y, half_x, half_y, 0, tile))
    for side in (-1, 1):
        parts.append(patch(side * (HALF_WIDTH_M + 10), 0, 10, HALF_DEPTH_M, 0, "#232e48"))
        parts.append(patch(0, side * (HALF_DEPTH_M + 10), 20, 10, 0, "#232e48"))
    return Mesh.join(parts)


def _stroke(loop: Sequence[Point], half_width: float, colour: Colour) -> Mesh:
    points = np.array([(*point, 0.001) for point in loop])
    along = unit(np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0))
    right = np.cross(along, (0, 0, 1))
    offsets = np.array([-1, -1, 1, 1]) * half_width + np.array([-1, 1, -1, 1]) * _BLUR_M
    grid = points[:, None] + right[:, None] * offsets[:, None]
    grid = np.concatenate([grid, grid[:1]])
    inks = np.broadcast_to(rgba(colour) * [(1, 1, 1, alpha) for alpha in (0, 1, 1, 0)], (*grid.shape[:2], 4))
    return Mesh.quads(grid_quads(grid), grid_quads(inks))


def _circle(x: float, y: float, radius: float) -> list[Point]:
    return [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in np.arange(32) * math.tau / 32]


def markings(*, shadows: bool) -> Mesh:
    """Only the lines are dark, so that nothing else looks as if a sensor should see it."""
    x, y = arena.START
    parts = [
        patch(x + (i - 1) * 0.03, y + (j - 5.5) * 0.03, 0.015, 0.015, 0.001, "#3fbf6a")
        for i in range(3)
        for j in range(12)
        if (i + j) % 2
    ]
    for ahead in (0.22, 0.3, 0.38):
        arrow = fan([(-0.018, -0.026, 0.001), (0.022, 0, 0.001), (-0.018, 0.026, 0.001)], "#3fbf6aa0")
        parts += [arrow.moved(x + ahead, y + side, 0) for side in (-0.09, 0.09)]
    parts += [_stroke(line, arena.LINE_WIDTH_M / 2, palette.NIGHT) for line in arena.LINES]
    if shadows:
        for block in (*arena.BLOCKS, *_RIM):
            corners = (block.x, block.y) + _AROUND * (block.half_x, block.half_y)
            outline = [*corners[:2], *(corners[1:] + 0.055), corners[3]]
            parts.append(fan([(*point, 0.001) for point in outline], _SHADE))
    return Mesh.join(parts)


def shadow(radius: float) -> Mesh:
    """For `low`, which casts none."""
    return _disc(radius, 0.001, _SHADE).moved(0.022, 0.026, 0)


def checkpoint() -> Mesh:
    return _stroke(_circle(0, 0, 0.05), 0.006, "#f59a00")


def puck() -> Mesh:
    r = PUCK_RADIUS_M
    profile = [(r, 0), (r, 0.04), (r - 0.01, 0.05), (r - 0.022, 0.05), (r - 0.03, 0.042), (0, 0.042)]
    return lathe(profile, 24, _TINTED).with_params((0.3, 0, 0)) + _disc(0.018, 0.044, palette.WHITE)


def robot() -> Mesh:
    r = ROBOT_RADIUS_M - 0.008
    wheel = lathe(
        [(0, -0.015), (0.04, -0.015), (0.046, -0.009), (0.046, 0.009), (0.04, 0.015), (0, 0.015)],
        14,
        "#20242c",
    )
    parts = [
        lathe([(r, 0.01), (r, 0.05), (r - 0.012, 0.062), (0, 0.062)], 32, _AMBER).with_params((0.4, 0, 0)),
        wheel.turned("x", math.pi / 2).moved(0, HALF_TRACK_M, 0.046).mirrored(),
        box((0.026, 0.122, 0.008), palette.NIGHT, (0.072, 0, 0.064)),
        box((0.078, 0.07, 0.012), palette.WHITE, (-0.01, 0, 0.068)),
        box((0.024, 0.024, 0.006), palette.IRON, (-0.026, 0, 0.077)),
        fan([(0.002, -0.02, 0.076), (0.026, 0, 0.076), (0.002, 0.02, 0.076)], palette.RED),
    ]
    return Mesh.join(parts)


def lamp() -> Mesh:
    return _disc(0.012, 0.07, _TINTED).with_params((0, 1, 0))


def bumper_half(side: int) -> Mesh:
    """1 is the left half, and -1 the right."""
    r = ROBOT_RADIUS_M
    section = [(r - 0.015, 0.066), (r, 0.066), (r + 0.002, 0.01)]
    angles = np.radians(np.linspace(1.5, BUMPER_DEG, 9))
    rings = [[(radius * math.cos(a), radius * math.sin(a), z) for radius, z in section] for a in angles]
    return loft(rings, _TINTED, closed=False).with_params((0, 1, 0)).scaled(1, side, 1)
