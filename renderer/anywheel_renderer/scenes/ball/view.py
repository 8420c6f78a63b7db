"""Puts the labyrinth, its instruments and its hints on the screen."""

from collections.abc import Sequence
from functools import partial

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import PANEL, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.ball import instruments
from anywheel_renderer.scenes.ball.boards import BOARDS
from anywheel_renderer.scenes.ball.game import DROP_S, Labyrinth, Phase
from anywheel_renderer.scenes.ball.layout import BOARD_HALF_M, PANEL_WIDTH, Layout, lay_out
from anywheel_renderer.scenes.ball.table import Table
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.menu import Entry
from anywheel_renderer.shell.scene import Frame, View

_CONTROLS = (
    ("left right up down", "ball.lean"),
    ("mode", "ball.mode"),
    ("r", "ball.recover"),
    ("action", "ball.level"),
)
_LEVELLED_S = 1.5


class BallView(View):
    def __init__(self, gpu: Gpu, game: Labyrinth) -> None:
        self._game, self._table, self._card = game, Table(gpu, game), JoinCard(gpu)
        self._levellings, self._levelled_left_s = game.levellings, 0.0

    def controls(self) -> Sequence[tuple[str, str]]:
        return _CONTROLS

    def menu(self) -> Sequence[Entry]:
        game = self._game
        others = [board for board in BOARDS.values() if board is not game.board]
        return [
            *(Entry(say(f"ball.{board.name}"), partial(game.use, board)) for board in others),
            Entry(say("ball.mode"), game.switch_mode),
            Entry(say("ball.level"), game.take_level),
        ]

    def draw(self, frame: Frame) -> None:
        game, hud = self._game, frame.hud
        hud.begin(frame.target.size)
        layout = lay_out(hud.width, hud.height)
        self._table.draw(frame, layout)
        instruments.draw_clock(hud, game, *layout.clock)
        instruments.draw_level(hud, game, *layout.level)
        unstarted = game.phase is Phase.WAITING and not game.timer_s
        self._card.update(frame.hub_info)
        if unstarted or frame.help_open:
            self._card.draw(hud, *layout.card, PANEL_WIDTH)
        self._levelled_left_s -= frame.elapsed_s
        if game.levellings != self._levellings:
            self._levellings, self._levelled_left_s = game.levellings, _LEVELLED_S
        if game.phase is Phase.FINISHED and game.phase_s > DROP_S / 2:
            instruments.draw_result(hud, game, layout.middle)
        elif self._levelled_left_s > 0 and game.level.sensing:
            _draw_hint(hud, layout, say("ball.levelled"))
        elif game.phase is Phase.FALLING:
            _draw_hint(hud, layout, say("ball.fell"))
        elif unstarted:
            _draw_hint(hud, layout, say(f"ball.{game.board.name}_hint"))


def _draw_hint(hud: Hud, layout: Layout, text: str) -> None:
    """On the top of the frame, where it hides none of the floor."""
    x, y = layout.middle[0], layout.middle[1] - BOARD_HALF_M[1] * layout.points_per_m + 14
    width = hud.measure(text, 18) + 36
    hud.panel(x - width / 2, y - 17, width, 34, (*PANEL[:3], 235), 17)
    hud.text(x, y, text, 18, WHITE, "centre")
