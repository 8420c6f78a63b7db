"""What the onlookers of heats read: who is called, who is next, how to join, and the day's board."""

import math

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.round_messages import DayBoard
from anywheel_renderer.drive.display import Heat
from anywheel_renderer.graphics.hud import ACCENT, FAINT, GOOD, MUTED, PANEL, WHITE, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.scenes.drive import day_board
from anywheel_renderer.scenes.drive.billboard import seat_ink
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import MARGIN, with_deadline
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.widgets import draw_notice, wrapped

_POINTS = (960, 720)
_SIDE, _SIDE_CODE = 232, 176
_BIG_CODE, _BIG_BOARD = 340, 400
_NAME_ROW = 24
_CARD = (440, 210)  # at the most
_NIGHT: Ink = (*PANEL[:3], 255)
_DARK: Ink = (*PANEL[:3], 225)


class HeatsScreen:
    """A column at the right is its own, so that nothing in a race covers the code, nor the code a race."""

    def __init__(self, card: JoinCard, seats: int) -> None:
        self._card, self._seats = card, seats
        self._boards = day_board.BoardReader()

    def room(self, frame: Frame, heat: Heat) -> tuple[int, int]:
        """The pixels that are left for the drive, from the left edge."""
        width, height = frame.target.size
        if _is_idle(frame.reading, heat):
            return width, height
        return max(width - round(_SIDE * min(width / _POINTS[0], height / _POINTS[1], 6.0)), 1), height

    def draw(self, frame: Frame, heat: Heat) -> None:
        """It leaves the HUD begun on the whole target."""
        hud, reading, board = frame.hud, frame.reading, self._boards.read(frame.hub_info)
        hud.flush()
        frame.target.select((0, 0, *frame.target.size))
        hud.begin(frame.target.size, _POINTS)
        if _is_idle(reading, heat):
            self._draw_invitation(hud, board)
            return
        if heat.calling:
            self._draw_call(hud, reading, heat, board)
        self._draw_side(hud, reading, board)

    def _draw_invitation(self, hud: Hud, board: DayBoard) -> None:
        top = 96.0
        draw_notice(hud, say("heats.invitation"), 48, WHITE, 26)
        left, rows = 2 * MARGIN, min(max(len(board.standings), 1), 8 if board.champion else 10)
        if champion := board.champion:
            hud.panel(left, top, _BIG_BOARD, 92, ACCENT, 16)
            name = shown_name(hud, champion.name, champion.short_name, 38, _BIG_BOARD - 2 * MARGIN)
            title = say("heats.champion", time=lap_time(champion.seconds))
            hud.text(left + _BIG_BOARD / 2, top + 23, title, 20, _NIGHT, "centre", "display")
            hud.text(left + _BIG_BOARD / 2, top + 60, name, 38, _NIGHT, "centre")
        y = top + (104 if champion else 0)
        hud.panel(left, y, _BIG_BOARD, 24 * day_board.ROW * (rows + 1) + 18, _DARK, 16)
        day_board.draw_day_board(hud, board, left + MARGIN, y + 10, _BIG_BOARD - 2 * MARGIN, 24, rows)
        x = hud.width - 2 * MARGIN - _BIG_CODE
        self._card.draw(hud, x, top, _BIG_CODE)
        y = top + self._card.height(_BIG_CODE) + 10
        keys = (
            ("join.trouble", "join.cure")
            if self._card.unreached
            else ("heats.no_phone", "heats.press_to_join")
        )
        hud.panel(x, y, _BIG_CODE, 62, _DARK, 16)
        for row, key in enumerate(keys):
            _draw_fitted(hud, say(key), x + _BIG_CODE / 2, y + 19 + 24 * row, 18, _BIG_CODE - MARGIN, MUTED)

    def _draw_call(self, hud: Hud, reading: Reading, heat: Heat, board: DayBoard) -> None:
        """The cards lie as the panes will, so that each player knows where to look."""
        width, told = hud.width - _SIDE, reading.round
        middle = width / 2
        hud.panel(-2, -2, width + 2, hud.height + 4, (*PANEL[:3], 130), 0)
        is_final = told is not None and told.final
        title = say("heats.final") if is_final else say("heats.heat", number=board.rounds + 1)
        hud.text(middle, 56, title, 60, ACCENT if is_final else WHITE, "centre", "display")
        if told and told.starts_in_s is not None:
            words, ink = say("heats.starts_in", seconds=max(math.ceil(told.starts_in_s), 1)), GOOD
        else:
            words, ink = say("heats.waiting"), WHITE
        draw_notice(hud, words, 122, ink, 24, middle)
        columns = 1 if self._seats == 1 else 2 if self._seats <= 4 else 3
        rows = math.ceil(self._seats / columns)
        wide = min((width - MARGIN) / columns - MARGIN, _CARD[0])
        tall = min((hud.height - 220) / rows - MARGIN, _CARD[1])
        for number in range(self._seats):
            row, column = divmod(number, columns)
            x = middle + (column - columns / 2) * (wide + MARGIN) + MARGIN / 2
            y = hud.height / 2 + 50 + (row - rows / 2) * (tall + MARGIN) + MARGIN / 2
            _draw_seat(hud, reading.seat(number), (x, y, wide, tall), beginner=heat.beginners[number])
        _draw_fitted(hud, say("heats.level"), middle, hud.height - 32, 21, width - 2 * MARGIN, WHITE)

    def _draw_side(self, hud: Hud, reading: Reading, board: DayBoard) -> None:
        left, width = hud.width - _SIDE + 12, _SIDE - 24
        hud.panel(hud.width - _SIDE - 1, -2, _SIDE + 4, hud.height + 4, _NIGHT, 0)
        y = self._draw_next(hud, reading, board, left, width) + 8
        code_y = hud.height - self._card.height(_SIDE_CODE)
        for line_y in (y, code_y):
            hud.panel(left, line_y, width, 1, FAINT, 0)
        rows = int((code_y - y - 6) / (17 * day_board.ROW)) - 1
        day_board.draw_day_board(hud, board, left, y + 4, width, 17, rows)
        self._card.draw(hud, hud.width - (_SIDE + _SIDE_CODE) / 2, code_y + 2, _SIDE_CODE)

    def _draw_next(self, hud: Hud, reading: Reading, board: DayBoard, left: float, width: float) -> float:
        """Returns where it ends, which does not depend on who waits."""
        title = say("heats.final_next" if board.final_next else "heats.next")
        hud.text(left, 22, title, 20, ACCENT, face="display")
        if board.final_next:
            names = [(it.name, it.short_name, False) for it in board.standings]
        else:
            names = [(it.name, it.short_name, it.away) for it in reading.queue]
        shown = names[: self._seats]
        for row, (name, short_name, is_asleep) in enumerate(shown):
            y, note = 50 + _NAME_ROW * row, say("heats.wake_up") if is_asleep else ""
            room = width - hud.measure(note, 14) - 6
            hud.text(left, y, shown_name(hud, name, short_name, 20, room), 20)
            hud.text(left + width, y, note, 14, ACCENT, "right")
        y = 50 + _NAME_ROW * self._seats
        if not names:
            for row, line in enumerate(wrapped(hud, say("heats.nobody_next"), 17, width)):
                hud.text(left, 50 + _NAME_ROW * row, line, 17, MUTED)
        elif board.final_next or len(names) > len(shown):
            more = say("heats.stay") if board.final_next else say("heats.more", count=len(names) - len(shown))
            hud.text(left, y - 2, more, 15, MUTED)
        return y + 8


def _is_idle(reading: Reading, heat: Heat) -> bool:
    return heat.calling and not (reading.round and any(seat.source for seat in reading.seats))


def _draw_seat(hud: Hud, seat: SeatState, box: tuple[float, float, float, float], *, beginner: bool) -> None:
    x, y, wide, tall = box
    middle, unit, paint = x + wide / 2, tall / 100, seat_ink(seat.seat)
    room, car = wide - 2 * MARGIN, say(f"open_day.car_{seat.seat}")
    if seat.source is None:
        hud.panel(x, y, wide, tall, _DARK, 16)
        _draw_fitted(hud, car, middle, y + 36 * unit, 12 * unit, room, paint)
        words = say("open_day.locked" if seat.locked else "heats.free")
        _draw_fitted(hud, words, middle, y + 60 * unit, 16 * unit, room, MUTED)
        return
    hud.panel(x, y, wide, tall, paint, 16)
    hud.text(x + MARGIN, y + 13 * unit, car, 11 * unit, _NIGHT)
    if beginner:
        size = 8.5 * unit
        mark = hud.measure(say("heats.beginner"), size) + size * 2.3
        hud.panel(x + wide - mark - 8, y + 6 * unit, mark, 14 * unit, _NIGHT, 4 * unit)
        day_board.draw_beginner_mark(hud, x + wide - mark - 8 + size * 0.4, y + 13 * unit, size)
    size = min(26 * unit, max(15 * unit, 26 * unit * room / max(hud.measure(seat.name, 26 * unit), 1) - 1))
    name = shown_name(hud, seat.name, seat.short_name, size, room)
    hud.text(middle, y + 45 * unit, name, size, _NIGHT, "centre")
    hud.panel(x + 8, y + 72 * unit - 8, wide - 16, 28 * unit, _NIGHT, 10)
    if seat.called:
        asked = (
            "heats.press"
            if seat.kind != "phone"
            else "heats.push_go"
            if seat.status == "live"
            else "heats.wake"
        )
        _draw_fitted(hud, with_deadline(say(asked), seat), middle, y + 86 * unit - 8, 14 * unit, room, ACCENT)
    else:
        _draw_fitted(hud, say("heats.ready"), middle, y + 86 * unit - 8, 16 * unit, room, GOOD)


def _draw_fitted(hud: Hud, text: str, x: float, y: float, size: float, width: float, ink: Ink) -> None:
    """Centred, and smaller if it must be."""
    hud.text(x, y, text, min(size, int(size * width / max(hud.measure(text, size), 1))), ink, "centre")
