"""The sky and its clouds."""

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import lathe, lump
from anywheel_renderer.graphics.gpu import Gpu


def _dome() -> Mesh:
    latitude = np.radians([-90, 0, 4, 9, 15, 22, 31, 42, 55, 70, 90])
    return lathe(np.column_stack([np.cos(latitude).round(9), np.sin(latitude)]), 20, "#ffffff").inside_out()


def _clouds(sides: int, bands: int) -> Mesh:
    """They keep their place about the eye, beyond the furthest hills."""
    random = np.random.default_rng(4)
    clouds = []
    for bearing in np.linspace(0, 2 * np.pi, 15, endpoint=False) + random.uniform(0, 0.3, 15):
        size, rise = random.uniform(90, 170), np.radians(random.uniform(10, 30))
        for along, scale in ((-1.25, 0.6), (0.0, 1.0), (1.1, random.uniform(0.55, 0.85))):
            radius = size * scale
            puff = lump((radius, radius * 1.35, radius * 0.7), "#ffffff", random, sides, bands)
            puff.positions[..., 2] = np.maximum(puff.positions[..., 2], -0.15 * size)
            puff = puff.moved(3900 * np.cos(rise), along * size, 3900 * np.sin(rise))
            clouds.append(puff.turned("z", bearing))
    return Mesh.join(clouds)


class Sky:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        clouds = _clouds(9, 5) if gpu.quality.shadow_px else _clouds(6, 3)
        self._parts = [
            (gpu.mesh_array(program, gpu.context.buffer(mesh.vertices.tobytes())), len(mesh) * 3)
            for mesh, program in ((clouds, gpu.program("sky", "CLOUDS")), (_dome(), gpu.program("sky")))
        ]

    def draw(self) -> None:
        for array, vertices in self._parts:
            self._gpu.draw(array, vertices)
