"""Draws any number of vehicles, with one call for each shape at each level of detail that is in sight."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.vehicles.design import FAR, FINE, MIDDLE, NEAR
from anywheel_renderer.scenes.drive.vehicles.instances import INSTANCE, SHAPES, joined
from anywheel_renderer.scenes.drive.vehicles.meshes import vehicle_mesh

_Attributes = Sequence[tuple[str, int, str]]

_LEVELS = FINE + 1
_LEVEL_M = np.array([9.0, 15.0, 42.0, 190.0])
"""How far a car of ordinary size is drawn at FINE, NEAR, MIDDLE and FAR, at the lowest quality."""
_PARKED_FAR_M = 130.0
_ORDINARY_HALF_M = 2.2
_MESH_ATTRIBUTES = (
    ("3f", 12, "position"),
    ("3f", 12, "normal"),
    ("4f1", 4, "colour"),
    ("3f", 12, "params"),
    ("3f", 12, "hub"),
)
_ROW_ATTRIBUTES = [
    (f"{size // 4}f", size, name) for name in INSTANCE.names or () for size in [INSTANCE[name].itemsize]
]
_SQUARE = [(-1, -1), (1, -1), (-1, 1), (1, 1), (-1, 1), (1, -1)]


class _Instanced:
    """One mesh and one program, drawn once for each row that it is given."""

    def __init__(
        self,
        gpu: Gpu,
        program: moderngl.Program,
        vertices: Array,
        attributes: _Attributes,
        indices: Array | None = None,
    ) -> None:
        context = gpu.context
        self._gpu, self._count = gpu, len(vertices if indices is None else indices)
        self._rows = context.buffer(reserve=INSTANCE.itemsize, dynamic=True)
        content = [
            (context.buffer(vertices.tobytes()), *_layout(program, attributes)),
            (self._rows, *_layout(program, _ROW_ATTRIBUTES, "/i")),
        ]
        index_buffer = None if indices is None else context.buffer(indices.tobytes())
        self._array = context.vertex_array(program, content, index_buffer, 4)

    def draw(self, rows: Array) -> None:
        self._gpu.refill(self._rows, rows.tobytes())
        self._gpu.draw(self._array, self._count, len(rows))


@dataclass(slots=True)
class _Batch:
    """Its rows are sent as it is drawn, since a mirror's picture is made between choosing and drawing."""

    material: Material
    parts: Sequence[tuple[_Instanced, Array]]

    def draw(self, item: Item) -> None:
        for mesh, rows in self.parts:
            mesh.draw(rows)

    cast = draw


class Fleet:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._rich = gpu.quality.shadow_px > 0
        self._level_m = _LEVEL_M * gpu.quality.reach**0.75 * (self._rich, 1, 1, 1)
        self._parked_far_m = _PARKED_FAR_M * gpu.quality.reach**0.75
        self._bodies: dict[int, _Instanced] = {}
        self._casters: dict[int, _Instanced] = {}
        square = np.array(_SQUARE, "f4")
        self._shades = _Instanced(gpu, gpu.program("vehicle_shade"), square, [("2f", 8, "square_corner")])
        corners = np.array([(*it, end, side) for end in (1, -1) for side in (1, -1) for it in _SQUARE], "f4")
        self._halos = _Instanced(gpu, gpu.program("vehicle_halos"), corners, [("4f", 16, "corner")])
        self.park(np.zeros(0, INSTANCE))

    def prepare(self, shapes: Iterable[int]) -> None:
        """Make their meshes, unless that is done. Each takes a tenth of a second."""
        for shape in shapes:
            if shape * _LEVELS not in self._bodies:
                for detail in range(FAR, (FINE if self._rich else NEAR) + 1):
                    self._bodies[shape * _LEVELS + detail] = self._body(shape, detail)
                if self._rich:
                    self._casters[shape] = self._body(shape, MIDDLE, "CASTER")

    def park(self, rows: Array) -> None:
        """These rows of `INSTANCE` stay until the next call."""
        self._parked, self._parked_at = rows, np.ascontiguousarray(rows["place"][:, :3].T)

    def items(self, camera: Camera, moving: Array, detail: float = 1.0) -> list[Item]:
        """What a camera sees of the parked vehicles and of these: bodies, then shade and lamps."""
        detail *= magnification(camera)
        rows = self._with_parked(moving, camera.position, self._parked_far_m * detail)
        places, half_m = rows["place"][:, :3], rows["shade"][:, 0]
        offsets = places - camera.position
        metres = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        seeming_m = metres / detail * np.sqrt(_ORDINARY_HALF_M / half_m)  # a bus seems nearer than a car
        details = FINE - self._level_m.searchsorted(seeming_m)
        in_view = boxes_in_view(camera.matrix(), places, half_m[:, None].repeat(3, axis=1) + 0.6)
        seen = np.flatnonzero(in_view & (details >= FAR))
        if not len(seen):
            return []
        seen = seen[metres[seen].argsort()]
        rows, details = rows.take(seen), details[seen]
        bodies = _grouped(rows, rows["shape"] * _LEVELS + details, self._bodies)
        glowing = rows.compress(rows["lamps"][:, 0] * rows["head_lamp"][:, 0] > 0)[::-1]
        over = [(self._shades, rows), *([(self._halos, glowing)] if len(glowing) else [])]
        return [Item(_Batch(Material.SOLID, bodies), IDENTITY), Item(_Batch(Material.STAIN, over), IDENTITY)]

    def shadow_items(self, camera: Camera, moving: Array) -> list[Item]:
        """Those that may lie in the shadow map that is laid before a camera."""
        reach_m = 0.75 * self._gpu.quality.shadow_m
        centre = camera.position + camera.forward * reach_m / 2
        rows = self._with_parked(moving, centre, reach_m)
        rows = rows.compress(np.linalg.norm(rows["place"][:, :3] - centre, axis=1) < reach_m)
        return [Item(_Batch(Material.SOLID, _grouped(rows, rows["shape"], self._casters)), IDENTITY)]

    def _with_parked(self, moving: Array, centre: Array, reach_m: float) -> Array:
        offsets = self._parked_at - centre.astype("f4")[:, None]
        parked = self._parked.compress(np.einsum("ij,ij->j", offsets, offsets) < reach_m**2)
        return joined(moving, parked)

    def _body(self, shape: int, detail: int, *switches: str) -> _Instanced:
        vertices, indices = vehicle_mesh(SHAPES[shape], detail)
        return _Instanced(
            self._gpu, self._gpu.program("vehicle", *switches), vertices, _MESH_ATTRIBUTES, indices
        )


def magnification(camera: Camera) -> float:
    """How much larger than an ordinary lens this one shows things."""
    return 2 / min(camera.tangents[1] - camera.tangents[0], 2.0)


def _layout(program: moderngl.Program, attributes: _Attributes, divisor: str = "") -> list[str]:
    """The format of a buffer, and the names in it that a program reads."""
    used = [name for _, _, name in attributes if program.get(name, None) is not None]
    return [
        " ".join(form if name in used else f"{size}x" for form, size, name in attributes) + divisor,
        *used,
    ]


def _grouped(rows: Array, keys: Array, meshes: dict[int, _Instanced]) -> list[tuple[_Instanced, Array]]:
    """In the order in which the keys first come."""
    return [(meshes[key], rows.compress(keys == key)) for key in dict.fromkeys(keys.tolist())]
