"""Static geometry cut into chunks, so that a view draws only those near it and in it."""

from dataclasses import dataclass

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import boxes_in_view
from anywheel_renderer.geometry.mesh import Mesh


@dataclass
class Chunks:
    """Runs of one vertex array, each with its bounding box."""

    array: moderngl.VertexArray
    firsts: Array
    counts: Array
    centres: Array
    halves: Array

    def distances(self, point: Array) -> Array:
        gaps: Array = np.linalg.norm(np.maximum(np.abs(self.centres - point) - self.halves, 0.0), axis=1)
        return gaps

    def runs(self, chosen: Array, to_clip: Array) -> list[list[int]]:
        """[first, count] for the chosen chunks in view. Neighbours in the buffer share a draw call."""
        chosen = chosen[boxes_in_view(to_clip, self.centres[chosen], self.halves[chosen])]
        runs: list[list[int]] = []
        end = -1
        for first, count in zip(self.firsts[chosen].tolist(), self.counts[chosen].tolist(), strict=True):
            if first == end:
                runs[-1][1] += count
            else:
                runs.append([first, count])
            end = first + count
        return runs


def cut(mesh: Mesh, cell_m: float) -> tuple[Mesh, tuple[Array, Array, Array, Array]]:
    """Sort triangles into square cells, row by row. Returns them, and the last four fields of `Chunks`."""
    corners = mesh.positions
    cells = np.floor((corners[:, 0, :2] + corners[:, 1, :2] + corners[:, 2, :2]) / (3 * cell_m)).astype(int)
    keys = cells[:, 1] * 65536 + cells[:, 0]
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    mesh = Mesh(mesh.vertices.view("V120")[order].view(mesh.vertices.dtype))
    points = mesh.positions.reshape(-1, 3)
    low, high = np.minimum.reduceat(points, firsts * 3), np.maximum.reduceat(points, firsts * 3)
    return mesh, (firsts * 3, counts * 3, (low + high) / 2, (high - low) / 2)
