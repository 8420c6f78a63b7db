"""Coloured triangles, and ways to move and combine them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array, cross, unit
from anywheel_renderer.geometry.transforms import rotation, scaling

Colour = str | Sequence[float] | Array
"""Either "#rrggbb" or "#rrggbbaa", or the same as numbers from 0 to 255."""

VERTEX = np.dtype([("position", "f4", 3), ("normal", "f4", 3), ("colour", "u1", 4), ("params", "f4", 3)])
_RAW = np.dtype(("V", VERTEX.itemsize))
"""numpy copies a `VERTEX` field by field, and its bytes ten times as fast."""
_HALVES = np.array([[0, 1, 2], [0, 2, 3]])


def rgba(colour: Colour) -> Array:
    """A colour, or an array of them, as floats from 0 to 255 with alpha."""
    if isinstance(colour, str):
        return np.array(list(bytes.fromhex(colour[1:].ljust(8, "f"))), dtype=float)
    values = np.array(colour, dtype=float)
    if values.shape[-1] == 3:
        values = np.concatenate([values, np.full((*values.shape[:-1], 1), 255.0)], axis=-1)
    return values


def dimmed(colour: Colour, factor: float) -> Array:
    scaled: Array = np.minimum(rgba(colour) * (factor, factor, factor, 1.0), 255.0)
    return scaled


@dataclass(frozen=True)
class Mesh:
    """Separate triangles, anticlockwise from outside. Methods return a new mesh.

    `vertices` is (n, 3) of `VERTEX`. What `params` and alpha mean is up to the shader that draws it.
    """

    vertices: Array

    @classmethod
    def of(cls, triangles: ArrayLike, colour: Colour, params: ArrayLike = (0, 0, 0)) -> "Mesh":
        """Flat triangles, (n, 3, 3). Give one colour, (n, 1, 4) by triangle, or (n, 3, 4) by corner."""
        corners = np.asarray(triangles, dtype=float).reshape(-1, 3, 3)
        a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        vertices = np.zeros((len(corners), 3), VERTEX)
        vertices["position"] = corners
        vertices["normal"] = unit(cross(a, b))[:, None]
        vertices["colour"] = rgba(colour)
        vertices["params"] = params
        return cls(vertices)

    @classmethod
    def quads(cls, corners: ArrayLike, colour: Colour, params: ArrayLike = (0, 0, 0)) -> "Mesh":
        """Like `of`, for (n, 4, 3) quads. Triangles with no area are left out."""
        points = np.asarray(corners, dtype=float).reshape(-1, 4, 3)

        def split(values: ArrayLike, width: int) -> Array:
            given = np.asarray(values)
            if given.ndim < 2:  # the same for every corner
                return given
            if given.shape != (len(points), 4, width):
                given = np.broadcast_to(given, (len(points), 4, width))
            return given.take(_HALVES, axis=1).reshape(-1, 3, width)

        mesh = cls.of(split(points, 3), split(rgba(colour), 4), split(params, 3))
        return mesh.only((mesh.normals[:, 0] ** 2).sum(axis=1) > 0.5)

    @classmethod
    def join(cls, meshes: Iterable["Mesh"]) -> "Mesh":
        # Joining as bytes skips numpy's comparison of the fields of every part.
        raw = bytearray().join(mesh.vertices.tobytes() for mesh in meshes)
        return cls(np.frombuffer(raw, VERTEX).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.vertices)

    def __add__(self, other: "Mesh") -> "Mesh":
        return Mesh.join([self, other])

    @property
    def positions(self) -> Array:
        return self.vertices["position"]

    @property
    def normals(self) -> Array:
        return self.vertices["normal"]

    def only(self, chosen: Array) -> "Mesh":
        """The triangles that a mask or a list of indices picks."""
        return Mesh(self.vertices.view(_RAW)[chosen].view(VERTEX))

    def _with(self, **fields: ArrayLike) -> "Mesh":
        vertices = self.vertices.view(_RAW).copy().view(VERTEX)
        for name, values in fields.items():
            vertices[name] = values
        return Mesh(vertices)

    def painted(self, colour: Colour) -> "Mesh":
        return self._with(colour=rgba(colour))

    def with_params(self, params: ArrayLike) -> "Mesh":
        return self._with(params=params)

    def transformed(self, matrix: Array) -> "Mesh":
        linear = matrix[:3, :3]
        moved = self._with(
            position=self.positions @ linear.T + matrix[:3, 3],
            normal=unit(self.normals @ np.linalg.inv(linear)),
        )
        return moved._rewound() if np.linalg.det(linear) < 0 else moved

    def moved(self, x: float, y: float, z: float) -> "Mesh":
        return self._with(position=self.positions + np.array([x, y, z]))

    def turned(self, axis: str, angle: float) -> "Mesh":
        return self.transformed(rotation(axis, angle))

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        return self.transformed(scaling(x, y, z))

    def at(self, x: float, y: float, z: float, yaw: float) -> "Mesh":
        turn = rotation("z", yaw)[:3, :3].T
        return self._with(position=self.positions @ turn + (x, y, z), normal=self.normals @ turn)

    def mirrored(self) -> "Mesh":
        """This mesh and its reflection across y = 0."""
        return self + self.scaled(1, -1, 1)

    def inside_out(self) -> "Mesh":
        return self._with(normal=-self.normals)._rewound()

    def _rewound(self) -> "Mesh":
        return Mesh(self.vertices[:, ::-1].view(_RAW).copy().view(VERTEX))

    def smoothed(self, crease_deg: float = 40.0) -> "Mesh":
        """Share normals where triangles meet at less than the crease angle."""
        _, point = np.unique(np.round(self.positions.reshape(-1, 3), 4) + 0.0, axis=0, return_inverse=True)
        point = point.ravel()
        order = np.argsort(point, kind="stable")
        counts = np.bincount(point)
        first, sharing = (np.cumsum(counts) - counts)[point], counts[point]
        own = self.normals.reshape(-1, 3)
        total = np.zeros_like(own)
        for k in range(counts.max()):
            other = own[order[first + np.minimum(k, sharing - 1)]]
            near = (k < sharing) & ((own * other).sum(axis=1) > np.cos(np.radians(crease_deg)))
            total += other * near[:, None]
        return self._with(normal=unit(total).reshape(-1, 3, 3))
