"""The window's menu: a scene's own entries, the other scenes, and quit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anywheel_renderer.graphics.hud import ACCENT, FAINT, PANEL, WHITE, Hud

_ROW = 36
_GAP = 13
_PADDING = 8


@dataclass(frozen=True)
class Entry:
    label: str
    act: Callable[[], None]


class Menu:
    """Positions are shares of the picture's width and height, from the top left."""

    def __init__(self, groups: Sequence[Sequence[Entry]], at: tuple[float, float] | None) -> None:
        """With no position it opens in the middle."""
        self._groups, self._at = [group for group in groups if group], at
        self._entries = [entry for group in groups for entry in group]
        self._chosen: int | None = None if at else 0
        self._boxes: list[tuple[float, float, float, float]] = []

    def step(self, rows: int) -> None:
        self._chosen = 0 if self._chosen is None else (self._chosen + rows) % len(self._entries)

    def point_at(self, x: float, y: float) -> None:
        under = (
            i
            for i, (left, top, right, bottom) in enumerate(self._boxes)
            if left <= x < right and top <= y < bottom
        )
        self._chosen = next(under, None)

    def accept(self) -> None:
        if self._chosen is not None:
            self._entries[self._chosen].act()

    def draw(self, hud: Hud) -> None:
        width = max(hud.measure(entry.label, 20) for entry in self._entries) + 56
        height = _ROW * len(self._entries) + _GAP * (len(self._groups) - 1) + 2 * _PADDING
        if self._at:
            x, y = (
                min(self._at[0] * hud.width, hud.width - width),
                min(self._at[1] * hud.height, hud.height - height),
            )
        else:
            x, y = (hud.width - width) / 2, (hud.height - height) / 2
        hud.panel(x, y, width, height, (*PANEL[:3], 244), 12)
        y += _PADDING
        self._boxes = []
        for group in self._groups:
            if self._boxes:
                hud.panel(x + 16, y + _GAP // 2, width - 32, 1.5, FAINT, 0)
                y += _GAP
            for entry in group:
                chosen = len(self._boxes) == self._chosen
                if chosen:
                    hud.panel(x + _PADDING, y, width - 2 * _PADDING, _ROW, ACCENT, 8)
                hud.text(x + 22, y + _ROW / 2, entry.label, 20, (*PANEL[:3], 255) if chosen else WHITE)
                self._boxes.append(
                    (x / hud.width, y / hud.height, (x + width) / hud.width, (y + _ROW) / hud.height)
                )
                y += _ROW
