"""One mesh drawn many times in one call, by a shader of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Draw, Gpu, refill
from anywheel_renderer.graphics.models import Item, Material

CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1), (-1, 1), (1, -1))
SQUARE = np.array([(corner,) for corner in CORNERS], [("square_corner", "f4", 2)])

Rows = Array | bytes | memoryview
"""A memoryview is read only when it is drawn."""


class Instanced:
    """The fields of the vertices and of a row are the program's inputs. Bytes reach it as 0 to 1."""

    def __init__(
        self,
        gpu: Gpu,
        program: moderngl.Program,
        vertices: Array,
        row: np.dtype[Any],
        indices: Array | None = None,
    ) -> None:
        context = gpu.context
        self._count, self._row_size = len(vertices if indices is None else indices), row.itemsize
        self._rows = context.buffer(reserve=row.itemsize, dynamic=True)
        self._send = partial(refill, self._rows)
        content = [
            (context.buffer(vertices.tobytes()), *_layout(program, vertices.dtype)),
            (self._rows, *_layout(program, row, "/i")),
        ]
        index_buffer = None if indices is None else context.buffer(indices.tobytes())
        self._array = context.vertex_array(program, content, index_buffer, 4)
        gpu.warm_up.note_array(self._array, str(content[0][1]))

    def draw_of(self, rows: Rows) -> Draw:
        data = rows.tobytes() if isinstance(rows, np.ndarray) else rows
        return [(self._send, data)], self._array, self._count, len(data) // self._row_size


@dataclass(slots=True)
class Batch:
    """Its rows are sent as it is drawn, since a mirror's picture is made between choosing and drawing."""

    material: Material
    parts: Sequence[tuple[Instanced, Rows]]

    def draws(self, item: Item) -> list[Draw]:
        return [mesh.draw_of(rows) for mesh, rows in self.parts]

    def casts(self, item: Item) -> Sequence[Draw]:
        return item.draws


class Gliding:
    """Batches whose rows move steadily through one step of the traffic."""

    def __init__(
        self, rows: Array, changes: Array, batches: Mapping[Material, Sequence[tuple[Instanced, int, int]]]
    ) -> None:
        """`changes` is what the step adds to the first floats of each row. The rows are then this one's.

        Each part of a batch is a mesh, and the start and the end of its run of rows.
        """
        self._floats, self._changes = first_floats(rows, changes.shape[1]), changes
        self._start = self._floats.copy()
        data, size = rows.view(np.uint8).data, rows.itemsize
        self._items = [
            Item(Batch(material, [(mesh, data[a * size : b * size]) for mesh, a, b in parts]), IDENTITY)
            for material, parts in batches.items()
        ]

    def items(self, share: float) -> list[Item]:
        """They are always the same ones, and draw the rows at the share of the step that was given last."""
        if self._items:
            np.add(self._start, self._changes * share, self._floats)
        return self._items


def first_floats(rows: Array, count: int) -> Array:
    """A view of the floats with which each row begins."""
    return rows.view("f4").reshape(len(rows), rows.itemsize // 4)[:, :count]


def glided(rows: Array, changes: Array, share: float) -> Array:
    """A copy of some rows of a `Gliding`, at this share of the step."""
    rows = rows.copy()
    first_floats(rows, changes.shape[1])[:] += changes * share
    return rows


def indexed(vertices: Array) -> tuple[Array, Array]:
    """Each different vertex once, in the order of first use, and the indices that give them all again."""
    _, first, indices = np.unique(
        vertices.view(f"V{vertices.itemsize}"), return_index=True, return_inverse=True
    )
    order = np.argsort(first)
    return vertices[first[order]], np.argsort(order)[indices].astype("u4")


def _layout(program: moderngl.Program, fields: np.dtype[Any], divisor: str = "") -> list[str]:
    """The format of a buffer, and the names in it that a program reads."""
    forms, used = [], []
    for name in fields.names or ():
        size = fields[name].itemsize
        if program.get(name, None) is None:
            forms.append(f"{size}x")
        else:
            forms.append(f"{size}f1" if fields[name].base == np.uint8 else f"{size // 4}f")
            used.append(name)
    return [" ".join(forms) + divisor, *used]
