"""What stands round the menu's tiles: the title, the players, the hints, and news of loading."""

import time
from typing import Any

from anywheel_protocol import Reading
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, MUTED, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.billboard import seat_ink
from anywheel_renderer.scenes.menu.loading import Loading
from anywheel_renderer.scenes.menu.rows import DARK, FOOT, MARGIN, SHEET, left_edge
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import input_status
from anywheel_renderer.shell.widgets import draw_bar, shortened, wrapped

POINTS = (1280, 720)
CARD_WIDTH = 600

_TITLE_WIDTH = 280
_CHIP_WIDTH = 178
_MOST_LINES = 6


def draw_title(hud: Hud) -> None:
    x = left_edge(hud)
    hud.panel(x, MARGIN, _TITLE_WIDTH, 76, SHEET, 16)
    hud.arc(x + 42, MARGIN + 38, 24, 6, (-180, 180), ACCENT)
    for end in ((-19, -3), (19, -3), (0, 19)):
        hud.line((x + 42, MARGIN + 39), (x + 42 + end[0], MARGIN + 38 + end[1]), 5, ACCENT)
    hud.text(x + 78, MARGIN + 37, "Anywheel", 42, WHITE, face="display")


def draw_players(hud: Hud, reading: Reading, players: int) -> None:
    """Who has each seat, with a needle that follows their steering."""
    left = left_edge(hud) + _TITLE_WIDTH + 16
    for number in range(players):
        seat = reading.seat(number)
        x, y = left + number % 4 * (_CHIP_WIDTH + 6), MARGIN + number // 4 * 41
        hud.panel(x, y, _CHIP_WIDTH, 35, SHEET, 17)
        hud.dot(x + 18, y + 17.5, 13, seat_ink(number))
        hud.text(x + 18, y + 17.5, str(number + 1), 17, DARK, "centre")
        if seat.status != "live":
            hud.text(x + 39, y + 17.5, say("menu.free_seat"), 17, (*MUTED[:3], 170))
            continue
        room = _CHIP_WIDTH - 74
        name = shown_name(hud, seat.name, seat.short_name, 17, room)
        name = name if seat.short_name else shortened(hud, input_status(reading, number)[0], 17, room)
        hud.text(x + 39, y + 17.5, name, 17)
        hud.arc(x + _CHIP_WIDTH - 19, y + 17.5, 11, 3, (-180, 180), FAINT)
        hud.arc(x + _CHIP_WIDTH - 19, y + 17.5, 11, 3, (seat.steer * 120 - 22, seat.steer * 120 + 22), WHITE)
    if waiting := len(reading.queue):
        text, y = say("menu.waiting", count=waiting), MARGIN + (players + 3) // 4 * 41
        hud.panel(left, y, hud.measure(text, 16) + 28, 28, SHEET, 14)
        hud.text(left + 14, y + 14, text, 16, MUTED)


def draw_hints(hud: Hud, kind: str | None, *, at_start: bool) -> None:
    """How to work the menu with the device that was used last."""
    device = kind if f"menu.controls.{kind}.move" in say else "keyboard"
    x, y = left_edge(hud), hud.height - FOOT + 26
    for control in ("choose", "move", "menu") if at_start else ("move", "choose", "back"):
        keys = say(f"menu.controls.{device}.{control}")
        does = say(f"menu.hint_at_start.{control}" if at_start else f"menu.hint.{control}")
        hud.text(x, y, keys, 17, ACCENT)
        x += hud.measure(keys, 17) + 9
        hud.text(x, y, does, 17, MUTED)
        x += hud.measure(does, 17) + 28


def draw_progress(hud: Hud, loading: Loading[Any], y: float) -> None:
    x, room = (hud.width - CARD_WIDTH) / 2, CARD_WIDTH - 48
    hud.panel(x, y, CARD_WIDTH, 104, SHEET, 16)
    hud.text(x + 24, y + 28, shortened(hud, loading.title, 24, room), 24, ACCENT)
    hud.text(x + 24, y + 57, shortened(hud, loading.stage, 17, room), 17, MUTED)
    draw_bar(
        hud, x + 24, y + 80, room, max(loading.share, 0.03) if loading.share is not None else 0, height=8
    )
    if loading.share is None:
        swing = abs(time.perf_counter() / 1.5 % 2 - 1)
        hud.panel(x + 24 + room * 0.8 * swing, y + 80, room * 0.2, 8, ACCENT, 4)


def draw_trouble(hud: Hud, trouble: str, y: float) -> None:
    width = CARD_WIDTH + 220
    x, lines = (hud.width - width) / 2 - 30, wrapped(hud, trouble, 18, width - 56)[:_MOST_LINES]
    hud.panel(x, y, width, 26 + 25 * len(lines), DARK, 14)
    hud.panel(x + 12, y + 13, 6, 25 * len(lines), BAD, 3)
    for number, line in enumerate(lines):
        hud.text(x + 32, y + 25 + 25 * number, shortened(hud, line, 18, width - 56), 18)
