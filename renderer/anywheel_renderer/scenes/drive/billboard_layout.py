"""Where the best laps, the queue and the code hide least: in a spare cell, on a dividing line, or aside."""

from typing import NamedTuple

from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.shell.overlay import MARGIN

_CODE_WIDTH = 176


class Layout(NamedTuple):
    laps: tuple[float, float, float, float]
    """The left, the top, the width and the size of the letters."""
    rows: int
    queue: tuple[float, float]
    """The y and the x of its middle."""
    code: tuple[float, float, float]
    """The left, the top and the width."""
    code_hides_road: bool = False
    in_spare_cell: bool = False


def billboard_layout(hud: Hud, panes: int, *, shared: bool, has_laps: bool) -> Layout:
    """It keeps clear of every pane's label, lap times, map and dial."""
    width, height = hud.width, hud.height
    right = width - MARGIN - _CODE_WIDTH
    if shared:
        return Layout((MARGIN, MARGIN, 230, 17), 5, (MARGIN + 17, width / 2), (right, MARGIN, _CODE_WIDTH))
    if panes == 1:
        code = right, 300.0 if has_laps else 142.0, _CODE_WIDTH
        return Layout((MARGIN, 90, 230, 17), 5, (height - 76, width / 2), code)
    if panes == 3:
        x, y = width / 2 + 2 * MARGIN, height / 2 + 2 * MARGIN
        laps = x, y, width / 2 - 5 * MARGIN - 210, 20
        code = width - 2 * MARGIN - 210, y - MARGIN, 210
        return Layout(laps, 8, (height - 22, width * 0.75), code, in_spare_cell=True)
    if panes in (5, 7, 8):
        x, y = width * 2 / 3 + MARGIN, height * (1 / 2 if panes == 5 else 2 / 3) + MARGIN
        laps = x, y, width / 3 - 3 * MARGIN - 130, 14
        return Layout(
            laps, 5, (height - 22, width * 5 / 6), (width - MARGIN - 130, y, 130), in_spare_cell=True
        )
    x = width / (3 if panes == 6 else 2)
    if panes == 2:
        top = height * 0.19
        return Layout(
            (x - 100, top, 200, 15), 3, (top + 126, x), (x - 65, height * 0.42, 130), code_hides_road=True
        )
    # Astride the line, the code would be too tall for the room between a pane's lap times and its dial.
    return Layout((x - 100, 100, 200, 13), 3, (208, x), (x - 4, height / 2 + 57, 126), code_hides_road=True)
