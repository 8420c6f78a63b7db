"""Pictures of a world from above: the shade on its ground, and its map."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.world import palette
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.terrain import Terrain

_SHADE_PX, _STRIP_PX = 4096, 16
_CHART_PX = 1536
CHART_LAND = "#2c4a44"
_CHART_STREET = "#9aa7b6"
CHART_WATER = "#2f6f96"
CHART_PARK = "#35684a"
CHART_YARD = "#36444f"
CHART_BUILDING = "#56677a"


def _pixels(points: Array, side_m: float, side_px: int) -> Array:
    pixels: Array = (points[..., :2] / side_m + 0.5) * side_px
    return pixels


def _fill(image: Image.Image, triangles: Array, side_m: float, ink: int | str) -> None:
    draw, fill = ImageDraw.Draw(image), ImageColor.getrgb(ink) if isinstance(ink, str) else ink
    for corners in _pixels(triangles, side_m, image.width).reshape(-1, 6).tolist():
        draw.polygon(corners, fill)


def _sunward(mesh: Mesh) -> Array:
    triangles: Array = mesh.positions[mesh.normals[:, 0] @ TO_SUN > 0]
    return triangles


def bake_shade(
    terrain: Terrain,
    casters: Iterable[Mesh],
    plants: dict[str, Array],
    side_m: float,
    floor_z: float = -math.inf,
) -> Array:
    """Project buildings and trees along the sun's rays onto the ground, which is never below `floor_z`."""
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
        shape = shape[shape[..., 2].max(axis=1) > floor_z]  # what is in a tunnel casts no shade
        ground = np.maximum(terrain.height(shape[..., 0], shape[..., 1]), floor_z)
        _fill(image, shape - np.maximum(shape[..., 2] - ground, 0)[..., None] * slant, side_m, 0)
    return _blurred(image)


def _blurred(grey: Image.Image) -> Array:
    """Over three pixels each way, in strips that fit the processor's cache. Pillow's blur is far slower."""
    result = np.empty((grey.height, grey.width), np.uint8)
    for top in range(0, grey.height, _STRIP_PX):
        strip = np.asarray(grey.crop((-1, top - 1, grey.width + 1, top + _STRIP_PX + 1)), np.uint16)
        strip[:, 0], strip[:, -1] = strip[:, 1], strip[:, -2]  # the edges carry on beyond the picture
        if top == 0:
            strip[0] = strip[1]
        if top + _STRIP_PX == grey.height:
            strip[-1] = strip[-2]
        strip = (strip[:-2] + strip[2:]) * 5 + strip[1:-1] * 6
        result[top : top + _STRIP_PX] = ((strip[:, :-2] + strip[:, 2:]) * 5 + strip[:, 1:-1] * 6) >> 8
    return result


def draw_relief(terrain: Terrain, water_z: float, side_m: float, floor_z: float = -math.inf) -> Image.Image:
    """The ground of a chart, at twice its final size."""
    axis = np.linspace(-side_m / 2, side_m / 2, _CHART_PX // 2)
    height = np.vstack([terrain.height(axis, rows[:, None]) for rows in axis.reshape(-1, _STRIP_PX)])
    north, east = np.gradient(np.maximum(height, floor_z), axis[1] - axis[0])
    relief = np.clip(1 - 0.8 * (east * TO_SUN[0] + north * TO_SUN[1]), 0.6, 1.5)
    land = np.stack([(tone * relief).astype(np.uint8) for tone in rgba(CHART_LAND)[:3]], axis=-1)
    land[height < water_z] = rgba(CHART_WATER)[:3]
    smooth = Image.fromarray(land).resize((_CHART_PX,) * 2, Image.Resampling.BILINEAR)
    return smooth.resize((_CHART_PX * 2,) * 2, Image.Resampling.NEAREST)


def _trace(image: Image.Image, road: Road, side_m: float, ink: str, width_m: float) -> None:
    line = _pixels(road.points, side_m, image.width).ravel().tolist()
    ImageDraw.Draw(image).line(line, ink, round(width_m / side_m * image.width), joint="curve")


def draw_chart(
    terrain: Terrain, water_z: float, roofs: Array, roads: list[Road], route: Road, side_m: float
) -> Array:
    """Relief, water, buildings and roads, with the route picked out."""
    image = draw_relief(terrain, water_z, side_m)
    _fill(image, roofs, side_m, CHART_BUILDING)
    for road in roads:
        _trace(image, road, side_m, _CHART_STREET, 8)
    _trace(image, route, side_m, palette.WHITE, 13)
    return np.asarray(image.reduce(2))


def draw_town_chart(
    image: Image.Image, areas: Iterable[tuple[str, Array]], streets: list[Road], side_m: float
) -> Array:
    """Over a relief: triangles in their inks, then streets, the wide ones brighter and on top."""
    for ink, triangles in areas:
        _fill(image, triangles, side_m, ink)
    for street in sorted(streets, key=lambda street: float(street.widths[0])):
        width_m = float(street.widths[0])
        _trace(image, street, side_m, "#c9d1da" if width_m > 6.4 else _CHART_STREET, width_m + 1.5)
    return np.asarray(image.reduce(2))
