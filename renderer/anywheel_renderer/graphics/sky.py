"""The sky, with its clouds and stars."""

from bisect import bisect_left

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.geometry.shapes import lathe, lump
from anywheel_renderer.graphics.gpu import Gpu

_LATITUDES = (-90, -25, -12, -4, 0, 4, 9, 15, 22, 31, 42, 55, 70, 90)
_FINE_LATITUDES = (-90, -25, -12, -4, 0, 1.2, 3, 5, 7.5, 10, 13, 16, 20, 24, 29, 35, 43, 55, 70, 90)
_STARS = 700
_MOON, _SUN = 1, 2  # as in stars.glsl


def _dome(latitudes_deg: tuple[float, ...], sides: int) -> Mesh:
    """Its triangles run from the top down."""
    latitude = np.radians(latitudes_deg)
    dome = lathe(np.column_stack([np.cos(latitude).round(9), np.sin(latitude)]), sides, "#ffffff")
    return dome.inside_out().only(np.argsort(_dips(dome), kind="stable"))


def _dips(dome: Mesh) -> Array:
    """The sine of the angle from the horizon down to the top of each triangle."""
    dips: Array = -dome.positions[..., 2].max(axis=1)
    return dips


def _stars() -> Mesh:
    """Each is one triangle round its disc. The last two are the moon and the sun."""
    random = np.random.default_rng(9)
    directions = unit(random.normal(size=(_STARS, 1, 3)))
    directions[..., 2] = np.abs(directions[..., 2])
    colours = rgba("#c4d4ff") + (rgba("#ffeed8") - rgba("#c4d4ff")) * random.random((_STARS, 1, 1))
    colours[..., 3] = 60 + 195 * random.random((_STARS, 1)) ** 3
    colours[-2:, 0] = rgba("#eef2ff"), rgba("#fff0c0")
    params = np.zeros((_STARS, 3, 3))
    params[..., :2], params[-2:, :, 2] = ((-1.74, -1), (1.74, -1), (0, 2)), ((_MOON,), (_SUN,))
    return Mesh.of(directions.repeat(3, axis=1), colours, params)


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
        any_weather = "WEATHER" in gpu.switches
        dome = _dome(_FINE_LATITUDES, 40) if any_weather else _dome(_LATITUDES, 20)
        self._clouds, (self._dome, _) = self._part(clouds, "sky", "CLOUDS"), self._part(dome, "sky")
        self._dips: list[float] = _dips(dome).tolist()
        self._stars = self._part(_stars(), "stars") if any_weather else None

    def draw(self, *, overcast: bool = False, horizon_dip: float = 1.0) -> None:
        """It reaches down to the angle whose sine is `horizon_dip`."""
        if not overcast:
            self._gpu.draw(*self._clouds)
        self._gpu.draw(self._dome, 3 * bisect_left(self._dips, horizon_dip))

    def draw_stars(self) -> None:
        """With the moon and the setting sun. They are see-through."""
        if self._stars:
            self._gpu.draw(*self._stars)

    def _part(self, mesh: Mesh, *shader: str) -> tuple[moderngl.VertexArray, int]:
        buffer = self._gpu.context.buffer(mesh.vertices.tobytes())
        return self._gpu.mesh_array(self._gpu.program(*shader), buffer), len(mesh) * 3
