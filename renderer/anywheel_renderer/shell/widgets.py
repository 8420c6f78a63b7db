"""The small parts that the overlay and the scenes' instruments are made of."""

from anywheel_renderer.graphics.hud import ACCENT, FAINT, PANEL, WHITE, Hud, Ink, kept


def shortened(hud: Hud, text: str, size: float, width: float) -> str:
    """As much of a name as fits."""
    while len(text) > 1 and hud.measure(text, size) > width:
        text = text[:-2] + "\u2026"
    return text


def wrapped(hud: Hud, text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and hud.measure(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@kept
def draw_notice(
    hud: Hud, text: str, y: float, ink: Ink = WHITE, size: float = 22, x: float | None = None
) -> None:
    """One line on a pill, centred on `x` or on the picture. A long one shrinks to fit."""
    size = min(size, int(size * (hud.width - 80) / max(hud.measure(text, size), 1)))
    width = hud.measure(text, size) + 2 * size
    x = hud.width / 2 if x is None else x
    hud.panel(x - width / 2, y - size, width, 2 * size, PANEL, size)
    hud.text(x, y, text, size, ink, "centre")


def draw_bar(
    hud: Hud, x: float, y: float, width: float, share: float, ink: Ink = ACCENT, height: float = 6
) -> None:
    """A track that is filled from the left."""
    hud.panel(x, y, width, height, FAINT, height / 2)
    if share > 0:
        hud.panel(x, y, width * min(share, 1.0), height, ink, height / 2)
