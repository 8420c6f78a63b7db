"""Meshes on the GPU, and the items that a frame draws."""

from dataclasses import dataclass
from enum import Enum

import moderngl

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Gpu, set_uniform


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


OPAQUE = (Material.SOLID, Material.PICTURE)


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
        self._caster = None
        if casts_shadow and material is Material.SOLID and gpu.quality.shadow_px:
            self._caster = gpu.mesh_array(gpu.program("caster", "MOVING"), self.buffer)

    def draw(self, item: "Item") -> None:
        program = self._array.program
        set_uniform(program, "to_world", item.to_world.T.astype("f4").tobytes())
        set_uniform(program, "tint", item.tint)
        set_uniform(program, "glow", item.glow)
        if self.texture is not None:
            self.texture.use(0)
        self._gpu.draw(self._array, self.triangles * 3)

    def cast(self, item: "Item") -> None:
        if self._caster is not None:
            set_uniform(self._caster.program, "to_world", item.to_world.T.astype("f4").tobytes())
            self._gpu.draw(self._caster, self.triangles * 3)


@dataclass(slots=True)
class Item:
    model: Model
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

    def draw(self) -> None:
        if self._count:
            self._gpu.draw(self._array, self._vertices, instances=self._count)

    def cast(self) -> None:
        if self._count:
            self._gpu.draw(self._caster, self._vertices, instances=self._count)
