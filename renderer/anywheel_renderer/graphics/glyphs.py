"""A glyph atlas: each character is drawn into one texture the first time that it is needed."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from anywheel_renderer.geometry.mesh import Colour, Mesh
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.graphics.system_fonts import has_letter, system_font_for

Face = Literal["text", "display"]
_FILES = {"text": "SourceSansPro-Semibold.ttf", "display": "SourceSansPro-BoldIt.ttf"}
_BLANK = ("Cc", "Cf", "Cs", "Zl", "Zp", "Zs")  # Unicode's categories
CAPITAL_HEIGHT = 0.66  # of the font size
SUBPIXELS = 3
"""Glyphs are drawn this much larger and then shrunk, so that letters are spaced evenly at small sizes."""


@lru_cache(maxsize=32)
def _font(face: Face, size_px: int) -> ImageFont.FreeTypeFont:
    data = (files("font_source_sans_pro") / "files" / _FILES[face]).read_bytes()
    return ImageFont.truetype(BytesIO(data), size_px, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _is_ours(character: str) -> bool:
    return character.isascii() or character.isspace() or has_letter(_font("text", 24), character)


def can_draw(character: str) -> bool:
    """False if it would come out as an empty box."""
    return _is_ours(character) or system_font_for(character) is not None


def _draw(
    character: str, font: ImageFont.FreeTypeFont, corner: tuple[float, float], size: tuple[int, int]
) -> Image.Image:
    """`corner` is the picture's top left, from the pen. An emoji's colours become shades of the one ink."""
    coloured = not _is_ours(character)
    image = Image.new("RGB" if coloured else "L", size)
    pen = -corner[0], -corner[1]
    ImageDraw.Draw(image).text(pen, character, "white", font, "ls", embedded_color=coloured)
    return image.convert("L")


@dataclass(frozen=True, slots=True)
class Glyph:
    """A character's place and size, in pixels. `left` and `top` are from the pen on the baseline, y down."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int
    advance: float


class Atlas:
    def __init__(self, gpu: Gpu, side_px: int = 1024, margin_px: int = 1) -> None:
        self._fences = gpu.fences
        self.texture = gpu.context.texture((side_px, side_px), 1, bytes(side_px * side_px))
        self.side, self._margin = side_px, margin_px
        self.generation = 0
        """Goes up when the atlas was full and began again, so that cached layouts can be dropped."""
        self._glyphs: dict[tuple[str, Face, int, int], Glyph] = {}
        self._x = self._y = self._row = 0

    def glyph(self, character: str, face: Face, size_px: int, shift: int = 0) -> Glyph:
        """`shift` moves it right by that many `SUBPIXELS`."""
        key = (character, face, size_px, shift)
        if key not in self._glyphs:
            if unicodedata.category(character) in _BLANK:
                character = " "
            borrowed = None if _is_ours(character) else system_font_for(character)
            font = borrowed or _font(face, size_px * SUBPIXELS)
            self._glyphs[key] = self._add(character, font, font.size / size_px, shift)
        return self._glyphs[key]

    def _add(self, character: str, font: ImageFont.FreeTypeFont, scale: float, shift: int) -> Glyph:
        """The font is `scale` times as large as the glyph is to be."""
        left, top, right, bottom = (int(edge // scale) for edge in font.getbbox(character, anchor="ls"))
        left, top = left - self._margin, top - self._margin
        width, height = right - left + self._margin + 1, bottom - top + self._margin
        if self._x + width > self.side:
            self._x, self._y, self._row = 0, self._y + self._row, 0
        if self._y + height > self.side:
            self._x = self._y = self._row = 0
            self._glyphs.clear()
            self.generation += 1
        x = left * scale - shift * scale / SUBPIXELS
        image = _draw(character, font, (x, top * scale), (round(width * scale), round(height * scale)))
        image = image.resize((width, height), Image.Resampling.BOX)
        self._fences.end_pass()
        self.texture.write(image.tobytes(), (self._x, self._y, width, height))
        glyph = Glyph(self._x, self._y, width, height, left, top, font.getlength(character) / scale)
        self._x += width
        self._row = max(self._row, height)
        return glyph


class Lettering:
    """Text as a mesh, for signs and dials."""

    _SIZE_PX = 64

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._atlas = gpu, Atlas(gpu, margin_px=6)
        self._fresh = True

    def mesh(self, text: str, height_m: float, colour: Colour, face: Face = "text") -> Mesh:
        """Centred on the origin of the xy plane and read from +z. `height_m` is that of a capital."""
        corners, places, pen = [], [], 0.0
        for character in text:
            glyph = self._atlas.glyph(character, face, self._SIZE_PX)
            outline = np.array([[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0]]) * (glyph.width, glyph.height, 0)
            corners.append(np.add(outline, (pen + glyph.left, glyph.top, 0)) * (1, -1, 1))
            places.append(np.add(outline, (glyph.x, glyph.y, 0)) / self._atlas.side)
            pen += glyph.advance
        self._fresh = True
        capital = self._SIZE_PX * CAPITAL_HEIGHT
        return Mesh.quads(
            (np.array(corners) - (pen / 2, capital / 2, 0)) * height_m / capital, colour, places
        )

    def use(self) -> None:
        if self._fresh:
            add_mipmaps(self._gpu, self._atlas.texture, 3)
            self._fresh = False
        self._atlas.texture.use(0)
