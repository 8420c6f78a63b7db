"""What the screen says of a map: its credit, its summary, and how a dropped one is getting on."""

from collections.abc import Sequence

from anywheel_renderer.drive.worlds import summary
from anywheel_renderer.graphics.hud import ACCENT, BAD, PANEL, WHITE, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.map_drop import MapDrop
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_bar, shortened, wrapped
from anywheel_renderer.world.world import World

_SHOWN_S = 12.0
_WIDTH = 380
_TOP = 84
_MOST_LINES = 14


class MapCards:
    def __init__(self, world: World, drop: MapDrop | None, *, greets: bool) -> None:
        self._world, self._drop = world, drop
        self._card: tuple[str, Sequence[str], Ink] = (world.name, summary(world), ACCENT)
        self._left_s = _SHOWN_S if greets and world.notes else 0.0

    def draw(self, hud: Hud, elapsed_s: float, *, under_way: bool) -> None:
        """The summary goes as soon as a car is `under_way`. What went wrong with a drop stays its time."""
        drop = self._drop
        if under_way and self._card[2] is not BAD:
            self._left_s = 0.0
        if drop and drop.trouble:
            self._card, self._left_s = (say("maps.not_loaded"), [drop.trouble], BAD), _SHOWN_S
            drop.trouble = None
        self._left_s -= elapsed_s
        if progress := drop and drop.progress:
            name, stage, share = progress
            bottom = _draw_card(hud, name, [stage, ""], ACCENT)
            draw_bar(hud, MARGIN + 14, bottom - 20, _WIDTH - 28, max(share, 0.03))
        elif self._left_s > 0:
            _draw_card(hud, *self._card)
        draw_credit(hud, self._world, hud.height - 9)


def draw_credit(hud: Hud, world: World, y: float) -> None:
    """On a tab at the top or bottom edge."""
    if world.credit:
        credit = shortened(hud, world.credit, 13, hud.width / 2)
        width = hud.measure(credit, 13) + 16
        hud.panel((hud.width - width) / 2, y - 12, width, 24, PANEL, 6)
        hud.text(hud.width / 2, y, credit, 13, WHITE, "centre")


def _draw_card(hud: Hud, title: str, paragraphs: Sequence[str], ink: Ink) -> float:
    """Returns where it ends."""
    lines = [line for text in paragraphs for line in wrapped(hud, text, 15, _WIDTH - 28) or [""]]
    del lines[_MOST_LINES:]
    height = 44 + 20 * len(lines)
    hud.panel(MARGIN, _TOP, _WIDTH, height)
    hud.text(MARGIN + 14, _TOP + 20, shortened(hud, title, 18, _WIDTH - 28), 18, ink)
    for row, line in enumerate(lines):
        hud.text(MARGIN + 14, _TOP + 45 + 20 * row, shortened(hud, line, 15, _WIDTH - 28), 15)
    return _TOP + height
