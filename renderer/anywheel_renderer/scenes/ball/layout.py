"""Where the board and the instruments go in a window of any shape, in the HUD's points."""

from dataclasses import dataclass

from anywheel_renderer.scenes.ball.boards import HALF_SIZE_M
from anywheel_renderer.scenes.ball.rolling import Point
from anywheel_renderer.shell.overlay import LEGEND_HEIGHT, MARGIN

PANEL_WIDTH = 176
CLOCK_HEIGHT = 150
LEVEL_HEIGHT = 226
BOARD_HALF_M = (HALF_SIZE_M[0] + 0.14, HALF_SIZE_M[1] + 0.14)
"""With its frame, and room to lean."""
_BELOW_LABEL = 82
_CARD_HEIGHT = 240
_COLUMN = PANEL_WIDTH + 2 * MARGIN


@dataclass(frozen=True)
class Layout:
    middle: Point
    points_per_m: float
    clock: Point
    level: Point
    card: Point


def lay_out(width: float, height: float) -> Layout:
    """The instruments go on both sides of the board, on its right, or in a row below it."""
    left, top, right, bottom = MARGIN, _BELOW_LABEL, width - _COLUMN, height - LEGEND_HEIGHT
    x = right + MARGIN
    if height > 900:
        right, bottom = width - MARGIN, bottom - _CARD_HEIGHT - 2 * MARGIN
    elif width > 1200:
        left = _COLUMN
    scale = min((right - left) / BOARD_HALF_M[0], (bottom - top) / BOARD_HALF_M[1]) / 2
    middle = ((left + right) / 2, (top + bottom) / 2)
    if height > 900:
        y, x = middle[1] + BOARD_HALF_M[1] * scale + MARGIN, (width - PANEL_WIDTH) / 2
        return Layout(middle, scale, (x - _COLUMN, y), (x, y), (x + _COLUMN, y))
    if width > 1200:
        y, aside = top + 8, BOARD_HALF_M[0] * scale + MARGIN
        x = middle[0] + aside
        level = (middle[0] - aside - PANEL_WIDTH, y)
        return Layout(middle, scale, (x, y), level, (x, y + CLOCK_HEIGHT + MARGIN))
    y = MARGIN + CLOCK_HEIGHT + 12
    return Layout(middle, scale, (x, MARGIN), (x, y), (x, y + LEVEL_HEIGHT + 12))
