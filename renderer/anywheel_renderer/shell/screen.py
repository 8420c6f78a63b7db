"""A scene's view on a display, with the shell's overlay."""

import gc
from collections.abc import Callable
from functools import partial

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, MUTED, Hud
from anywheel_renderer.graphics.quality import QUALITIES, quality_for
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes import MENU
from anywheel_renderer.shell import overlay, scene_catalogue
from anywheel_renderer.shell.adaptation import Adaptation
from anywheel_renderer.shell.dashboard_link import open_dashboard
from anywheel_renderer.shell.display import Display, Events, Offscreen
from anywheel_renderer.shell.hub_watch import HubWatch
from anywheel_renderer.shell.menu import Entry, Menu
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.seat_feed import SeatFeed
from anywheel_renderer.shell.widgets import draw_notice
from anywheel_renderer.shell.xr.headset import Headset

_HINT_S = 8.0
_NOTICE_S = 10.0
_MOST_SCENES = 12  # that fit in the small menu
_UNSEEN_SIZE = (64, 36)

MakeView = Callable[[Gpu, Headset], View]


def display_for(options: ShellOptions, title: str) -> Display:
    """The session's, cleared of what the last scene left in it, or else a new one."""
    session = options.session
    if session and session.display:
        gc.collect()
        session.display.context.gc()
        session.display.begin(title)
        return session.display
    display = _open_display(options, title)
    if session:
        session.display = display
    return display


def _open_display(options: ShellOptions, title: str) -> Display:
    if options.headless:
        return Offscreen(options.size)
    from anywheel_renderer.shell.window import Window  # pyglet's windows need a display even to be imported

    return Window(title, options.size)


class Screen:
    def __init__(self, options: ShellOptions, scene: str, make_view: MakeView, link: SeatFeed) -> None:
        self.display = display_for(options, scene_catalogue.words(scene, "title"))
        self._owns_display = options.session is None
        self._scene = scene
        self._menu: Menu | None = None
        self.leaving = False
        self.next_scene: str | None = None
        context = self.display.context
        self.renderer: str = context.info["GL_RENDERER"]
        quality = QUALITIES[options.quality] if options.quality else quality_for(self.renderer)
        self.gpu = Gpu(context, quality, check_gl=options.check_gl)
        self.target: Target | None = None
        self._notice, self._notice_left_s = "", 0.0
        self.headset = Headset(self.gpu, link, self.tell, has_window=not options.headless)
        self.view = make_view(self.gpu, self.headset)
        self._hud, self._link = Hud(self.gpu), link
        self._adaptation = Adaptation(self.gpu, self.display.refresh_hz) if options.adapts else None
        self._hub_watch = HubWatch()
        self._help = False
        self._hint_left_s = _HINT_S if self.view.live and self.view.hints and not options.headless else 0.0

    def stats(self) -> dict[str, object]:
        context = self.gpu.context
        found = {"renderer": self.renderer, "gl_version": context.info["GL_VERSION"]}
        return {"quality": self.gpu.quality.name, **found, **self.scale_stats(), **self.headset.stats()}

    def scale_stats(self) -> dict[str, object]:
        adaptation = self._adaptation
        scale, lowest = (adaptation.scale, adaptation.lowest_scale) if adaptation else (1.0, 1.0)
        shares = {"scale": scale, "lowest_scale": lowest, "detail": self.gpu.detail}
        return {"adapts": bool(adaptation)} | {key: round(share, 3) for key, share in shares.items()}

    def tell(self, line: str) -> None:
        """Say something in the terminal, and for a while in the window."""
        print(line, flush=True)
        self._notice, self._notice_left_s = line, _NOTICE_S

    def poll(self) -> Events:
        """Work the help, the menu and the mouse, and return the events with the keys that are left."""
        events = self.display.poll(in_menu=self._menu is not None)
        self.leaving |= events.closed
        if events.dropped:
            self.view.drop(events.dropped)
        if self.view.takes_events:
            if self._help or "f1" in events.pressed:  # any key or click closes the help
                self._help ^= bool(events.pressed or events.clicks)
            else:
                self.view.take(events)
            return Events(held=None if events.held is None else [])
        if self._menu and events.pointer:
            self._menu.point_at(*events.pointer)
        for button, x, y in events.clicks:
            if button == "right":
                self._open_menu((x, y))
            elif self._menu:
                self._menu.point_at(x, y)
                self._accept_menu(self._menu)
            else:
                self.view.click(x, y)
        if events.commands:
            events.commands = [key for key in events.commands if not self._take_key(key)]
        return events

    def _take_key(self, key: str) -> bool:
        if key == "f1" or (key == "escape" and self._help and not self._menu):
            self._help, self._hint_left_s = not self._help, 0.0
        elif self._menu and key in ("f2", "escape"):
            self._menu = None
        elif key == "f2":
            self._open_menu(None)
        elif self._menu and key in ("up", "down"):
            self._menu.step(1 if key == "down" else -1)
        elif self._menu and key == "enter":
            self._accept_menu(self._menu)
        else:
            return key in ("up", "down", "enter")  # pressed just as the menu closed
        return True

    def _open_menu(self, at: tuple[float, float] | None) -> None:
        others = [
            Entry(scene_catalogue.words(scene, "name"), partial(self._leave, scene))
            for scene in scene_catalogue.in_menu()[:_MOST_SCENES]
            if scene != self._scene and self.view.live
        ]
        main, last = [], [Entry(say("help.quit"), partial(self._leave, None))]
        if self.view.live:
            main.append(Entry(say("menu.name"), partial(self._leave, MENU)))
            last.insert(0, Entry(say("menu.open_dashboard"), self._open_dashboard))
        self._menu = Menu([main, self.view.menu(), others, last], at)

    def _open_dashboard(self) -> None:
        self.display.full_screen = False  # or the browser might open unseen
        open_dashboard(self._link.hub_info, self.tell)

    def _accept_menu(self, menu: Menu) -> None:
        self._menu = None
        menu.accept()

    def _leave(self, next_scene: str | None) -> None:
        self.leaving, self.next_scene = True, next_scene

    def _keys(self) -> list[tuple[str, str]]:
        return overlay.help_rows(self.view.controls(), self._link.hub_info.get("keys", {}))

    def _picture_words(self) -> str:
        quality = say(f"picture.{self.gpu.quality.name}")
        if self._adaptation:
            return say("picture.adapting", quality=quality, percent=100 * self._adaptation.scale)
        return say("picture.steady", quality=quality)

    def draw(self, between: float, elapsed_s: float) -> bool:
        """Draw and show one frame. False if there is nothing to draw on."""
        seen = min(self.display.size) > 0
        if not (seen or self.headset.stereo):
            self.headset.end_frame()
            return False
        size = self.display.size if seen else _UNSEEN_SIZE
        if self.target is None or self.target.size != size:
            self.target = Target(self.gpu, size)
        self.gpu.context.gc()  # frees what the last frame dropped
        if self._adaptation:
            self._adaptation.begin_frame(self.target, elapsed_s, in_headset=self.headset.active)
        hud = self._hud
        self.view.draw(
            Frame(
                self.target,
                hud,
                self._link.reading,
                self._link.hub_info,
                between,
                elapsed_s,
                self._help,
            )
        )
        self.headset.end_frame()
        if not self.view.labels_inputs:
            overlay.draw_input_label(hud, self._link.reading)
        self._hint_left_s -= elapsed_s
        if self.view.shows_legend:
            overlay.draw_legend(hud, self._scene, self._link.reading.seat(0).kind, self._keys())
        elif self._hint_left_s > 0:
            draw_notice(hud, say("help.hint"), hud.height - 34, MUTED, 17)
        if self.view.live and (news := self._hub_watch.follow(self._link.reading, elapsed_s)):
            self._notice, self._notice_left_s = say(news), _NOTICE_S
        self._notice_left_s -= elapsed_s
        if self._notice_left_s > 0:
            draw_notice(hud, self._notice, 116, ACCENT, 19)
        if self._help:
            overlay.draw_help(
                hud, self._scene, self._keys(), live=self.view.live, footnote=self._picture_words()
            )
        if self._menu:
            self._menu.draw(hud)
        hud.flush()
        self.target.resolve()
        with self.gpu.in_gl:
            self.gpu.fences.end_pass()
            if seen:
                self.display.present(self.target, paced=self.headset.stereo is None)
                self.gpu.fences.end_pass()
        self.gpu.errors.check()
        return True

    def close(self) -> None:
        self.headset.stop()
        self.view.close()
        if self._owns_display:
            self.display.close()
