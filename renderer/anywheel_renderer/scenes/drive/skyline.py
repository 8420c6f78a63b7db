"""How high a world reaches at each spot, for a camera that flies over it."""

import numpy as np
from PIL import Image, ImageDraw

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.world import World

_FINEST_M, _MOST_CELLS = 1.5, 2048
_ABOVE_M, _SPARE_M = 0.9, 3.0
_SLOPE = 1.1  # of the floor about anything tall, so that a camera glides over it
_FEELERS = np.stack(np.meshgrid(*[np.arange(-10, 11)] * 2), axis=-1).reshape(-1, 2)
_NEIGHBOURS = _FEELERS[np.abs(_FEELERS).max(axis=1) <= 1]


class Skyline:
    """A picture from above of the land, roofs, bridges and crowns, with heights for its colours."""

    def __init__(self, world: World) -> None:
        self._terrain, self._half_m = world.ground.terrain, world.side_m / 2
        self._cells = min(round(world.side_m / _FINEST_M), _MOST_CELLS)
        self._cell_m = world.side_m / self._cells
        tops = [world.layers[name] for name in ("facades", "solids", "paving")]
        shapes = [mesh.positions[mesh.normals[:, 0, 2] > 0.02] for mesh in tops]
        corners = np.concatenate(shapes)
        outlines = self._pixels(corners[..., :2]).reshape(-1, 6).tolist()
        heights = corners[..., 2].max(axis=1).tolist()
        for name, rows in world.plants.items():
            shape = species()[name].meshes[0].positions
            radii = np.hypot(shape[..., 0], shape[..., 1]).max() * rows[:, 7:8]
            outlines += self._pixels(np.hstack([rows[:, :2] - radii, rows[:, :2] + radii])).tolist()
            heights += (rows[:, 2] + shape[..., 2].max() * rows[:, 7]).tolist()
        image = Image.new("F", (self._cells, self._cells), -1e4)
        draw = ImageDraw.Draw(image)
        for i in np.argsort(heights).tolist():
            (draw.polygon if i < len(corners) else draw.ellipse)(outlines[i], heights[i])
        self._heights = np.asarray(image)
        line = self._pixels(world.route.points[:, :2]).ravel().tolist()
        draw.line(line, -1e4, round(world.route.widths.min() / self._cell_m) + 1, joint="curve")
        self._beside_route = np.asarray(image)
        """What spans the route, such as an arch, is left out."""
        self._lowest_cell: list[float] = []
        self._lowest = 0.0
        self._feelers = _FEELERS * self._cell_m
        self._drops = _SLOPE * np.maximum(np.linalg.norm(self._feelers, axis=1) - 2 * self._cell_m, 0)

    def hides(self, points: Array) -> Array:
        """Whether each of (..., 3) points is in something that a camera cannot see through or under."""
        hidden: Array = self._height(self._beside_route, points[..., :2]) > points[..., 2]
        return hidden

    def floor(self, spots: Array) -> float:
        """A height from which a camera at any of (n, 2) spots glides over what is near with room to spare."""
        heights = self._height(self._heights, spots[:, None] + self._feelers)
        return float((heights - self._drops).max()) + _SPARE_M

    def lowest(self, x: float, y: float) -> float:
        """The height below which a camera there could touch something."""
        cell = [(metres + self._half_m) // self._cell_m for metres in (x, y)]
        if cell != self._lowest_cell:
            spots = (_NEIGHBOURS + cell + 0.5) * self._cell_m - self._half_m
            self._lowest_cell, self._lowest = cell, float(self._height(self._heights, spots).max()) + _ABOVE_M
        return self._lowest

    def _height(self, picture: Array, spots: Array) -> Array:
        cells = self._pixels(spots).clip(0, self._cells - 1).astype(int)
        land = self._terrain.height(spots[..., 0], spots[..., 1])
        heights: Array = np.maximum(picture[cells[..., 1], cells[..., 0]], land)
        return heights

    def _pixels(self, metres: Array) -> Array:
        pixels: Array = (metres + self._half_m) / self._cell_m
        return pixels
