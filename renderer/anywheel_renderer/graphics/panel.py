"""A flat screen in the 3D scene that shows a HUD layer."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.graphics.target import Target


class Panel:
    def __init__(self, gpu: Gpu, frame: Array, size_m: tuple[float, float], width_px: int) -> None:
        """`frame` places its middle (x right, y up, z out) in whatever carries it."""
        self._target = Target(gpu, (width_px, round(width_px * size_m[1] / size_m[0])), most_samples=0)
        places = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
        corners = [((u - 0.5) * size_m[0], (v - 0.5) * size_m[1], 0.001) for u, v, _ in places]
        mesh = Mesh.quads(corners, "#ffffff", places).transformed(frame)
        self._model = Model(gpu, mesh, Material.PICTURE, texture=self._target.texture)
        self._gpu = gpu

    @contextmanager
    def repaint(self, hud: Hud, points: tuple[float, float]) -> Iterator[None]:
        """Draw on the HUD inside this block. It leaves the panel's own framebuffer in use."""
        self._target.begin()
        hud.begin(self._target.size, points)
        yield
        hud.flush()
        with self._gpu.in_gl:
            self._gpu.fences.build_mipmaps(self._target.texture, 2)
        if not self._gpu.quality.shadow_px:  # blending two levels doubles a pixel's cost on software GL
            self._target.texture.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)

    def item(self, to_world: Array) -> Item:
        return Item(self._model, to_world)
