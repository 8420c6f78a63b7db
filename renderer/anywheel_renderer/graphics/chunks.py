"""Static geometry cut into small chunks. A view lists the corners of those that it sees."""

from collections.abc import Sequence
from itertools import pairwise

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import boxes_in_view
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Call, Gpu
from anywheel_renderer.graphics.near_shade import NearShade
from anywheel_renderer.graphics.outlook import Boxes, Outlook
from anywheel_renderer.world.world import Layer

Part = tuple[moderngl.Program, moderngl.Buffer]
"""A shader, and the vertices that it draws."""
Switches = tuple[str, ...]


class Selection:
    """Some triangles of each of several parts, with one draw call for a part."""

    def __init__(self, gpu: Gpu, parts: Sequence[Part]) -> None:
        self._gpu, self._indices = gpu, gpu.context.buffer(bytes(64), dynamic=True)
        self._arrays = [gpu.mesh_array(*part, indices=self._indices) for part in parts]

    def calls(self, indices: Array, bounds: Sequence[int]) -> list[Call]:
        """`bounds` says where each part's indices begin, and where the last one's end."""
        if len(indices):
            self._gpu.refill(self._indices, indices.tobytes())
        runs = zip(self._arrays, pairwise(bounds), strict=True)
        return [(array, end - start, start, 1) for array, (start, end) in runs if end > start]


class Chunks:
    def __init__(self, gpu: Gpu, meshes: Sequence[tuple[Mesh, Layer, Sequence[Switches]]]) -> None:
        """Each mesh comes with its layer, and its shader's switches. A second set is for `NearShade`."""
        self.parts: list[Part] = []
        runs, boxes, layers = [np.zeros((4, 0), int)], [], []
        for whole, layer, variants in meshes:
            mesh, firsts, counts = _cut(whole, layer.cell_m * gpu.quality.reach**0.6)
            vertices, usual = gpu.context.buffer(mesh.vertices.tobytes()), len(self.parts)
            self.parts += [(gpu.program(layer.shader, *switches), vertices) for switches in variants]
            layers += [layer] * len(variants)
            runs.append(np.stack(np.broadcast_arrays(usual, len(self.parts) - 1, firsts, counts)))
            points = mesh.positions.reshape(-1, 3)
            boxes.append(
                Boxes.between(np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts))
            )
        self._part, self._near_part, self._firsts, self._counts = np.hstack(runs).astype("i4")
        self._boxes = Boxes.join(boxes)
        self._far_m = np.array([layer.far_m for layer in layers], "f4")[self._part]
        self._is_upright = np.array([layer.is_upright for layer in layers], bool)[self._part]
        self._upright = np.flatnonzero(self._is_upright)

    def listed(
        self, outlook: Outlook, reach: float, far_m: float, near: NearShade | None
    ) -> tuple[Array, list[int]]:
        """The indices and bounds of what may be seen, for `Selection.calls`."""
        metres = outlook.distances(self._boxes)
        (numbers,) = (metres < np.minimum(self._far_m * reach, far_m)).nonzero()
        numbers = numbers[outlook.among(self._boxes.only(numbers))]
        parts = self._part[numbers]
        if near:
            parts = np.where(near.covers(self._boxes.only(numbers)), self._near_part[numbers], parts)
        # What is upright has the nearest first, since they hide the rest.
        order = np.lexsort((metres[numbers] * self._is_upright[numbers], parts))
        return self._listed(numbers[order], parts[order])

    def casting(self, to_shadow: Array) -> tuple[Array, list[int]]:
        """The same for a shadow map."""
        centres, halves = self._boxes.only(self._upright)
        numbers = self._upright[boxes_in_view(to_shadow, centres.T, halves.T)]
        return self._listed(numbers, self._part[numbers])

    def _listed(self, numbers: Array, parts: Array) -> tuple[Array, list[int]]:
        counts = self._counts[numbers]
        starts = np.concatenate([[0], counts.cumsum()], dtype="i4")
        indices = (self._firsts[numbers] - starts[:-1]).repeat(counts)
        indices += np.arange(len(indices), dtype="i4")
        return indices, starts[parts.searchsorted(range(len(self.parts) + 1))].tolist()


def _cut(mesh: Mesh, cell_m: float) -> tuple[Mesh, Array, Array]:
    """Sort triangles into square cells. Returns them, and each cell's first vertex and count of vertices."""
    corners = mesh.positions
    cells = np.floor((corners[:, 0, :2] + corners[:, 1, :2] + corners[:, 2, :2]) / (3 * cell_m)).astype(int)
    keys = cells[:, 1] * 65536 + cells[:, 0]
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return mesh.only(order), firsts * 3, counts * 3
