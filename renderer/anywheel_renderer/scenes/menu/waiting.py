"""What the window shows between two scenes, while the next one loads."""

from typing import Any

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.menu import cards
from anywheel_renderer.scenes.menu.loading import Loading
from anywheel_renderer.scenes.menu.pictures import Pictures
from anywheel_renderer.shell.display import Events
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.screen import display_for

_FRAME_S = 0.08  # few frames, since the loading shares this interpreter


def wait_for(loading: Loading[Any], shell: ShellOptions) -> Events:
    """Until it is done or the window is closed. Returns the keys that were pressed, and any dropped file."""
    display = display_for(shell, say("menu.title"))
    gpu = Gpu(display.context, QUALITIES["low"])
    hud, pictures, target = Hud(gpu), Pictures(gpu), None
    seen = Events()
    while not (seen.closed or loading.is_done(_FRAME_S)):
        events = display.poll(in_menu=False)
        seen = Events(
            events.closed, pressed=seen.pressed + events.pressed, dropped=events.dropped or seen.dropped
        )
        if min(display.size) > 0:
            target = target if target and target.size == display.size else Target(gpu, display.size)
            target.begin()
            hud.begin(target.size, cards.POINTS)
            cards.draw_title(hud)
            width, y = cards.CARD_WIDTH, hud.height / 2 - 52
            if texture := pictures.get(*loading.picture):
                y += width * 9 / 32
                box = ((hud.width - width) / 2, y - width * 9 / 16 - 10, width, width * 9 / 16)
                hud.picture(box, texture, radius=16)
            cards.draw_progress(hud, loading, y)
            hud.flush()
            gpu.fences.end_pass()
            display.present(target, paced=True)
            gpu.fences.end_pass()
    return seen
