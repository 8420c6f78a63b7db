"""Shapes that models are made of. All are flat-shaded; call `smoothed` for curves."""

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.geometry.mesh import Colour, Mesh

_CUBE = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])[
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [1, 5, 7, 3], [0, 2, 6, 4]]
]


def box(size: Vec3, colour: Colour, centre: Vec3 = (0, 0, 0), *, bottom: bool = True) -> Mesh:
    return Mesh.quads((_CUBE if bottom else _CUBE[:5]) * size + centre, colour)


def grid_quads(grid: Array) -> Array:
    """The quads between the rows and columns of a (rows, columns, k) grid, as (n, 4, k)."""
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return corners.reshape(-1, 4, grid.shape[-1])


def loft(rings: ArrayLike, colour: Colour, *, closed: bool = True) -> Mesh:
    """A skin over (rings, points, 3). It faces out when each ring runs anticlockwise, seen from the next."""
    grid = np.asarray(rings, dtype=float)
    return Mesh.quads(grid_quads(np.concatenate([grid, grid[:, :1]], axis=1) if closed else grid), colour)


def fan(outline: ArrayLike, colour: Colour) -> Mesh:
    """A convex polygon, anticlockwise from the front."""
    points = np.asarray(outline, dtype=float)
    return Mesh.of(
        np.stack([np.broadcast_to(points[0], points[2:].shape), points[1:-1], points[2:]], 1), colour
    )


def patch(x: float, y: float, half_x: float, half_y: float, z: float, colour: Colour) -> Mesh:
    """A level rectangle that faces up."""
    return fan([(x + i * half_x, y + j * half_y, z) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))], colour)


def lathe(profile: ArrayLike, sides: int, colour: Colour, start: float = 0.0) -> Mesh:
    """Spin (radius, z) points about the z axis. Going up the profile, the outside faces out."""
    radius, z = np.asarray(profile, dtype=float).T[:, :, None]
    angle = start + np.arange(sides) * 2 * np.pi / sides
    return loft(np.stack([radius * np.cos(angle), radius * np.sin(angle), z + 0 * angle], axis=-1), colour)


def tube(path: ArrayLike, radius: ArrayLike, sides: int, colour: Colour, up: Vec3 = (0, 0, 1)) -> Mesh:
    """A round bar along a path, open at both ends. `up` is any direction that the path never takes."""
    points = np.asarray(path, dtype=float)
    along = unit(np.gradient(points, axis=0))
    side = unit(np.cross(up, along))
    angle = ((np.arange(sides) + 0.5) * 2 * np.pi / sides)[None, :, None]
    around = side[:, None] * np.cos(angle) + np.cross(along, side)[:, None] * np.sin(angle)
    return loft(points[:, None] + around * np.reshape(radius, (-1, 1, 1)), colour)


def lump(size: Vec3, colour: Colour, random: np.random.Generator, sides: int = 6, bands: int = 3) -> Mesh:
    """An uneven ball with these half sizes: a crown, a rock or a cloud."""
    latitude = np.linspace(-np.pi / 2, np.pi / 2, bands + 2)[:, None]
    angle = (np.arange(sides) + 0.5 * np.arange(bands + 2)[:, None]) * 2 * np.pi / sides
    across = np.round(np.cos(latitude), 9)
    rings = np.stack([across * np.cos(angle), across * np.sin(angle), np.sin(latitude) + 0 * angle], axis=-1)
    rings[1:-1] *= random.uniform(0.88, 1.12, (bands, sides, 1))
    # Each ring is turned half a step, so the short diagonal of a quad is the one that `loft` does not cut.
    corners = grid_quads(np.concatenate([rings, rings[:, :1]], axis=1) * size)
    return Mesh.quads(np.roll(corners, 1, axis=1), colour)
