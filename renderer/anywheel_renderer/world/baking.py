"""Pictures of a world from above: the shade on its ground, and its map."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.world import palette
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.terrain import Terrain

_SHADE_PX = 4096
_CHART_PX = 1536


def _pixels(points: Array, side_m: float, side_px: int) -> Array:
    pixels: Array = (points[..., :2] / side_m + 0.5) * side_px
    return pixels


def _fill(image: Image.Image, triangles: Array, side_m: float, ink: int | str) -> None:
    draw = ImageDraw.Draw(image)
    for corners in _pixels(triangles, side_m, image.width).reshape(-1, 6).tolist():
        draw.polygon(corners, fill=ink)


def _sunward(mesh: Mesh) -> Array:
    triangles: Array = mesh.positions[mesh.normals[:, 0] @ TO_SUN > 0]
    return triangles


def bake_shade(terrain: Terrain, casters: Iterable[Mesh], plants: dict[str, Array], side_m: float) -> Array:
    """Project buildings and trees along the sun's rays onto the ground."""
    image = Image.new("L", (_SHADE_PX, _SHADE_PX), 255)
    slant = TO_SUN / TO_SUN[2]
    for name, rows in plants.items():
        kind = species()[name]
        if len(kind.meshes) > 1:  # the shade of a bush would be smaller than the blur
            shape = _sunward(kind.meshes[1])
            outline = (shape - np.maximum(shape[..., 2:], 0) * slant) * (0.9, 0.9, 0)
            _fill(image, rows[:, None, None, :3] + outline * rows[:, 7, None, None, None], side_m, 25)
    for mesh in casters:
        shape = _sunward(mesh)
        above = np.maximum(shape[..., 2] - terrain.height(shape[..., 0], shape[..., 1]), 0)
        _fill(image, shape - above[..., None] * slant, side_m, 0)
    return np.asarray(image.filter(ImageFilter.BoxBlur(0.7)))


def draw_chart(terrain: Terrain, water_z: float, roofs: Array, roads: list[Road], side_m: float) -> Array:
    """Relief, water, buildings and roads, with the loop picked out."""
    axis = np.linspace(-side_m / 2, side_m / 2, _CHART_PX // 2)
    x, y = np.meshgrid(axis, axis)
    height = terrain.height(x, y)
    north, east = np.gradient(height, axis[1] - axis[0])
    relief = np.clip(1 - 0.8 * (east * TO_SUN[0] + north * TO_SUN[1]), 0.6, 1.5)
    land = np.where(
        (height < water_z)[..., None], rgba("#2f6f96")[:3], rgba("#2c4a44")[:3] * relief[..., None]
    )
    image = Image.fromarray(land.astype(np.uint8)).resize((_CHART_PX * 2,) * 2, Image.Resampling.BILINEAR)
    _fill(image, roofs, side_m, "#56677a")
    draw = ImageDraw.Draw(image)
    for road in reversed(roads):
        ink, width_m = (palette.WHITE, 13) if road is roads[0] else ("#9aa7b6", 8)
        line = _pixels(road.points, side_m, image.width).ravel().tolist()
        draw.line(line, ink, round(width_m / side_m * image.width), joint="curve")
    return np.asarray(image.reduce(2))
