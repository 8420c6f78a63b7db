"""What an open day's onlookers read: how to join, whose turn it is, who is next, and the best laps."""

from collections.abc import Sequence
from functools import cache

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.best_laps import Lap
from anywheel_renderer.drive.display import SEAT_COLOURS
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.graphics.hud import ACCENT, BAD, MUTED, PANEL, WHITE, Hud, Ink, kept
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import clock_text, lap_time
from anywheel_renderer.scenes.drive.racing.words import draw_learner_plate
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import MARGIN, draw_input_label, is_called, with_deadline
from anywheel_renderer.shell.widgets import draw_notice

_DARK = (*PANEL[:3], 215)
_HURRY_S = 10
_WARNING_S = 5
_BESIDE_THE_LABELS = 420
_CALL_WIDTH, _CALL_SHAPE = 380, 0.34


@cache
def seat_ink(seat: int) -> Ink:
    red, green, blue, alpha = rgba(SEAT_COLOURS[seat]).astype(int).tolist()
    return red, green, blue, alpha


def draw_seat_label(hud: Hud, reading: Reading, seat: int, y: float = MARGIN) -> None:
    """The input label with the car's colour beside it."""
    _draw_seat_number(hud, seat, y)
    draw_input_label(hud, reading, seat, MARGIN + 38, y)


@kept
def _draw_seat_number(hud: Hud, seat: int, y: float) -> None:
    hud.panel(MARGIN, y, 34, 54, seat_ink(seat))
    hud.text(MARGIN + 16, y + 27, str(seat + 1), 30, (*PANEL[:3], 255), "centre", "display")


def draw_turn(hud: Hud, reading: Reading, seat: int) -> None:
    state = reading.seat(seat)
    if not state.called and state.idle_left_s is not None and state.idle_left_s <= _WARNING_S:
        draw_notice(hud, with_deadline(say("open_day.still_there"), state), 104, BAD, 19)
    elif (left_s := state.turn_left_s) is not None:
        words = say("open_day.turn", time=clock_text(left_s))
        draw_notice(hud, words, 104, BAD if left_s < _HURRY_S else WHITE, 19)


def draw_call(hud: Hud, seat: SeatState, x: float, y: float, width: float = _CALL_WIDTH) -> None:
    """The name of the phone whose turn it is, on its car's colour and about this point."""
    unit, ink = width / 100, (*PANEL[:3], 255)
    height = width * _CALL_SHAPE
    hud.panel(x - width / 2, y - height / 2, width, height, seat_ink(seat.seat), 4 * unit)
    name = shown_name(hud, seat.name, seat.short_name, 12 * unit, 90 * unit)
    hud.text(x, y - 8.5 * unit, name, 12 * unit, ink, "centre")
    hud.text(x, y + 3 * unit, say("open_day.call"), 7.5 * unit, ink, "centre", "display")
    hud.text(
        x, y + 11.5 * unit, with_deadline(say(f"open_day.car_{seat.seat}"), seat), 6 * unit, ink, "centre"
    )


def draw_best_laps(hud: Hud, laps: Sequence[Lap], x: float, y: float, width: float, size: float) -> None:
    row = size * 1.5
    hud.panel(x, y, width, row * (max(len(laps), 1) + 1.55), _DARK)
    title = say("open_day.best_laps")
    if not laps:
        hud.text(x + width / 2, y + row * 0.75, title, size, ACCENT, "centre", "display")
        hud.text(x + width / 2, y + row * 1.75, say("open_day.no_laps"), size * 0.85, MUTED, "centre")
        return
    hud.text(x + size * 0.8, y + row * 0.75, title, size, ACCENT, face="display")
    for place, lap in enumerate(laps, 1):
        middle = y + row * (place + 0.75)
        hud.text(x + size * 1.6, middle, str(place), size, MUTED, "right")
        name = shown_name(hud, lap.name, lap.short_name, size, width - size * (8.2 if lap.beginner else 7))
        hud.text(x + size * 2.1, middle, name, size)
        if lap.beginner:
            draw_learner_plate(hud, x + width - size * 5.4, middle, size)
        hud.text(x + width - size * 0.8, middle, lap_time(lap.seconds), size, align="right")


def draw_queue(hud: Hud, reading: Reading, y: float, x: float | None = None) -> None:
    """Names the phone that will be called next."""
    count = len(reading.queue)
    if first := next((each for each in reading.queue if not each.away), None):
        name = shown_name(hud, first.name, first.short_name, 17, 140)
        draw_notice(hud, say("open_day.queue", name=name, count=count), y, WHITE, 17, x)
    elif count:
        draw_notice(hud, say("open_day.all_away", count=count), y, MUTED, 17, x)


def draw_invitation(
    hud: Hud, card: JoinCard, reading: Reading, laps: Sequence[Lap] | None, seats: int
) -> None:
    """Over the whole picture, while the autopilot drives. A town has no laps."""
    for seat in range(seats):
        draw_seat_label(hud, reading, seat, MARGIN + 62 * seat)
    card.draw(hud, hud.width - MARGIN - 340, (hud.height - card.height(340)) / 2, 340)
    if laps is not None:
        shown = laps[: 8 if seats <= 4 else 12 - seats]
        draw_best_laps(hud, shown, MARGIN, hud.height - MARGIN - 33 * (max(len(shown), 1) + 1.55), 330, 22)
    states = [reading.seat(seat) for seat in range(seats)]
    called = list(filter(is_called, states))
    room = hud.width - 2 * MARGIN - 340 - _BESIDE_THE_LABELS
    width = min(_CALL_WIDTH, max(room, 230), ((hud.height - 170) / max(len(called), 1) - 10) / _CALL_SHAPE)
    for row, state in enumerate(called):
        y = hud.height / 2 - 30 + (row - (len(called) - 1) / 2) * (width * _CALL_SHAPE + 10)
        draw_call(hud, state, hud.width - 2 * MARGIN - 340 - max(room, width) / 2, y, width)
    if not called:
        is_locked = all(state.locked and state.source is None for state in states)
        draw_notice(hud, say("open_day.locked" if is_locked else "open_day.press_to_start"), hud.height - 84)
    draw_queue(hud, reading, hud.height - (78 if called else 132))
    if card.unreached:
        hud.panel(hud.width - MARGIN - 340, (hud.height + card.height(340)) / 2 + 8, 340, 54, _DARK)
        for row, key in enumerate(("join.trouble", "join.cure")):
            y = (hud.height + card.height(340)) / 2 + 24 + 22 * row
            hud.text(hud.width - MARGIN - 170, y, say(key), 16, MUTED, "centre")


def draw_free_seat(hud: Hud, card: JoinCard, reading: Reading, seat: int, *, on_left: bool) -> None:
    """Over the pane of a car that nobody drives: a call, or else the code.

    The code is on the outer side, clear of the best laps.
    """
    hud.panel(-2, -2, hud.width + 4, hud.height + 4, (*PANEL[:3], 110), 0)
    state = reading.seat(seat)
    if is_called(state):
        draw_call(hud, state, hud.width / 2, hud.height / 2)
        return
    card.draw(hud, MARGIN if on_left else hud.width - MARGIN - 220, (hud.height - card.height(220)) / 2, 220)
    if state.status == "live":
        draw_notice(hud, say("open_day.press_to_start"), hud.height - 40, WHITE, 19)
    elif state.locked:
        draw_notice(hud, say("open_day.locked"), hud.height / 2, ACCENT, 28)
