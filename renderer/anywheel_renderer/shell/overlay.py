"""What the shell draws over every scene: the input label, the legend and the help."""

import math
from collections.abc import Mapping, Sequence

from anywheel_protocol import KINDS, Reading, SeatState
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud, Ink, kept
from anywheel_renderer.phrases import say, wording
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.shell import scene_catalogue
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.widgets import shortened

MARGIN = 16
LEGEND_HEIGHT = 52
_WINDOW_KEYS = (
    ("i", "help.input"),
    ("escape", "help.restart"),
    ("f2", "help.menu"),
    ("f11", "help.fullscreen"),
    ("f1", "help.close"),
)
_WIDEST_NAME = 230


def _kind_name(kind: str) -> str:
    return say.get(f"kind.{kind}", kind)


def is_called(seat: SeatState) -> bool:
    """Whether to tell the seat's phone to start. In a locked seat, as in a study, the host says when."""
    return seat.called and seat.status == "live" and not seat.locked


def with_deadline(words: str, seat: SeatState) -> str:
    return words if seat.idle_left_s is None else f"{words} \u00b7 {clock_text(math.ceil(seat.idle_left_s))}"


def input_status(reading: Reading, number: int = 0, own_name: str | None = None) -> tuple[str, str, Ink]:
    """The name of a seat's input, whether it is connected, and a colour for that."""
    seat = reading.seat(number)
    if not reading.connected:
        return say("input.none"), say("input.no_hub"), BAD
    if seat.kind is None:
        return say("input.none"), say("input.locked" if seat.locked else "input.waiting"), ACCENT
    name, own_name = _kind_name(seat.kind), own_name or seat.name
    if own_name and own_name.casefold() not in (seat.kind, name.casefold()):
        name = own_name if name.casefold() in own_name.casefold() else f"{name} \u00b7 {own_name}"
    if is_called(seat):
        return name, with_deadline(say("input.called"), seat), ACCENT
    status, ink = (
        (say("input.connected"), GOOD) if seat.status == "live" else (say("input.not_connected"), BAD)
    )
    if seat.locked or seat.pinned:
        status += " \u00b7 " + say("input.locked" if seat.locked else "input.pinned")
    return name, status, ink


def draw_input_label(
    hud: Hud, reading: Reading, number: int = 0, x: float = MARGIN, y: float = MARGIN
) -> None:
    seat = reading.seat(number)
    own_name = seat.name and shown_name(hud, seat.name, seat.short_name, 20, _WIDEST_NAME)
    width = _draw_label(hud, *input_status(reading, number, own_name), x, y)
    draw_controls(hud, seat, x + width + 4, y)


@kept
def _draw_label(hud: Hud, name: str, status: str, ink: Ink, x: float, y: float) -> float:
    """Returns the width of its words."""
    name = shortened(hud, name, 20, _WIDEST_NAME)
    width = max(hud.measure(name, 20), hud.measure(status, 15)) + 46
    hud.panel(x, y, width + 78, 54)
    hud.dot(x + 18, y + 27, 6, ink)
    hud.text(x + 33, y + 18, name, 20)
    hud.text(x + 33, y + 39, status, 15, MUTED)
    return width


def draw_controls(hud: Hud, seat: SeatState, x: float, y: float) -> None:
    """A little wheel and two pedals, so that a visitor sees at once that their controller is heard."""
    _draw_controls(hud, round(seat.steer * 120), round(seat.brake, 2), round(seat.throttle, 2), x, y)


@kept
def _draw_controls(hud: Hud, wheel_deg: int, brake: float, throttle: float, x: float, y: float) -> None:
    hud.arc(x + 19, y + 27, 17, 4, (-180, 180), FAINT)
    hud.arc(x + 19, y + 27, 17, 4, (wheel_deg - 16, wheel_deg + 16), WHITE)
    for left, value, ink in ((x + 45, brake, BAD), (x + 55, throttle, GOOD)):
        hud.panel(left, y + 10, 6, 34, FAINT, 3)
        if value > 0.02:
            hud.panel(left, y + 44 - 34 * value, 6, 34 * value, ink, 3)


def help_rows(
    controls: Sequence[tuple[str, str]], bindings: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """The keys and the words for each row. A control is shown as the keys that the hub binds to it."""

    def keys(names: str) -> str:
        bound = [bindings.get(name, [name]) for name in names.split()]
        choices = zip(*bound, strict=False)
        return "  /  ".join(" ".join(_key_label(key) for key in choice) for choice in choices)

    return [(keys(names), wording(phrase)) for names, phrase in controls]


def _key_label(key: str) -> str:
    return say.get(f"key.{key}", key.upper())


def _device_help(scene: str, kind: str | None) -> str:
    return scene_catalogue.words(scene, kind) if kind else ""


def draw_legend(hud: Hud, scene: str, kind: str | None, rows: Sequence[tuple[str, str]]) -> None:
    """The controls of the input in use, or as many of the keyboard's as fit."""
    words = _device_help(scene, kind)
    entries = (
        [(_kind_name(kind), words)]
        if kind and words
        else [(keys.partition("  /")[0], does) for keys, does in rows]
    )
    entries += help_rows((("f1", "help.title"), ("f2", "help.menu")), {})
    widths = [hud.measure(keys, 16) + hud.measure(does, 16) + 30 for keys, does in entries]
    while sum(widths) > hud.width - 3 * MARGIN and len(entries) > 1:
        dropped = -3 if len(entries) > 3 else -1
        del entries[dropped], widths[dropped]
    x, y = (hud.width - sum(widths)) / 2, hud.height - LEGEND_HEIGHT / 2
    hud.panel(x - 6, y - 16, sum(widths) + 12, 32, PANEL, 16)
    for (keys, does), width in zip(entries, widths, strict=True):
        hud.text(x + 11, y, keys, 16, ACCENT)
        hud.text(x + width - 11, y, does, 16, WHITE, "right")
        x += width


def draw_help(
    hud: Hud, scene: str, rows: Sequence[tuple[str, str]], *, live: bool = True, footnote: str = ""
) -> None:
    rows = [*rows, *help_rows([row for row in _WINDOW_KEYS if live or row[0] not in ("i", "f2")], {})]
    devices = [(_kind_name(kind), words) for kind in KINDS if (words := _device_help(scene, kind))]
    pitch = min(30, (hud.height - 130) / (len(rows) + len(devices)))
    split = max(hud.measure(keys, 19) for keys, _ in (*rows, *devices)) + 36
    width = split + max(hud.measure(words, 19) for _, words in (*rows, *devices)) + 60
    height = pitch * (len(rows) + len(devices)) + 112
    x, y = (hud.width - width) / 2, (hud.height - height) / 2
    hud.panel(x, y, width, height, (*PANEL[:3], 245), 16)
    hud.text(hud.width / 2, y + 36, say("help.title"), 28, WHITE, "centre", "display")
    hud.text(hud.width / 2, y + height - 19, footnote, 14, MUTED, "centre")
    y += 80
    for group in (rows, devices):
        for keys, words in group:
            hud.text(x + split, y, keys, 19, ACCENT, "right")
            hud.text(x + split + 24, y, words, 19)
            y += pitch
        y += 16
