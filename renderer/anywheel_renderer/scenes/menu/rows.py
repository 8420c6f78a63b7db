"""Lays the rows of tiles out from the bottom of the screen up, draws them, and knows what lies where."""

from collections.abc import Sequence
from dataclasses import dataclass

from anywheel_renderer.graphics.glyphs import Face
from anywheel_renderer.graphics.hud import ACCENT, GOOD, MUTED, PANEL, WHITE, Hud, Ink
from anywheel_renderer.scenes.menu.navigation import Row
from anywheel_renderer.scenes.menu.pictures import Pictures
from anywheel_renderer.scenes.menu.tiles import START, Tile
from anywheel_renderer.shell.widgets import draw_bar, shortened

MARGIN = 24
FOOT = 52
"""The height of the hints and buttons below the strip."""
DARK: Ink = (*PANEL[:3], 255)
SHEET: Ink = (*PANEL[:3], 232)

_TILE: Ink = (38, 50, 76, 255)
_HOVERED: Ink = (62, 79, 116, 255)
_GAP = 8
_STRIP = 76
_START_WIDTH = 184
_WIDEST = 1400
_CARD_WIDTHS = (124, 208)
_ARROW = 34


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def fill(self, hud: Hud, ink: Ink, radius: float = 10) -> None:
        hud.panel(self.x, self.y, self.width, self.height, ink, radius)

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2


class Rows:
    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self.pointer = (-1.0, -1.0)
        """In points."""
        self.boxes: dict[tuple[str, ...], Box] = {}
        """Where each tile was last drawn, by its path."""
        self._arrows: list[tuple[Box, tuple[str, ...], int]] = []
        self._first: dict[tuple[str, ...], int] = {}  # of each row that is too long to be seen whole
        self._focus: tuple[str, ...] = ()
        self._focus_moved = False

    def tile_at(self, x: float, y: float) -> tuple[str, ...] | None:
        return next((path for path, box in self.boxes.items() if box.holds(x, y)), None)

    def click_arrow(self, x: float, y: float) -> bool:
        """Scroll a row, if the point is on one of its arrows."""
        hits = [(parent, tiles) for box, parent, tiles in self._arrows if box.holds(x, y)]
        for parent, tiles in hits:
            self._first[parent] += tiles
        return bool(hits)

    def scroll(self, tiles: int) -> None:
        for parent in {parent for _, parent, _ in self._arrows}:
            self._first[parent] += tiles

    def draw(self, hud: Hud, rows: Sequence[Row], focus: Sequence[str], start_share: float) -> float:
        """Returns the top of the highest row."""
        self._focus_moved, self._focus = self._focus != tuple(focus), tuple(focus)
        self.boxes, self._arrows = {}, []
        top = self._draw_strip(hud, rows[0].tiles, start_share)
        for depth, row in enumerate(rows[1:], 1):
            top = self._draw_row(hud, row, self._focus[:depth], top - _GAP)
        return top

    def _draw_strip(self, hud: Hud, tiles: Sequence[Tile], start_share: float) -> float:
        y = hud.height - FOOT - _STRIP
        hud.panel(-2, y - 16, hud.width + 4, hud.height, SHEET, 0)
        x = left_edge(hud)
        right, groups = hud.width - x, [tile for tile in tiles[1:] if not tile.is_button]
        self._draw_start(hud, tiles[0], Box(x, y, _START_WIDTH, _STRIP), start_share)
        x += _START_WIDTH + 2 * _GAP
        needed = [max(hud.measure(it.label, 21), hud.measure(it.caption, 15), 60) + 26 for it in groups]
        needed = [min(width, 190) for width in needed]
        stretch = min((right - x - _GAP * (len(groups) - 1)) / sum(needed), 2.0)
        for tile, width in zip(groups, needed, strict=True):
            self._draw_tile(hud, tile, (tile.key,), Box(x, y, width * stretch, _STRIP))
            x += width * stretch + _GAP
        for tile in reversed([tile for tile in tiles if tile.is_button]):
            width = hud.measure(tile.label, 17) + 36
            self._draw_tile(hud, tile, (tile.key,), Box(right - width, hud.height - FOOT + 10, width, 32))
            right -= width + _GAP
        return y - 16

    def _draw_start(self, hud: Hud, tile: Tile, box: Box, share: float) -> None:
        self.boxes[(START,)] = box
        lit = self._focus == (START,) or box.holds(*self.pointer)
        box.grown(3).fill(hud, WHITE if lit else GOOD, 15)
        box.fill(hud, GOOD if lit else DARK, 12)
        ink, (x, y) = DARK if lit else GOOD, box.middle
        _draw_fitted(hud, x - 14, y, tile.label, 38, box.width - 60, ink, "display")
        _draw_chevron(hud, box.x + box.width - 26, y, 11, ink)
        if share > 0.25:
            draw_bar(hud, box.x + 12, box.y + box.height - 12, box.width - 24, share, ink)

    def _draw_row(self, hud: Hud, row: Row, parent: tuple[str, ...], bottom: float) -> float:
        tiles, room = row.tiles, hud.width - 2 * left_edge(hud) - _GAP
        if tiles[0].picture:
            width = min(max(room / len(tiles) - _GAP, _CARD_WIDTHS[0]), _CARD_WIDTHS[1])
            height = (width - 8) * 9 / 16 + 38
        else:
            widest = max(max(hud.measure(it.label, 21), hud.measure(it.caption, 15)) for it in tiles)
            width = max(min(widest + 44, 300, room / len(tiles) - _GAP), 76, min(widest, 180))
            height = 64 if tiles[0].caption else 50
        scrolls = len(tiles) * (width + _GAP) > room + 1
        shown = int((room - 2 * _ARROW) // (width + _GAP)) if scrolls else len(tiles)
        first = self._first_shown(row, parent, shown)
        whole = shown * (width + _GAP) + _GAP + 2 * _ARROW * scrolls
        below = self.boxes.get(parent, Box(0, 0, hud.width, 0)).middle[0]
        x = min(max(below - whole / 2, left_edge(hud)), hud.width - left_edge(hud) - whole)
        sheet = Box(x, bottom - height - 2 * _GAP, whole, height + 2 * _GAP)
        sheet.fill(hud, SHEET, 16)
        hud.line((below, bottom + 1), (below, bottom + _GAP * (2.4 if len(parent) == 1 else 1.4)), 4, ACCENT)
        x += _GAP + _ARROW * scrolls
        for tile in tiles[first : first + shown]:
            self._draw_tile(hud, tile, (*parent, tile.key), Box(x, sheet.y + _GAP, width, height))
            x += width + _GAP
        for way, x, more in ((-1, sheet.x, first), (1, sheet.x + whole - _ARROW, len(tiles) - shown - first)):
            if more:
                arrow = Box(x, sheet.y, _ARROW, sheet.height)
                self._arrows.append((arrow, parent, way * (shown - 1)))
                _draw_chevron(hud, *arrow.middle, 10 * way, ACCENT if arrow.holds(*self.pointer) else WHITE)
        return sheet.y

    def _first_shown(self, row: Row, parent: tuple[str, ...], shown: int) -> int:
        first = self._first.get(parent, 0)
        if self._focus_moved:
            at = row.at if row.at is not None else next((i for i, it in enumerate(row.tiles) if it.ticked), 0)
            first = min(max(first, at - shown + 1), at)
        self._first[parent] = min(max(first, 0), len(row.tiles) - shown)
        return self._first[parent]

    def _draw_tile(self, hud: Hud, tile: Tile, path: tuple[str, ...], box: Box) -> None:
        self.boxes[path] = box
        focused = path == self._focus
        if path == self._focus[: len(path)]:
            box.grown(2).fill(hud, ACCENT, 12)
        box.fill(hud, ACCENT if focused else _HOVERED if box.holds(*self.pointer) else _TILE)
        ink, (x, y), room = DARK if focused else WHITE, box.middle, box.width - 14
        if tile.picture:
            self._draw_picture(hud, tile, Box(box.x + 4, box.y + 4, box.width - 8, box.height - 38))
            _draw_fitted(hud, x, box.y + box.height - 17, tile.label, 18, room, ink)
        elif tile.caption:
            _draw_fitted(hud, x, y - 14, tile.caption, 15, room, DARK if focused else MUTED)
            _draw_fitted(hud, x, y + 11, tile.label, 21, room, ink)
        else:
            _draw_fitted(hud, x, y, tile.label, 17 if tile.is_button else 21, room, ink)
        if tile.ticked:
            x, y = box.x + box.width - 8, box.y + 7
            hud.dot(x, y, 12, DARK)
            hud.dot(x, y, 10, GOOD)
            hud.line((x - 4.5, y), (x - 1.5, y + 3.5), 2.5, DARK)
            hud.line((x - 1.5, y + 3.5), (x + 4.5, y - 3.5), 2.5, DARK)

    def _draw_picture(self, hud: Hud, tile: Tile, box: Box) -> None:
        if texture := tile.picture and self._pictures.get(*tile.picture):
            hud.picture((box.x, box.y, box.width, box.height), texture, radius=7)
            return
        box.fill(hud, DARK, 7)
        x, y = box.middle
        if tile.key == "map":
            hud.line((x - 16, y), (x + 16, y), 6, ACCENT)
            hud.line((x, y - 16), (x, y + 16), 6, ACCENT)
        else:
            hud.text(x, y, tile.label[:1].upper(), 44, MUTED, "centre", "display")


def left_edge(hud: Hud) -> float:
    """On a very wide screen, the menu keeps to the middle."""
    return max(MARGIN, (hud.width - _WIDEST) / 2)


def _draw_fitted(
    hud: Hud, x: float, y: float, text: str, size: float, width: float, ink: Ink, face: Face = "text"
) -> None:
    """Centred. A long text shrinks by up to a quarter, and is then cut."""
    size = max(min(size, int(size * width / max(hud.measure(text, size, face), 1)) - 0.5), size * 0.75)
    hud.text(x, y, shortened(hud, text, size, width + 6), size, ink, "centre", face)


def _draw_chevron(hud: Hud, x: float, y: float, size: float, ink: Ink) -> None:
    """It points left if the size is negative."""
    for side in (-1, 1):
        hud.line((x - size / 2, y + side * size), (x + size / 2, y), 5, ink)
