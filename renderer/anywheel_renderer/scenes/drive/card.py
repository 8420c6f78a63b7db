"""Draws a mode's card, notice and panel. The screen and the headset show the same card."""

from anywheel_renderer.drive.display import Card, Display, Panel
from anywheel_renderer.graphics.hud import ACCENT, GOOD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_bar, draw_notice, shortened, wrapped

CARD_POINTS = (640, 330)
BADGE_POINTS = (300, 130)
_RED = (214, 24, 20, 255)
_DARK = (*PANEL[:3], 235)
_TEXT, _SMALLEST_TEXT, _PITCH, _BODY_HEIGHT = 23, 12, 1.3, 184


def points_of(card: Card) -> tuple[int, int]:
    return CARD_POINTS if card.body else BADGE_POINTS


def paint(hud: Hud, card: Card, x: float, y: float, radius: float = 18) -> None:
    """With its top left corner at x, y."""
    width, height = points_of(card)
    middle = x + width / 2
    hud.panel(x, y, width, height, _RED if card.alarm else _DARK, radius)
    if not card.body:
        size = min(96, int(96 * (width - 40) / max(hud.measure(card.title, 96, "display"), 1)))
        hud.text(middle, y + height / 2, card.title, size, WHITE, "centre", "display")
        return
    if card.caption:
        hud.text(middle, y + 27, shortened(hud, card.caption, 20, width - 60), 20, MUTED, "centre")
    hud.text(middle, y + (64 if card.caption else 52), card.title, 42, WHITE, "centre", "display")
    for size in range(_TEXT, _SMALLEST_TEXT - 1, -1):
        lines = wrapped(hud, card.body, size, width - 64)
        if len(lines) * size * _PITCH <= _BODY_HEIGHT:
            break
    for row, line in enumerate(lines):
        hud.text(
            middle, y + 178 + round(size * _PITCH) * (row - (len(lines) - 1) / 2), line, size, WHITE, "centre"
        )
    hud.text(middle, y + height - 50, card.prompt, 21, ACCENT, "centre")
    draw_bar(hud, middle - 110, y + height - 26, 220, card.held if card.held > 0.03 else 0.0, GOOD)


def draw_on_screen(hud: Hud, display: Display) -> None:
    if card := display.card:
        paint(hud, card, (hud.width - points_of(card)[0]) / 2, 130 if card.body else MARGIN)
    if display.notice:
        draw_notice(hud, display.notice, hud.height - 90, ACCENT, 19)


def draw_panel(hud: Hud, panel: Panel, x: float, y: float) -> None:
    bar = 0 if panel.done is None else 14
    height = (66 if panel.figure else 34) + bar
    hud.panel(x, y, 176, height + (22 if panel.footnote else 0))
    hud.text(x + 14, y + 17, panel.title, 14, ACCENT)
    hud.text(x + 14, y + 43, panel.figure, 34, face="display")
    if panel.done is not None:
        draw_bar(hud, x + 14, y + 66, 148, max(panel.done, 0.03), height=4)
    if panel.footnote:
        hud.text(x + 14, y + height + 6, panel.footnote, 14, MUTED)
