"""Meshes on the GPU, and the items that a frame draws."""

import struct
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, cast

import moderngl

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Call, Gpu


class Material(Enum):
    """A shader and its switches. The shader's first lines say what it makes of `params` and alpha."""

    SOLID = ("model", "MOVING")
    GLASS = ("model", "MOVING", "GLASS")
    LETTERS = ("overlay", "MOVING", "LETTERS")
    """For meshes from `Lettering`."""
    PICTURE = ("overlay", "MOVING", "PICTURE")
    """Shows the model's texture, unlit."""
    STAIN = ("overlay", "MOVING")
    """Unlit and see-through, for shade and marks on the ground."""
    PARTICLES = ("particles", "MOVING")


OPAQUE = (Material.SOLID, Material.PICTURE)
_TINT, _GLOW = struct.Struct("3f"), struct.Struct("f")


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
    ) -> None:
        self._gpu, self.material, self.texture = gpu, material, texture
        self.buffer = gpu.context.buffer(mesh.vertices.tobytes())
        self.triangles = len(mesh)
        self._array = gpu.mesh_array(gpu.program(*material.value), self.buffer)
        found = (self._array.program.get(name, None) for name in ("to_world", "tint", "glow"))
        self._uniforms = [(i, each) for i, each in enumerate(found) if isinstance(each, moderngl.Uniform)]
        self._caster = None
        if casts_shadow and material is Material.SOLID and gpu.quality.shadow_px:
            self._caster = gpu.mesh_array(gpu.program("caster", "MOVING"), self.buffer)

    def draw(self, item: "Item") -> None:
        if self.texture is not None:
            with self._gpu.in_gl:
                self._gpu.fences.end_pass()
            self.texture.use(0)
        values = (item.to_world.T.astype("f4").tobytes(), _TINT.pack(*item.tint), _GLOW.pack(item.glow))
        self._gpu.draw(
            self._array, self.triangles * 3, 1, [(uniform, values[i]) for i, uniform in self._uniforms]
        )

    def cast(self, item: "Item") -> None:
        if self._caster is not None:
            to_world = cast(moderngl.Uniform, self._caster.program["to_world"])
            self._gpu.draw(
                self._caster, self.triangles * 3, 1, [(to_world, item.to_world.T.astype("f4").tobytes())]
            )


class Drawn(Protocol):
    """A `Model`, or a batch of many things that takes its turn among the items as one of that material."""

    material: Material

    def draw(self, item: "Item") -> None: ...

    def cast(self, item: "Item") -> None: ...


@dataclass(slots=True)
class Item:
    model: Drawn
    to_world: Array
    tint: Vec3 = (1.0, 1.0, 1.0)
    """Multiplies the colours whose alpha is 0."""
    glow: float = 1.0
    """Multiplies the parts that shine by themselves: 0 is off, and above 1 is brighter than their colour."""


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
            self._gpu.draw_all(self.calls())

    def cast(self) -> None:
        if self._count:
            self._gpu.draw_all(self.calls(casting=True))
