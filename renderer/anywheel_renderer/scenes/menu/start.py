"""Runs one scene after another in one window, as the menus and the dashboard ask for them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from msgspec import structs

from anywheel_plumbing.folders import config_folder
from anywheel_plumbing.language import use_language
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.modes import mode_name
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes import MENU
from anywheel_renderer.scenes.menu.choices import DRIVES, GAMES
from anywheel_renderer.scenes.menu.dashboard import Dashboard
from anywheel_renderer.scenes.menu.hub_hook import HubHook
from anywheel_renderer.scenes.menu.loading import Loading
from anywheel_renderer.scenes.menu.memory import Memory
from anywheel_renderer.scenes.menu.setup import Setup
from anywheel_renderer.scenes.menu.tiles import START
from anywheel_renderer.shell import scene_catalogue
from anywheel_renderer.shell.display import Events
from anywheel_renderer.shell.options import ShellOptions

T = TypeVar("T")
Run = Callable[[], dict[str, Any]]


class _Closed(Exception):
    """The window was closed while something loaded."""


def remembered() -> Setup:
    return Setup(Memory(config_folder() / "menu.json"))


class SceneLoop:
    def __init__(self, shell: ShellOptions, setup: Setup) -> None:
        assert shell.session
        self._shell, self._session, self._setup = shell, shell.session, setup
        self._dashboard = Dashboard(shell.hub)
        self._hook = HubHook(setup, shell.session, self._dashboard)
        self._last_drive = DriveSpec()
        self._while_loading = Events()
        self._has_played = False
        if shell.quality:
            setup.show("quality", shell.quality)

    def close(self) -> None:
        self._dashboard.close()

    def open_with_menu(self) -> None:
        use_language(str(self._setup["language"]))
        self._session.hooks.append(self._hook)
        for line in scene_catalogue.left_out():
            print(line, flush=True)
        with suppress(_Closed):
            self._follow(MENU)

    def open_with(self, run: Run, scene: str, spec: DriveSpec | None, *, undisturbed: bool) -> None:
        """A scene from the command line. If `undisturbed`, only the window's keys and mouse can end it."""
        setup = self._setup
        setup.show("language", say.language)
        setup.show("quality", self._shell.quality)
        setup.show("full_screen", False)
        if spec:
            setup.adopt(spec)
        elif scene in GAMES:
            setup.show("game", scene)
        self._session.hooks += [] if undisturbed else [self._hook]
        if spec and mode_name(spec) == "time-trial":  # a phone in another seat would never have its turn
            self._hook.seats = 1
        next_scene = self._play(run, scene, spec)
        self._session.hooks[:] = [self._hook]
        with suppress(_Closed):
            while next_scene == "drive" == scene:  # on a dropped map, it is still the command's own drive
                next_scene = self._run_scene(next_scene)
            self._shell = replace(
                self._shell, seconds=None, frame_rate=None, screenshot=None, telemetry=None, stats=None
            )
            self._follow(next_scene)

    def _follow(self, scene: str | None) -> None:
        while scene:
            scene = self._run_menu() if scene == MENU else self._run_scene(scene)

    def _options(self) -> ShellOptions:
        quality = self._setup["quality"]
        return replace(self._shell, quality=None if quality is None else str(quality))

    def _run_scene(self, scene: str) -> str | None:
        """`START` is the game that has been chosen, and "drive" the last drive again."""
        setup, spec = self._setup, self._last_drive if scene == "drive" else None
        if scene == START:
            self._hook.seats = setup.players
            scene, spec = ("drive", setup.spec()) if setup.game in DRIVES else (setup.game, None)
        try:
            run = self._load(partial(scene_catalogue.prepare, scene, self._options(), spec), scene, spec)
        except UserError as error:
            self._hook.report(error)
            return MENU
        self._hook.trouble = ""
        setup.remember()
        try:
            return self._play(run, scene, spec)
        except scene_catalogue.SceneFault as fault:
            self._hook.report(fault)
            return MENU

    def _play(self, run: Run, scene: str, spec: DriveSpec | None) -> str | None:
        game = mode_name(spec) if spec else scene
        self._hook.begin("playing", game if game in GAMES else DRIVES[0])
        self._has_played = True
        stats = run()
        if spec:
            self._last_drive = stats.get("next_spec") or structs.replace(spec, clear_laps=False)
        if "next_spec" in stats:  # a map was dropped on it
            self._setup.choose("world", self._last_drive.world)
        next_scene: str | None = stats.get("next_scene")
        return next_scene

    def _run_menu(self) -> str | None:
        from anywheel_renderer.drive.drive import Drive
        from anywheel_renderer.scenes.menu.game import MenuGame
        from anywheel_renderer.scenes.menu.view import MenuView
        from anywheel_renderer.shell.loop import run

        def load_menu(spec: DriveSpec) -> Drive:
            for fault in scene_catalogue.load_for_menu():  # each tile tells its own, too
                print(fault, flush=True)
            return Drive.from_spec(spec)

        setup, faults = self._setup, ["world", "car"]
        while True:
            try:
                spec = setup.backdrop()
                drive = self._load(partial(load_menu, spec), MENU, spec)
                break
            except UserError as error:
                if not faults:
                    raise
                self._hook.report(error)
                setup.forget(faults.pop(0))
        game = MenuGame(setup, self._hook, drive, first=not self._has_played)
        del drive  # or its world would outlive its time as the backdrop
        for key in () if self._has_played else self._while_loading.pressed:
            game.press(key)
        if self._while_loading.dropped:
            game.drop(self._while_loading.dropped)
        next_scene: Any = MENU
        while next_scene == MENU:  # again, at another quality
            game.begin()
            self._hook.begin("menu")
            next_scene = run(self._options(), game, lambda gpu, _: MenuView(gpu, game), [game])["next_scene"]
        return str(next_scene) if next_scene else None

    def _load(self, load: Callable[[], T], scene: str, spec: DriveSpec | None) -> T:
        from anywheel_renderer.scenes.menu.waiting import wait_for

        self._hook.begin("loading")
        loading = Loading(load, scene, spec)
        self._while_loading = wait_for(loading, self._shell)
        if self._while_loading.closed:
            raise _Closed
        return loading.result()
