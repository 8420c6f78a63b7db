"""Draws the day's board that the hub keeps: each player's best time, and what they drove it with."""

from collections.abc import Mapping
from typing import Any

import msgspec

from anywheel_protocol.round_messages import BEGINNER, DayBoard, Standing
from anywheel_renderer.graphics.hud import ACCENT, GOOD, MUTED, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.scenes.drive.racing.words import controller_name, draw_learner_plate
from anywheel_renderer.shell.names import shown_name

ROW = 2.0
"""The height of a row, as a multiple of the size of its name. The title takes one."""


class BoardReader:
    """Decodes the board once for each answer of the hub, and keeps the last while there is none."""

    def __init__(self) -> None:
        self._told: object = None
        self._board = DayBoard()

    def read(self, hub_info: Mapping[str, Any]) -> DayBoard:
        if (told := hub_info.get("results")) is not self._told and told is not None:
            self._told, self._board = told, msgspec.convert(told, DayBoard)
        return self._board


def rows_to_show(board: DayBoard, most: int) -> list[tuple[int, Standing]]:
    """The fastest, with their ranks. The best of each kind of controller is among them, to compare."""
    ranked = list(enumerate(board.standings, 1))
    firsts = {1, 2, 3, *{standing.kind: rank for rank, standing in reversed(ranked)}.values()}
    return sorted(sorted(ranked, key=lambda row: row[0] not in firsts)[:most], key=lambda row: row[0])


def draw_day_board(
    hud: Hud, board: DayBoard, x: float, y: float, width: float, size: float, most: int
) -> None:
    """With no panel behind it."""
    hud.text(x, y + size * 0.9, say("heats.board"), size * 1.15, ACCENT, face="display")
    if not board.standings:
        hud.text(x, y + size * (ROW + 0.6), say("heats.no_times"), size * 0.9, MUTED)
    left, small = x + size * 1.9, size * 0.72
    for row, (rank, standing) in enumerate(rows_to_show(board, most), 1):
        top, time = y + size * ROW * row, lap_time(standing.seconds)
        room = x + width - left - hud.measure(time, size) - size / 2
        hud.text(
            left - size * 0.55, top + size * 0.45, str(rank), size, ACCENT if rank == 1 else MUTED, "right"
        )
        hud.text(
            left, top + size * 0.45, shown_name(hud, standing.name, standing.short_name, size, room), size
        )
        hud.text(x + width, top + size * 0.45, time, size, WHITE, "right")
        kind = controller_name(standing.kind)
        hud.text(left, top + size * 1.35, kind, small, MUTED)
        if BEGINNER in standing.marks:
            draw_beginner_mark(hud, left + hud.measure(kind, small) + small * 0.7, top + size * 1.35, small)


def draw_beginner_mark(hud: Hud, x: float, y: float, size: float) -> None:
    """A learner's plate and its word, from this left edge and about this height."""
    draw_learner_plate(hud, x + size * 0.55, y, size * 1.1)
    hud.text(x + size * 1.45, y, say("heats.beginner"), size, GOOD)
