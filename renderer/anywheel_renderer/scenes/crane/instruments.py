"""The panels over the yard: the modes, the tallest stack, and what to do next."""

from anywheel_renderer.graphics.hud import ACCENT, BAD, GOOD, MUTED, PANEL, WHITE, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.crane.game import Crane
from anywheel_renderer.scenes.crane.levers import MODES

WIDTH, HEIGHT = 236, 196

_PAD = 14
_ROW = 34
_ROPE_MODE = MODES.index(("slew", "rope"))


def _button(name: str, kind: str | None) -> str:
    """What the input in use calls its `action` or `mode`."""
    device = kind if kind in ("microbit", "phone", "gamepad", "board") else "keyboard"
    return say(f"crane.{name}_{device}")


def draw_modes(hud: Hud, crane: Crane, kind: str | None, x: float, y: float) -> None:
    right = x + WIDTH - _PAD
    hud.panel(x, y, WIDTH, 144)
    hud.text(x + _PAD, y + 19, say("crane.mode").upper(), 15, ACCENT)
    hud.text(right, y + 19, _button("mode", kind), 15, MUTED, "right")
    for mode, (across, along) in enumerate(MODES):
        top, ink = y + 35 + mode * _ROW, MUTED
        if mode == crane.mode:
            hud.panel(x + 7, top, WIDTH - 14, _ROW, ACCENT, 7)
            ink = (*PANEL[:3], 255)
        hud.text(x + _PAD, top + _ROW / 2, "← → " + say(f"crane.{across}"), 18, ink)
        hud.text(x + WIDTH / 2 + 4, top + _ROW / 2, "↑ ↓ " + say(f"crane.{along}"), 18, ink)
    hud.panel(x, y + HEIGHT - 44, WIDTH, 44)
    hud.text(x + _PAD, y + HEIGHT - 22, say("crane.tallest"), 17, MUTED)
    hud.text(right, y + HEIGHT - 22, str(crane.tallest_stack), 28, WHITE, "right", "display")


def advice(crane: Crane, kind: str | None) -> tuple[str, Ink]:
    load, action = crane.load, _button("action", kind)
    over_crate = load.landing(crane.crates)[2] > 0
    if crane.cheer_s:
        return say("crane.stacked", count=crane.last_stack), GOOD
    if crane.blocked:
        return say("crane.blocked"), BAD
    if load.crate:
        return (say("crane.drop", button=action), GOOD) if over_crate else (say("crane.carry"), WHITE)
    if load.pickable(crane.crates):
        return say("crane.pick", button=action), GOOD
    if not over_crate:
        return say("crane.aim"), WHITE
    if crane.mode == _ROPE_MODE:
        return say("crane.lower"), WHITE
    return say("crane.choose_rope", button=_button("mode", kind)), WHITE
