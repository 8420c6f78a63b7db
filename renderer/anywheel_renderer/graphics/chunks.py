"""Static geometry cut into chunks, so that a view draws only those near it and in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Call

_SLACK_M, _SLACK_TURN = 1.0, 0.012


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


class Selection:
    """Some chunks of each of several layers, culled together in one pass."""

    def __init__(self, chosen: Sequence[tuple[Chunks, Array]]) -> None:
        self._arrays = [chunks.array for chunks, _ in chosen]
        self._centres = np.concatenate([np.zeros((0, 3)), *(chunks.centres[near] for chunks, near in chosen)])
        self._halves = np.concatenate([np.zeros((0, 3)), *(chunks.halves[near] for chunks, near in chosen)])
        self._halves += _SLACK_M
        self._culled_for: Camera | None = None
        self._pieces = [
            (layer, first, count)
            for layer, (chunks, near) in enumerate(chosen)
            for first, count in zip(chunks.firsts[near].tolist(), chunks.counts[near].tolist(), strict=True)
        ]
        self._seen: bytes | None = None
        self._calls: list[list[Call]] = []

    def seen_by(self, camera: Camera) -> list[list[Call]]:
        """`in_view` with a little to spare, so that it holds for the next few frames."""
        old = self._culled_for
        if not (old and old.covers(camera, _SLACK_M, _SLACK_TURN)):
            self._culled_for = camera
            return self.in_view(camera.widened(_SLACK_TURN).matrix())
        return self._calls

    def in_view(self, to_clip: Array) -> list[list[Call]]:
        """For each layer. They are listed again only when a chunk has come into view or left it."""
        seen = boxes_in_view(to_clip, self._centres, self._halves).tobytes()
        if seen != self._seen:
            self._seen, self._calls = seen, self._joined(compress(self._pieces, seen))
        return self._calls

    def _joined(self, pieces: Iterable[tuple[int, int, int]]) -> list[list[Call]]:
        """Neighbours in a buffer share a draw call."""
        found: list[list[Call]] = [[] for _ in self._arrays]
        for layer, first, count in pieces:
            calls = found[layer]
            if calls and calls[-1][1] + calls[-1][2] == first:
                _, before, first, _ = calls.pop()
                count += before
            calls.append((self._arrays[layer], count, first, 1))
        return found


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
