"""Meshes on the GPU, and the items that a frame draws."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

import moderngl

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Call, Calls, Draw, Gpu, Setting, uniform_writer


class Material(Enum):
    """A shader and its switches. The shader's first lines say what it makes of `params` and alpha."""

    SOLID = ("model", "MOVING")
    CAR = ("model", "MOVING", "CAR")
    """Solid, with wheels and lamps that the item's `joints` move and light."""
    GLASS = ("model", "MOVING", "GLASS")
    LETTERS = ("overlay", "MOVING", "LETTERS")
    """For meshes from `Lettering`."""
    PICTURE = ("overlay", "MOVING", "PICTURE")
    """Shows the model's texture, unlit."""
    STAIN = ("overlay", "MOVING")
    """Unlit and see-through, for shade and marks on the ground."""
    PARTICLES = ("particles",)
    """They are already in the world, wherever the item is."""


OPAQUE = (Material.SOLID, Material.CAR, Material.PICTURE)
_ITEM = struct.Struct("16f")  # as in item.glsl


class Model:
    """A mesh that is drawn where an `Item` says."""

    def __init__(
        self,
        gpu: Gpu,
        mesh: Mesh,
        material: Material = Material.SOLID,
        *,
        texture: moderngl.Texture | None = None,
        casts_shadow: bool = True,
        parts: Array | None = None,
    ) -> None:
        """For `Material.CAR`, `parts` numbers each triangle as `item.glsl` says."""
        self._gpu, self.material, self.texture = gpu, material, texture
        self.buffer = gpu.context.buffer(mesh.vertices.tobytes())
        self.triangles = len(mesh)
        numbers = None if parts is None else gpu.context.buffer(parts.astype("f4").repeat(3).tobytes())
        self._shown = _Shading(gpu.mesh_array(gpu.program(*material.value), self.buffer, parts=numbers))
        self._caster = None
        if casts_shadow and material in (Material.SOLID, Material.CAR) and gpu.quality.shadow_px:
            program = gpu.program("caster", *material.value[1:])
            self._caster = _Shading(gpu.mesh_array(program, self.buffer, parts=numbers))

    def draws(self, item: "Item") -> list[Draw]:
        settings = self._shown.settings(item)
        if self.texture is not None:
            settings.append((self._use_texture, self.texture))
        return [(settings, self._shown.array, self.triangles * 3, 1)]

    def casts(self, item: "Item") -> list[Draw]:
        caster = self._caster
        return [(caster.settings(item), caster.array, self.triangles * 3, 1)] if caster else []

    def _use_texture(self, texture: moderngl.Texture) -> None:
        self._gpu.fences.end_pass()
        texture.use(0)


class _Shading:
    """A model's mesh with one of its programs."""

    def __init__(self, array: moderngl.VertexArray) -> None:
        self.array, program = array, array.program
        self._write_item, self._write_joints = (
            None if program.get(name, None) is None else uniform_writer(program, name)
            for name in ("item", "joints")
        )

    def settings(self, item: "Item") -> list[Setting]:
        if self._write_item is None:
            return []
        x, y, z, _ = item.to_world.tolist()
        placing = self._write_item, _ITEM.pack(*x, *y, *z, *item.tint, item.glow)
        return [placing, (self._write_joints, item.joints)] if self._write_joints else [placing]


class Drawn(Protocol):
    """A `Model`, or a batch of many things that takes its turn among the items as one of that material."""

    material: Material

    def draws(self, item: "Item") -> Sequence[Draw]: ...

    def casts(self, item: "Item") -> Sequence[Draw]: ...


@dataclass(slots=True)
class Item:
    """It works its draws out as it is made, once for all the views that show it, so it never changes."""

    model: Drawn
    to_world: Array
    tint: Vec3 = (1.0, 1.0, 1.0)
    """Multiplies the colours whose alpha is 0."""
    glow: float = 1.0
    """Multiplies the parts that shine by themselves: 0 is off, and above 1 is brighter than their colour."""
    joints: bytes = b""
    draws: Sequence[Draw] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.draws = self.model.draws(self)


class Copies:
    """Many copies of one matte mesh in one draw call."""

    def __init__(self, gpu: Gpu, mesh: Mesh) -> None:
        self._gpu, self._vertices, self._count = gpu, len(mesh) * 3, 0
        shape = gpu.context.buffer(mesh.vertices.tobytes())
        self._rows = gpu.context.buffer(reserve=64, dynamic=True)
        self._array = gpu.mesh_array(gpu.program("matte", "INSTANCED"), shape, instances=self._rows)
        if gpu.quality.shadow_px:
            self._caster = gpu.mesh_array(gpu.program("caster", "INSTANCED"), shape, instances=self._rows)

    def place(self, rows: Array) -> None:
        """Each row is x, y, z; a quaternion; a size; and a tint from -1 to 1."""
        self._count = len(rows)
        if self._count:
            self._gpu.refill(self._rows, rows.astype("f4", copy=False).tobytes())

    def calls(self, *, casting: bool = False) -> list[Call]:
        return (
            [(self._caster if casting else self._array, self._vertices, 0, self._count)]
            if self._count
            else []
        )

    def draw(self) -> None:
        if self._count:
            self._gpu.draw_all(Calls(self.calls()))

    def cast(self) -> None:
        if self._count:
            self._gpu.draw_all(Calls(self.calls(casting=True)))
