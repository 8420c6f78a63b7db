"""A world's lamps and tunnels, found in its meshes and drawn from above for the shaders to look up."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world.paving.design import HEADROOM_M
from anywheel_renderer.world.paving.paint import Lighting
from anywheel_renderer.world.world import LAYERS, World

LAMP_HEIGHT_M = 7.2
"""Of a street lamp's light."""
_POOL_M, _TUNNEL_POOL_M = 20.0, 9.0
_TWILIGHT_M = (4.0, 20.0)  # from the corners of a tunnel's mouth, daylight fades between these distances
_TUNNEL_TEXEL_M, _TUNNEL_TEXELS = 1.5, 1536
_BELOW_GROUND_M = 0.3
_NO_ROOF_Z = -1000.0


def in_tunnel(paving: Mesh) -> Array:
    """Which triangles of a layer that the paving shader draws."""
    alpha = paving.vertices["colour"][:, 0, 3]
    inside: Array = (alpha >= Lighting.LAMPS) & (alpha < 255)
    return inside


def find_lamps(world: World) -> Array:
    """(n, 3). A lamp is any face of the scenery that shines by itself and looks down."""
    middles = [np.zeros((0, 3))]
    for name, layer in LAYERS.items():
        if layer.shader == "matte":
            first = world.layers[name].vertices[:, 0]
            corners = world.layers[name].positions[
                (first["params"][:, 1] == 1) & (first["normal"][:, 2] < -0.5)
            ]
            # The halves of a rectangle share their longest side, and so its middle.
            following = np.roll(corners, 1, axis=1)
            longest = np.linalg.norm(corners - following, axis=2).argmax(axis=1)
            middles.append((corners + following)[np.arange(len(corners)), longest] / 2)
    return np.unique(np.concatenate(middles).round(1), axis=0)


def lamp_pools(lamps: Array, side_m: float, side_px: int) -> Array:
    """Bytes laid out like `World.shade`: the square root of the lamps' light on the ground."""

    def pool(metres: Array) -> Array:
        falling: Array = (1 + (metres / LAMP_HEIGHT_M) ** 2) ** -0.9 * (1 - (metres / _POOL_M) ** 2)
        return 255 * falling

    pools = np.zeros((side_px, side_px), np.uint8)
    texel_m = side_m / side_px
    _stamp(pools, (lamps[:, :2] + side_m / 2) / texel_m, texel_m, _POOL_M, pool, _sum_of_squares)
    return pools


class Tunnels:
    """For each texel: how far it is out of the daylight, the height of its roof, and its lamps' light."""

    def __init__(self, world: World) -> None:
        paving = world.layers["paving"]
        inside = in_tunnel(paving)
        self.map = np.zeros((0, 0, 3), "f4")
        self.corner, self.texel_m = np.zeros(2), _TUNNEL_TEXEL_M
        if inside.any():
            self._draw(paving.positions[inside], paving.positions[~inside], find_lamps(world))

    def __bool__(self) -> bool:
        return bool(self.map.size)

    def cover(self, points: Array) -> Array:
        """How far each of (n, 3) points is out of the daylight, from 0 to 1."""
        return np.where(self.roofed(points), self._texels(points)[:, 0], 0) if self else np.zeros(len(points))

    def roofed(self, points: Array) -> Array:
        return points[:, 2] < self._texels(points)[:, 1] if self else np.zeros(len(points), bool)

    def _texels(self, points: Array) -> Array:
        last = np.subtract(self.map.shape[1::-1], 1)
        x, y = np.clip(self._pixels(points), 0, last).astype(int).T
        texels: Array = self.map[y, x]
        return texels

    def _pixels(self, points: Array) -> Array:
        pixels: Array = (points[..., :2] - self.corner) / self.texel_m
        return pixels

    def _draw(self, floor: Array, open_paving: Array, lamps: Array) -> None:
        corners = floor.reshape(-1, 3)
        size = np.ptp(corners[:, :2], axis=0)
        self.texel_m = max(_TUNNEL_TEXEL_M, float(size.max()) / _TUNNEL_TEXELS)
        self.corner = corners[:, :2].min(axis=0) - 6 * self.texel_m
        width, height = (size / self.texel_m + 12).astype(int).tolist()
        roofs = self._roofs(floor, (width, height))
        self.map = np.stack([np.zeros_like(roofs), roofs, np.zeros_like(roofs)], axis=-1)
        daylight, pools = self.map[..., 0], self.map[..., 2]

        def twilight(metres: Array) -> Array:
            return np.interp(metres, _TWILIGHT_M, (1, 0)) ** 3

        def pool(metres: Array) -> Array:
            return (1 - metres / _TUNNEL_POOL_M) ** 2

        mouths = corners[np.isin(_spots(corners), _spots(open_paving.reshape(-1, 3)))]
        _stamp(
            daylight,
            self._pixels(np.unique(mouths, axis=0)),
            self.texel_m,
            _TWILIGHT_M[1],
            twilight,
            np.maximum,
        )
        _stamp(
            pools,
            self._pixels(lamps[self.roofed(lamps - (0, 0, 1))]),
            self.texel_m,
            _TUNNEL_POOL_M,
            pool,
            np.maximum,
        )
        self.map[..., 0] = 1 - daylight

    def _roofs(self, floor: Array, size: tuple[int, int]) -> Array:
        """They reach two texels past the walls, so that the walls are under them too."""
        z = floor[..., 2].mean(axis=1)
        heights = np.where(z < -1, np.minimum(z + HEADROOM_M + 0.5, -_BELOW_GROUND_M), z + HEADROOM_M)
        image = Image.new("F", size, _NO_ROOF_Z)
        draw, order = ImageDraw.Draw(image), np.argsort(heights)
        for corners, roof in zip(
            self._pixels(floor[order]).reshape(-1, 6).tolist(), heights[order], strict=True
        ):
            draw.polygon(corners, float(roof))
        roofs = np.array(image)
        for axis in (0, 1, 0, 1):
            roofs = np.maximum(roofs, np.maximum(np.roll(roofs, 1, axis), np.roll(roofs, -1, axis)))
        return roofs


def _spots(points: Array) -> Array:
    """One number for all the points in a cube of half a metre."""
    keys: Array = np.round(points * 2).astype(np.int64) @ (2**40, 2**20, 1)
    return keys


def _sum_of_squares(a: Array, b: Array) -> Array:
    total: Array = np.minimum(np.hypot(a, b), 255)
    return total


def _stamp(
    picture: Array,
    centres_px: Array,
    texel_m: float,
    radius_m: float,
    profile: Callable[[Array], Array],
    combine: Callable[[Array, Array], Array],
) -> None:
    """Lay a round patch at each centre. `profile` gives its value by distance, and is 0 at the radius."""
    reach = int(radius_m / texel_m) + 1
    height, width = picture.shape
    for x, y in centres_px.tolist():
        columns = np.arange(max(int(x) - reach, 0), min(int(x) + reach + 1, width))
        rows = np.arange(max(int(y) - reach, 0), min(int(y) + reach + 1, height))
        if len(columns) and len(rows):
            metres = np.hypot(columns + 0.5 - x, rows[:, None] + 0.5 - y) * texel_m
            patch = picture[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            patch[:] = combine(patch, profile(np.minimum(metres, radius_m)))
