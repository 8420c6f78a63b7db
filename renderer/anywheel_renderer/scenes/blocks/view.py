"""The matrix on its board, between the score and the bytes that a real one would get."""

import math
from collections.abc import Sequence

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, PANEL, Hud, Ink
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.blocks import circuit_board, instruments
from anywheel_renderer.scenes.blocks.circuit_board import HEIGHT, LENS, WIDTH, draw_dark_led, led_place
from anywheel_renderer.scenes.blocks.game import Blocks, Light
from anywheel_renderer.scenes.blocks.glow import Glow, Led
from anywheel_renderer.scenes.blocks.instruments import CARD_WIDTH
from anywheel_renderer.scenes.blocks.pieces import Cell, outline
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.scene import Frame, View

_COLOURS = {Light.LANDED: (1.0, 0.2, 0.13), Light.FALLING: (1.0, 0.66, 0.12), Light.FLASH: (0.6, 1.0, 0.72)}
_CARD: Ink = (*PANEL[:3], 255)
_GAP = 20
_NEXT_HEIGHT, _NEXT_PITCH, _NEXT_LENS = 204, 46, 16
_AFTERGLOW_S = 0.04
_RIGHT = WIDTH + _GAP
_LEFT = -_GAP - CARD_WIDTH


class BlocksView(View):
    def __init__(self, gpu: Gpu, game: Blocks) -> None:
        self._gpu, self._game = gpu, game
        self._glow, self._join = Glow(gpu), JoinCard(gpu)
        self._backdrop: Target | None = None
        self._shining: dict[Cell, tuple[Light, float]] = {}

    def controls(self) -> Sequence[tuple[str, str]]:
        return (
            ("left right", "blocks.move"),
            ("up", "blocks.rotate"),
            ("down", "blocks.drop"),
            ("action", "blocks.play_again"),
            ("r", "blocks.new_game"),
        )

    def draw(self, frame: Frame) -> None:
        hud = frame.hud
        hud.begin(frame.target.size)
        # On the shortest picture, this leaves just enough room for the input label and the legend.
        x, y = round((hud.width - WIDTH) / 2), round((hud.height - HEIGHT) / 2) + 10
        backdrop = self._painted_backdrop(frame, x, y)
        frame.target.begin()
        hud.picture((0, 0, hud.width, hud.height), backdrop.texture)
        self._draw_landing_place(hud, x, y)
        self._glow.draw(hud, [*self._matrix_leds(x, y, frame.elapsed_s), *self._next_leds(x + _RIGHT, y)])
        instruments.draw_figures(hud, self._game, x + _RIGHT, y + _NEXT_HEIGHT + _GAP)
        instruments.draw_registers(hud, self._game, x + _LEFT, y)
        self._join.update(frame.hub_info)
        below = y + HEIGHT - JoinCard.height(CARD_WIDTH)
        seat = frame.reading.seat(0)
        on_phone = seat.kind == "phone" and seat.status == "live"
        if frame.hub_info.get("join") and (self._game.ended or not on_phone):
            self._join.draw(hud, x + _LEFT, below, CARD_WIDTH)
        else:
            instruments.draw_points(hud, x + _LEFT, below)
        if self._game.ended:
            instruments.draw_ending(hud, self._game, x + WIDTH / 2, y + HEIGHT - 66)

    def _painted_backdrop(self, frame: Frame, x: float, y: float) -> Target:
        """What never changes is painted once, since software GL cannot afford its many layers."""
        if self._backdrop is None or self._backdrop.size != frame.target.size:
            hud = frame.hud
            self._backdrop = Target(self._gpu, frame.target.size, most_samples=0)
            self._backdrop.begin()
            circuit_board.draw_mat(hud)
            circuit_board.draw_board(hud, x, y)
            join_height = JoinCard.height(CARD_WIDTH)
            for left, split in ((_LEFT, HEIGHT - join_height - _GAP), (_RIGHT, _NEXT_HEIGHT)):
                hud.panel(x + left, y, CARD_WIDTH, split, _CARD)
                hud.panel(x + left, y + split + _GAP, CARD_WIDTH, HEIGHT - split - _GAP, _CARD)
            instruments.draw_title(hud, x + _LEFT, y, "blocks.registers")
            instruments.draw_title(hud, x + _RIGHT, y, "blocks.next")
            for cell in range(9):
                draw_dark_led(hud, *_next_place(x + _RIGHT, y, *divmod(cell, 3)), _NEXT_LENS)
            hud.flush()
        return self._backdrop

    def _matrix_leds(self, x: float, y: float, elapsed_s: float) -> list[Led]:
        fade = math.exp(-elapsed_s / _AFTERGLOW_S)
        fading = {cell: (light, level * fade) for cell, (light, level) in self._shining.items()}
        self._shining = {cell: each for cell, each in fading.items() if each[1] > 0.03}
        self._shining |= {cell: (light, 1.0) for cell, light in self._game.lights().items()}
        return [
            Led(x + led_place(*cell)[0], y + led_place(*cell)[1], LENS, _COLOURS[light], level)
            for cell, (light, level) in self._shining.items()
        ]

    def _next_leds(self, x: float, y: float) -> list[Led]:
        if (piece := self._game.next_piece) is None:
            return []
        right, down = (3 - piece.width) // 2, (3 - piece.height) // 2
        return [
            Led(*_next_place(x, y, column + right, row + down), _NEXT_LENS, _COLOURS[Light.FALLING], 1.0)
            for column, row in outline(piece.shape, piece.rotation)
        ]

    def _draw_landing_place(self, hud: Hud, x: float, y: float) -> None:
        for column, row in self._game.well.dropped(self._game.piece).cells if self._game.piece else ():
            if row >= 0:
                across, down = led_place(column, row)
                hud.arc(x + across, y + down, LENS, 2.5, (-180, 180), (*ACCENT[:3], 130))


def _next_place(x: float, y: float, column: int, row: int) -> tuple[float, float]:
    return x + CARD_WIDTH / 2 + (column - 1) * _NEXT_PITCH, y + 70 + row * _NEXT_PITCH
