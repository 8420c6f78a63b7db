"""A scene's view on a display, with the shell's overlay."""

from collections.abc import Callable

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import ACCENT, MUTED, Hud
from anywheel_renderer.graphics.quality import QUALITIES, quality_for
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.shell import overlay
from anywheel_renderer.shell.display import Display, Offscreen
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.phrases import say
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.xr.headset import Headset

_HINT_S = 8.0
_NOTICE_S = 10.0
_UNSEEN_SIZE = (64, 36)

MakeView = Callable[[Gpu, Headset], View]


def _open_display(options: ShellOptions, title: str) -> Display:
    if options.headless:
        return Offscreen(options.size)
    from anywheel_renderer.shell.window import Window  # pyglet's windows need a display even to be imported

    return Window(title, options.size)


class Screen:
    def __init__(self, options: ShellOptions, title: str, make_view: MakeView, link: Link) -> None:
        self.display = _open_display(options, title)
        context = self.display.context
        self.renderer: str = context.info["GL_RENDERER"]
        self.gpu = Gpu(context, QUALITIES[options.quality] if options.quality else quality_for(self.renderer))
        self.target: Target | None = None
        self._notice, self._notice_left_s = "", 0.0
        self.headset = Headset(self.gpu, link, self.tell, has_window=not options.headless)
        self.view = make_view(self.gpu, self.headset)
        self._hud, self._link = Hud(self.gpu), link
        self._help: list[tuple[str, str]] = []
        self._hint_left_s = 0.0 if options.headless else _HINT_S

    def tell(self, line: str) -> None:
        """Say something in the terminal, and for a while in the window."""
        print(line, flush=True)
        self._notice, self._notice_left_s = line, _NOTICE_S

    def toggle_help(self) -> None:
        self._hint_left_s = 0.0
        self._help = (
            [] if self._help else overlay.help_rows(self.view.controls(), self._link.hub_info.get("keys", {}))
        )

    def draw(self, between: float, elapsed_s: float) -> bool:
        """Draw and show one frame. False if there is nothing to draw on."""
        seen = min(self.display.size) > 0
        if not (seen or self.headset.stereo):
            self.headset.end_frame()
            return False
        size = self.display.size if seen else _UNSEEN_SIZE
        if self.target is None or self.target.size != size:
            self.target = Target(self.gpu, size)
            self.gpu.context.gc()
        hud = self._hud
        self.view.draw(
            Frame(
                self.target,
                hud,
                self._link.reading,
                self._link.hub_info,
                between,
                elapsed_s,
                bool(self._help),
            )
        )
        self.headset.end_frame()
        if not self.view.labels_inputs:
            overlay.draw_input_label(hud, self._link.reading)
        self._hint_left_s -= elapsed_s
        if self._hint_left_s > 0:
            overlay.draw_notice(hud, say("help.hint"), hud.height - 34, MUTED, 17)
        self._notice_left_s -= elapsed_s
        if self._notice_left_s > 0:
            overlay.draw_notice(hud, self._notice, 116, ACCENT, 19)
        if self._help:
            overlay.draw_help(hud, self._help)
        hud.flush()
        self.target.resolve()
        if seen:
            with self.gpu.in_gl:
                self.display.present(self.target, paced=self.headset.stereo is None)
        return True

    def close(self) -> None:
        self.headset.stop()
        self.view.close()
        self.display.close()
