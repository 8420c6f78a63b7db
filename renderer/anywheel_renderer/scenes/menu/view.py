"""Draws the menu over its drive, and takes the keys and the mouse."""

import gc
from collections.abc import Sequence
from pathlib import Path

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import WHITE
from anywheel_renderer.scenes.drive.map_cards import draw_credit
from anywheel_renderer.scenes.drive.view import CONTROLS
from anywheel_renderer.scenes.menu import cards
from anywheel_renderer.scenes.menu.backdrop import Backdrop
from anywheel_renderer.scenes.menu.game import MenuGame
from anywheel_renderer.scenes.menu.pictures import Pictures
from anywheel_renderer.scenes.menu.rows import MARGIN, Rows, left_edge
from anywheel_renderer.scenes.menu.tiles import START
from anywheel_renderer.shell.display import Events
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.widgets import draw_notice

_JOIN_WIDTH = 164
_NEWS_TOP = 146
_PICTURE_AT_S = 1.5


class MenuView(View):
    labels_inputs = True
    hints = shows_legend = False
    takes_events = True

    def __init__(self, gpu: Gpu, game: MenuGame) -> None:
        self._gpu, self._game = gpu, game
        self._backdrop: Backdrop | None = None
        self._pictured = False
        self._pictures = Pictures(gpu)
        self.rows = Rows(self._pictures)
        self._join = JoinCard(gpu)
        self._points = (1.0, 1.0)

    def controls(self) -> Sequence[tuple[str, str]]:
        return CONTROLS

    def drop(self, path: Path) -> None:
        self._game.drop(path)

    def take(self, events: Events) -> None:
        game, rows, (width, height) = self._game, self.rows, self._points
        if events.pointer:
            rows.pointer = events.pointer[0] * width, events.pointer[1] * height
        rows.scroll(-round(events.scrolled))
        for key in events.pressed:
            rows.pointer = (-1.0, -1.0)
            game.press(key)
        for button, x, y in events.clicks:
            if button == "right":
                game.move("back")
            elif path := rows.tile_at(x * width, y * height):
                game.click(path)
            elif not rows.click_arrow(x * width, y * height):
                game.navigation.path, game.hook.trouble = [START], ""

    def draw(self, frame: Frame) -> None:
        game, hud = self._game, frame.hud
        self._draw_backdrop(frame)
        hud.begin(frame.target.size, cards.POINTS)
        self._points = hud.width, hud.height
        if frame.help_open:
            return
        cards.draw_title(hud)
        cards.draw_players(hud, frame.reading, game.setup.players)
        self._join.update(frame.hub_info)
        self._join.draw(hud, hud.width - left_edge(hud) - _JOIN_WIDTH, MARGIN, _JOIN_WIDTH)
        rows, path = game.navigation.rows(), game.navigation.path
        top = self.rows.draw(hud, rows, path, game.controllers.start_share)
        shown = {(*path[:depth], it.key): it for depth, row in enumerate(rows) for it in row.tiles}
        if about := shown[self.rows.tile_at(*self.rows.pointer) or tuple(path)].about:
            draw_notice(hud, about, top - 28, WHITE, 18)
        cards.draw_hints(hud, game.controllers.kind, at_start=path == [START])
        draw_credit(hud, game.backdrop.state.world, 9)
        if game.hook.trouble:
            cards.draw_trouble(hud, game.hook.trouble, _NEWS_TOP)
        elif game.loading:
            cards.draw_progress(hud, game.loading, _NEWS_TOP)

    def _draw_backdrop(self, frame: Frame) -> None:
        drive = self._game.backdrop
        if not self._backdrop or self._backdrop.game is not drive:
            self._backdrop, self._pictured = None, False
            gc.collect()
            self._gpu.context.gc()
            self._backdrop = Backdrop(self._gpu, drive)
        self._backdrop.draw(frame)
        if not (self._pictured or self._game.loading) and drive.state.time_s >= _PICTURE_AT_S:
            self._pictured = True
            self._pictures.take("world", self._game.setup["world"], frame.target)
            frame.target.select((0, 0, *frame.target.size))
