"""A picture that is drawn on in a world's metres, with labels that keep out of each other's way."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from anywheel_renderer.geometry.arrays import Array

PAPER, INK = "#f7f5ef", "#23272e"
_FINE = 2  # it is drawn this much larger and then shrunk, which smooths the edges
_CELL_PX = 4


@cache
def font(size_px: int) -> ImageFont.FreeTypeFont:
    data = (files("font_source_sans_pro") / "files/SourceSansPro-Semibold.ttf").read_bytes()
    return ImageFont.truetype(BytesIO(data), size_px, layout_engine=ImageFont.Layout.BASIC)


class Canvas:
    def __init__(self, low: Array, high: Array, px_per_m: float, lettering: float = 1.0) -> None:
        """Labels are enlarged by `lettering`."""
        self.lettering = lettering
        self.low, self.high, self.px_per_m = low, high, px_per_m
        width, height = np.ceil((high - low) * px_per_m).astype(int).tolist()
        self._image = Image.new("RGB", (width * _FINE, height * _FINE), PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._taken = np.zeros((height // _CELL_PX, width // _CELL_PX), bool)

    def _pixels(self, points: Array | Sequence[float]) -> Array:
        corner = self.low[0], self.high[1]
        pixels: Array = (np.asarray(points)[..., :2] - corner) * (1, -1) * self.px_per_m * _FINE
        return pixels

    def shows(self, point: Sequence[float]) -> bool:
        return bool((self.low < point[:2]).all() and (self.high > point[:2]).all())

    def fill(self, polygons: Array, ink: str) -> None:
        """`polygons` is (n, corners, 2 or 3)."""
        for corners in self._pixels(polygons).reshape(-1, 2 * polygons.shape[1]).tolist():
            self._draw.polygon(corners, ink)

    def shade(self, mask: Array, side_m: float, ink: str) -> None:
        """Where a square picture about the origin is true. Its first row is in the south."""
        (west, south), (east, north) = (np.array([self.low, self.high]) / side_m + 0.5) * len(mask)
        small = Image.fromarray(mask.astype(np.uint8) * 255)
        size = self._image.size
        large = small.transform(
            size, Image.Transform.EXTENT, (west, north, east, south), Image.Resampling.BILINEAR
        )
        self._image.paste(ink, mask=large)

    def line(self, points: Array, ink: str, width_px: float) -> None:
        self._draw.line(self._pixels(points).ravel().tolist(), ink, round(width_px * _FINE), "curve")

    def disc(self, centre: Sequence[float], radius_px: float, ink: str, rim: str | None = None) -> None:
        self._draw.circle(self._pixels(centre).tolist(), radius_px * _FINE, ink, rim, _FINE)

    def arrow(self, at: Sequence[float], yaw: float, size_px: float, ink: str) -> None:
        outline = np.array([1, -0.8 + 0.7j, -0.35, -0.8 - 0.7j]) * np.exp(1j * yaw) * size_px / self.px_per_m
        self.fill(np.column_stack([outline.real + at[0], outline.imag + at[1]])[None], ink)

    def text(self, at: Sequence[float], text: str, size_px: int, ink: str, anchor: str = "mm") -> None:
        self._draw.text(tuple(self._pixels(at)), text, ink, font(size_px * _FINE), anchor)

    def label(
        self, spots: Sequence[Sequence[float]], text: str, size_px: int, ink: str, back: str | None
    ) -> bool:
        """At the first spot that has room, if any has. With no `back`, the letters get a pale edge."""
        size_px = round(size_px * self.lettering)
        face = font(size_px * _FINE)
        half_x, half_y = face.getlength(text) / 2 + 3 * _FINE, size_px * _FINE * 0.56
        for x, y in self._pixels(np.array(spots)).tolist():
            box = x - half_x, y - half_y, x + half_x, y + half_y
            west, north, east, south = (math.floor(edge / _FINE / _CELL_PX) for edge in box)
            cells = self._taken[north : south + 1, west : east + 1]
            if (
                min(west, north) >= 0
                and cells.shape == (south + 1 - north, east + 1 - west)
                and not cells.any()
            ):
                cells[:] = True
                if back:
                    self._draw.rounded_rectangle(box, 3 * _FINE, back, ink, 1)
                edge_px = 0 if back else 2 * _FINE
                self._draw.text((x, y), text, ink, face, "mm", stroke_width=edge_px, stroke_fill=PAPER)
                return True
        return False

    def picture(self) -> Image.Image:
        return self._image.reduce(_FINE)
