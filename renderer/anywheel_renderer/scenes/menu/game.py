"""The menu as the shell runs it: input goes to the tiles, and the autopilot drives behind them."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from anywheel_protocol import Feedback, Reading, UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.scenes import MENU
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.menu.controllers import BUTTON_MOVES, Controllers, seats_in_charge
from anywheel_renderer.scenes.menu.hub_hook import HubHook
from anywheel_renderer.scenes.menu.loading import Loading
from anywheel_renderer.scenes.menu.navigation import Move, Navigation
from anywheel_renderer.scenes.menu.setup import Setup
from anywheel_renderer.scenes.menu.tiles import START, Tile, group_tiles, start_tile
from anywheel_renderer.shell.dashboard_link import open_dashboard
from anywheel_renderer.shell.loop_hook import LoopHook

_KEY_MOVES: dict[str, Move] = {
    **{key: move for key, move in BUTTON_MOVES.items() if key != "action"},
    "enter": "choose",
    "space": "choose",
    "escape": "back",
    "backspace": "back",
    "tab": "right",
}


class MenuGame(LoopHook):
    """It is the shell's `Game`, and the hook that ends the loop."""

    name = "drive"  # so that F1 shows how to drive
    step_hz = STEP_HZ

    def __init__(self, setup: Setup, hook: HubHook, drive: Drive, *, first: bool = False) -> None:
        self.setup, self.hook = setup, hook
        self.navigation = Navigation(self._strip)
        self.controllers = Controllers(first=first)
        self._early_key = ""  # pressed before the hub had told of its bindings
        self.loading: Loading[Drive] | None = None
        self.starting = False
        """The game is to start, as soon as its world has loaded."""
        self._drive, self.backdrop = drive, DriveGame(drive)
        self.telemetry_columns: Sequence[str] = self.backdrop.telemetry_columns
        self._hub_info: Mapping[str, Any] = {}
        self._crowd = self._was_for_a_crowd = setup.is_for_a_crowd
        self._quality = setup["quality"]
        self._next_scene: str | None = None

    def begin(self) -> None:
        self.finished, self._quality = False, self.setup["quality"]

    def press(self, key: str) -> None:
        """A key of the window's. Those that the hub binds to the controls count too."""
        bound = (button for button, keys in self._hub_info.get("keys", {}).items() if key in keys)
        if move := _KEY_MOVES.get(key) or BUTTON_MOVES.get(next(bound, "")):
            self.controllers.kind = None
            self.move(move)
        elif not self._hub_info:
            self._early_key = key

    def move(self, move: Move, *, reach_buttons: bool = True) -> None:
        self.hook.trouble = ""
        if not self.starting:
            self.navigation.move(move, reach_buttons=reach_buttons)
        self.starting &= move != "back"

    def click(self, path: Sequence[str]) -> None:
        self.hook.trouble, self.controllers.kind = "", None
        self.navigation.click(path)

    def drop(self, path: Path) -> None:
        self.hook.trouble = ""
        self.setup.choose_file(path)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        setup, self._hub_info = self.setup, hub_info
        if hub_info and self._early_key:
            self.press(self._early_key)
            self._early_key = ""
        if setup.is_for_a_crowd != self._was_for_a_crowd:
            self._crowd = self._was_for_a_crowd = setup.is_for_a_crowd
        seats = seats_in_charge(reading, crowd=self._crowd)
        for move in self.controllers.moves(seats, time.perf_counter()):
            self.move(move, reach_buttons=False)
        if any(seat.short_name and seat.presses for seat in seats):
            self._was_for_a_crowd = setup.is_for_a_crowd  # a lone phone does not shut itself out
        if self.controllers.start_share >= 1 or self.hook.asked == START:
            self.starting, self.hook.asked = True, None
        self.hook.seats = setup.players
        self._follow_choices()

    def remember(self) -> None:
        self.backdrop.remember()

    def step(self) -> None:
        self.backdrop.step()

    def restart(self) -> None:
        return

    def recover(self) -> None:
        return

    def feedback(self) -> Sequence[Feedback]:
        return ()

    def telemetry(self) -> Sequence[float]:
        return self.backdrop.telemetry()

    def stats(self) -> dict[str, object]:
        return {"next_scene": self._next_scene if self.finished else None}

    def _follow_choices(self) -> None:
        setup = self.setup
        if self.loading and self.loading.is_done():
            self._take_backdrop(self.loading)
        if self.loading or self.finished:
            return
        if (spec := setup.backdrop()) != self._drive.spec:
            self.loading = Loading(partial(Drive.from_spec, spec), setup.game, spec)
            return
        setup.remember()
        if setup.memory.trouble:
            self.hook.trouble, setup.memory.trouble = setup.memory.trouble, ""
        if self.starting or setup["quality"] != self._quality:
            self._leave(START if self.starting else MENU)
        elif self._drive.seated[0].needs_reset:
            self.backdrop.restart()

    def _take_backdrop(self, loading: Loading[Drive]) -> None:
        self.loading = None
        try:
            self._drive = loading.result()
            self.backdrop = DriveGame(self._drive)
        except UserError as error:
            self.hook.report(error)
            self.starting = False
            self.setup.go_back_to(self._drive.spec)

    def _strip(self) -> list[Tile]:
        dashboard = say("menu.open_dashboard"), "", say("menu.about.dashboard")
        return [
            start_tile(self.setup, self._start),
            *group_tiles(self.setup),
            Tile("dashboard", *dashboard, act=self._open_dashboard, is_button=True),
            Tile("quit", say("help.quit"), act=partial(self._leave, None), is_button=True),
        ]

    def _start(self) -> None:
        self.starting = True

    def _leave(self, next_scene: str | None) -> None:
        self.finished, self._next_scene = True, next_scene

    def _open_dashboard(self) -> None:
        self.setup.show("full_screen", False)  # or the browser might open unseen
        open_dashboard(self._hub_info, partial(setattr, self.hook, "trouble"))
