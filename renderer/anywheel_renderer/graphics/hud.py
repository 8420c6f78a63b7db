"""Flat text and shapes over the picture, in one draw call."""

import math
import struct
from collections.abc import Callable
from functools import partial, wraps
from itertools import pairwise
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, cast

import moderngl

from anywheel_renderer.graphics.glyphs import CAPITAL_HEIGHT, SUBPIXELS, Atlas, Face, Glyph
from anywheel_renderer.graphics.gpu import Draw, Gpu, refill, uniform_writer
from anywheel_renderer.phrases import say

Ink = tuple[int, int, int, int]
WHITE: Ink = (255, 255, 255, 255)
MUTED: Ink = (205, 214, 228, 255)
FAINT: Ink = (255, 255, 255, 56)
PANEL: Ink = (16, 22, 36, 185)
ACCENT: Ink = (255, 190, 60, 255)
GOOD: Ink = (92, 220, 130, 255)
BAD: Ink = (255, 96, 84, 255)

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
_SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_QUAD, _PAIR = struct.Struct("8f4B3f"), struct.Struct("2f")
_BOX, _GLYPH, _ARC = 0, 1, 2
_KEPT_LINES = 2048

Layer = list[Draw]
_Letter = tuple[float, float, bytes, float]
"""Where a glyph's middle is from the pen, the rest of its quad, and how far it moves the pen."""
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def kept(
    draw: Callable[Concatenate["Hud", _Arguments], _Result],
) -> Callable[Concatenate["Hud", _Arguments], _Result]:
    """For a function that draws text and shapes, but no picture, from nothing but its hashable arguments.

    It runs once for each set of arguments. After that, what it drew is repeated.
    """

    @wraps(draw)
    def repeat(hud: "Hud", /, *args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        key = draw, args, tuple(named.items()) if named else (), hud._pixels, hud._scale
        if (found := hud._kept.get(key)) is None:
            first = len(hud._quads)
            result = draw(hud, *args, **named)
            hud._kept[key] = b"".join(hud._quads[first:]), result
        else:
            hud._quads.append(found[0])
            result = cast(_Result, found[1])
        return result

    return repeat


def _letter(g: Glyph, ink: Ink) -> _Letter:
    corners = g.x, g.y, g.x + g.width, g.y + g.height
    quad = _QUAD.pack(0, 0, g.width / 2, g.height / 2, *corners, *ink, _GLYPH, 0, 0)
    return g.left + g.width / 2, g.top + g.height / 2, quad[_PAIR.size :], g.advance


class Hud:
    """Collects the text and shapes of a layer.

    Coordinates are points from the top left. The picture is `width` by `height` of them.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._atlas = Atlas(gpu, 2048)
        self._laid_out_for = 0, ""
        self._buffer = gpu.context.buffer(reserve=64, dynamic=True)
        content = [(self._buffer, "4f 4f 4f1 3f/i", "box", "detail", "colour", "shape")]
        self._shapes = gpu.context.vertex_array(gpu.program("hud"), content)
        self._pictures = gpu.context.vertex_array(gpu.program("hud", "PICTURE"), content)
        self._send = partial(refill, self._buffer)
        self._set_screen = {it: uniform_writer(it.program, "screen") for it in (self._shapes, self._pictures)}
        self._layer: Layer = []
        self._quads: list[bytes] = []
        self._kept: dict[tuple[object, ...], tuple[bytes, Any]] = {}
        self._laid_out: dict[tuple[object, ...], bytes] = {}
        self._letters: dict[tuple[Face, int, Ink], dict[tuple[str, int], _Letter]] = {}
        self._widths: dict[tuple[object, ...], float] = {}
        self._pixels = (0, 0)
        self.width = self.height = self._scale = 1.0

    def begin(self, pixels: tuple[int, int], points: tuple[float, float] = (960, 720)) -> None:
        """Start a layer on a viewport of this many pixels, which is to hold at least this many points."""
        self._pixels = pixels
        self._scale = min(pixels[0] / points[0], pixels[1] / points[1], 6.0)
        self.width, self.height = pixels[0] / self._scale, pixels[1] / self._scale
        wanted_for = self._atlas.generation, say.language
        if self._laid_out_for != wanted_for or len(self._laid_out) + len(self._kept) > _KEPT_LINES:
            self._laid_out_for = wanted_for
            self._laid_out.clear()
            self._kept.clear()
            self._letters.clear()
            self._widths.clear()

    @property
    def glyphs_version(self) -> int:
        """A layer can be shown again for as long as this stays the same."""
        return self._atlas.generation

    def _size_px(self, size: float) -> int:
        return max(round(size * self._scale), 4)

    def measure(self, text: str, size: float, face: Face = "text") -> float:
        key = (text, size_px := self._size_px(size), face)
        if key not in self._widths:
            self._widths[key] = sum(self._atlas.glyph(letter, face, size_px).advance for letter in text)
        return self._widths[key] / self._scale

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        ink: Ink = WHITE,
        align: Align = "left",
        face: Face = "text",
    ) -> None:
        """One line, with the middle of its capitals at y."""
        key = (x, y, text, size, ink, align, face, self._scale)
        if key not in self._laid_out:
            size_px = self._size_px(size)
            pen = (x if align == "left" else x - self.measure(text, size, face) * _SHIFT[align]) * self._scale
            baseline = round(y * self._scale + size_px * CAPITAL_HEIGHT / 2)
            letters, quads = self._letters.setdefault((face, size_px, ink), {}), b""
            for letter in text:
                whole, shift = divmod(round(pen * SUBPIXELS), SUBPIXELS)
                if (letter, shift) not in letters:
                    letters[letter, shift] = _letter(self._atlas.glyph(letter, face, size_px, shift), ink)
                right, down, rest, advance = letters[letter, shift]
                quads += _PAIR.pack(whole + right, baseline + down) + rest
                pen += advance
            self._laid_out[key] = quads
        self._quads.append(self._laid_out[key])

    def panel(
        self, x: float, y: float, width: float, height: float, ink: Ink = PANEL, radius: float = 10
    ) -> None:
        k = self._scale
        box = ((x + width / 2) * k, (y + height / 2) * k, width / 2 * k, height / 2 * k)
        self._quads.append(
            _QUAD.pack(*box, 0, 0, 0, 0, *ink, _BOX, min(radius, width / 2, height / 2) * k, 0)
        )

    def dot(self, x: float, y: float, radius: float, ink: Ink) -> None:
        x, y, radius = x * self._scale, y * self._scale, radius * self._scale
        self._quads.append(_QUAD.pack(x, y, radius, radius, 0, 0, 0, 0, *ink, _BOX, radius, 0))

    def line(self, start: Point, end: Point, thickness: float, ink: Ink) -> None:
        self._quads.append(self._line(start, end, thickness, ink))

    def _line(self, start: Point, end: Point, thickness: float, ink: Ink) -> bytes:
        k, dx, dy = self._scale / 2, end[0] - start[0], end[1] - start[1]
        box = (
            (start[0] + end[0]) * k,
            (start[1] + end[1]) * k,
            (math.hypot(dx, dy) + thickness) * k,
            thickness * k,
        )
        return _QUAD.pack(*box, 0, 0, 0, 0, *ink, _BOX, thickness * k, math.atan2(dy, dx))

    def path(self, x: float, y: float, points: tuple[Point, ...], thickness: float, ink: Ink) -> None:
        """Lines through points that are measured from x, y. Like text, it is laid out only once."""
        key = (x, y, points, thickness, ink, self._scale)
        if key not in self._laid_out:
            lines = pairwise((x + right, y + down) for right, down in points)
            self._laid_out[key] = b"".join(self._line(start, end, thickness, ink) for start, end in lines)
        self._quads.append(self._laid_out[key])

    def arc(
        self, x: float, y: float, radius: float, thickness: float, degrees: tuple[float, float], ink: Ink
    ) -> None:
        """Part of a ring, between two angles that run clockwise from straight up."""
        k, half = self._scale, math.radians(degrees[1] - degrees[0]) / 2
        detail = (thickness / 2 * k, math.sin(half), math.cos(half), 0)
        turn = math.radians(degrees[0]) + half
        self._quads.append(_QUAD.pack(x * k, y * k, radius * k, radius * k, *detail, *ink, _ARC, 0, turn))

    def porthole(
        self,
        x: float,
        y: float,
        radius: float,
        picture: moderngl.Texture,
        centre: tuple[float, float],
        span: float,
        turn: float,
    ) -> None:
        """A round view of `span` texture units about `centre`, with the direction `turn` to the right."""
        self._end_shapes()
        k = self._scale
        step = span / (2 * radius * k)
        detail = (*centre, step * math.cos(turn), step * math.sin(turn))
        quad = _QUAD.pack(x * k, y * k, radius * k, radius * k, *detail, 255, 255, 255, 235, 1, radius * k, 0)
        self._draw(self._pictures, picture, quad)

    def picture(
        self,
        box: tuple[float, float, float, float],
        picture: moderngl.Texture,
        centre: tuple[float, float] = (0.5, 0.5),
        span: tuple[float, float] = (1.0, 1.0),
        radius: float = 0.0,
    ) -> None:
        """Fill an x, y, width and height with a part of a picture, given in texture units."""
        self._end_shapes()
        x, y, width, height = (value * self._scale for value in box)
        detail = (*centre, span[0] / width, 0)
        stretch = span[1] / height / detail[2]
        quad = _QUAD.pack(
            x + width / 2,
            y + height / 2,
            width / 2,
            height / 2,
            *detail,
            *WHITE,
            stretch,
            radius * self._scale,
            0,
        )
        self._draw(self._pictures, picture, quad)

    def flush(self) -> None:
        """Draw what has been asked for into the framebuffer and viewport in use."""
        self.show(self.take())

    def take(self) -> Layer:
        """What has been asked for, to be shown later in the frame."""
        self._end_shapes()
        layer, self._layer = self._layer, []
        return layer

    def show(self, layer: Layer) -> None:
        if layer:
            self._gpu.context.enable_only(moderngl.BLEND)
            self._gpu.draw_each(layer)

    def _end_shapes(self) -> None:
        if quads := b"".join(self._quads):
            self._draw(self._shapes, self._atlas.texture, quads)
        self._quads.clear()

    def _draw(self, array: moderngl.VertexArray, texture: moderngl.Texture, quads: bytes) -> None:
        settings = (
            (texture.use, 0),
            (self._set_screen[array], _PAIR.pack(*self._pixels)),
            (self._send, quads),
        )
        self._layer.append((settings, array, 6, len(quads) // _QUAD.size))
