"""Smooth curves, and smooth-shaded meshes made from grids of points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array, Vec3, cross, unit
from anywheel_renderer.geometry.mesh import VERTEX, Colour, Mesh, rgba


class Finish(NamedTuple):
    """A colour, and the `params` that go with it."""

    colour: Colour
    params: Vec3 = (0, 0, 0)


class Curve:
    """A cubic Hermite spline through rows of (knot, value), level beyond its ends."""

    def __init__(self, rows: ArrayLike) -> None:
        knots, values = np.asarray(rows, dtype=float).T
        slopes = np.gradient(values, knots)
        self._at = np.linspace(knots[0], knots[-1], 1024)
        i = np.minimum(np.searchsorted(knots, self._at, side="right") - 1, len(knots) - 2)
        span = knots[i + 1] - knots[i]
        t = (self._at - knots[i]) / span
        bend = span * t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t)
        self._values = values[i] + (values[i + 1] - values[i]) * t * t * (3 - 2 * t) + bend

    def __call__(self, at: ArrayLike) -> Array:
        return np.asarray(np.interp(np.asarray(at, dtype=float), self._at, self._values))


def points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    """Coordinates broadcast together and stacked on a last axis."""
    grid = np.empty((*np.broadcast(x, y, z).shape, 3))
    grid[..., 0], grid[..., 1], grid[..., 2] = x, y, z
    return grid


def subdivided(marks: ArrayLike, parts: int) -> Array:
    """The same numbers, with each gap between them cut into equal parts."""
    given = np.asarray(marks, dtype=float)
    return np.asarray(np.interp(np.arange((len(given) - 1) * parts + 1) / parts, range(len(given)), given))


def grid_normals(grid: Array) -> Array:
    """At each point, the mean normal of the quads around it. A grid whose ends meet has no seam."""
    a, b = grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:]
    faces = unit(cross(a, b))
    total = np.zeros_like(grid)
    for rows in (slice(1, None), slice(-1)):
        total[rows, 1:] += faces
        total[rows, :-1] += faces
    if np.abs(grid[0] - grid[-1]).max() < 1e-6:
        total[0] = total[-1] = total[0] + total[-1]
    if np.abs(grid[:, 0] - grid[:, -1]).max() < 1e-6:
        total[:, 0] = total[:, -1] = total[:, 0] + total[:, -1]
    return unit(total)


def sheet(
    grid: Array,
    finish: Finish,
    *,
    normals: Array | None = None,
    where: Array | None = None,
    shade: ArrayLike = 1.0,
) -> Mesh:
    """A skin over (rows, columns, 3), facing the side from which columns run right and rows run up.

    `where` picks quads, and `shade` dims the colour at each point.
    """
    rows, columns = grid.shape[:2]
    corners = np.zeros((rows, columns), VERTEX)
    corners["position"] = grid
    corners["normal"] = grid_normals(grid) if normals is None else normals
    corners["colour"] = np.minimum(rgba(finish.colour), 255)
    corners["colour"][..., :3] = corners["colour"][..., :3] * np.asarray(shade)[..., None]
    corners["params"] = finish.params
    first = np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)
    chosen = first.ravel() if where is None else first[np.broadcast_to(where, first.shape)]
    index = (chosen[:, None] + (0, 1, columns + 1, 0, columns + 1, columns)).reshape(-1, 3)
    triangles = grid.reshape(-1, 3)[index]
    shortest = np.abs(triangles - triangles[:, [1, 2, 0]]).sum(axis=2).min(axis=1)
    return Mesh(np.take(corners.ravel(), index[shortest > 1e-6]))


def facing(mesh: Mesh, direction: Vec3) -> Mesh:
    """The mesh, turned inside out if most of it looks the other way."""
    return mesh if mesh.normals.sum(axis=(0, 1)) @ direction >= 0 else mesh.inside_out()


def both_sides(left: Mesh) -> Mesh:
    """A half and its reflection across y = 0, with no crease where they meet."""
    half = left.vertices.copy()
    seam = (np.abs(left.positions[..., 1]) < 1e-5) & (np.abs(left.normals[..., 1]) < 0.5)
    half["normal"][seam] = unit(half["normal"][seam] * (1, 0, 1))
    other = np.take(half, [2, 1, 0], axis=1)
    other["position"][..., 1] *= -1
    other["normal"][..., 1] *= -1
    return Mesh(half) + Mesh(other)


def rounded_outline(width: float, height: float, radius: float, steps: int) -> Array:
    """A closed rectangle with round corners in the xy plane, anticlockwise, as (n, 3)."""
    angle = (np.arange(4)[:, None] + np.linspace(0, 1, steps + 1)) * np.pi / 2
    x = np.array([[1], [-1], [-1], [1]]) * (width / 2 - radius) + radius * np.cos(angle)
    y = np.array([[1], [1], [-1], [-1]]) * (height / 2 - radius) + radius * np.sin(angle)
    outline = points(x, y, 0).reshape(-1, 3)
    return np.concatenate([outline, outline[:1]])


def pebble(size: Vec3, finish: Finish, centre: Vec3, steps: int, square: float = 0.45) -> Mesh:
    """A superellipsoid: a ball when `square` is 1, and nearer to a box as it falls.

    `steps` is the number of facets in a quarter turn.
    """

    def bent(values: Array, power: float) -> Array:
        return np.asarray(np.sign(values) * np.abs(np.round(values, 9)) ** power)

    around = np.linspace(0, 2 * np.pi, 4 * steps + 1)
    up = np.linspace(-np.pi / 2, np.pi / 2, 2 * steps + 1)[:, None]
    ball = points(np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up))
    normals = unit(bent(ball, 2 - square) / size)
    return sheet(bent(ball, square) * size / 2 + centre, finish, normals=normals)


def spun(profile: ArrayLike, sides: int, finish: Finish, shade: ArrayLike = 1.0) -> Mesh:
    """Like `shapes.lathe`, smooth-shaded."""
    radius, z = np.asarray(profile, dtype=float).T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    return sheet(points(radius * np.cos(angle), radius * np.sin(angle), z), finish, shade=shade)


def pipe(path: ArrayLike, radius: ArrayLike, sides: int, finish: Finish, up: Vec3 = (0, 0, 1)) -> Mesh:
    """Like `shapes.tube`, smooth-shaded."""
    centres = np.asarray(path, dtype=float)
    along = unit(np.gradient(centres, axis=0))
    side = unit(np.cross(up, along))
    angle = np.linspace(0, 2 * np.pi, sides + 1)[None, :, None]
    around = side[:, None] * np.cos(angle) + np.cross(along, side)[:, None] * np.sin(angle)
    return sheet(centres[:, None] + around * np.reshape(radius, (-1, 1, 1)), finish, normals=around)
