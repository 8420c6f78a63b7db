"""What the cards beside the matrix say: the score, the points and the registers. And the ending."""

from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.blocks.game import POINTS, Blocks, Phase
from anywheel_renderer.scenes.blocks.max7219 import row_values
from anywheel_renderer.scenes.blocks.pieces import SIZE

CARD_WIDTH = 196


def draw_figures(hud: Hud, game: Blocks, x: float, y: float) -> None:
    draw_title(hud, x, y, "blocks.score")
    ink = GOOD if game.phase is Phase.CLEARING else WHITE
    hud.text(x + CARD_WIDTH / 2, y + 92, str(game.score), 68, ink, "centre", "display")
    figures = (("rows", game.rows_cleared), ("level", game.level), ("best", game.best))
    for number, (key, value) in enumerate(figures):
        _draw_entry(hud, x, y + 192 + 66 * number, say(f"blocks.{key}"), str(value))


def draw_points(hud: Hud, x: float, y: float) -> None:
    draw_title(hud, x, y, "blocks.points")
    for rows, points in enumerate(POINTS[1:], 1):
        name = say("blocks.one_row") if rows == 1 else say("blocks.some_rows", count=rows)
        _draw_entry(hud, x, y + 32 + 66 * rows, name, str(points))


def draw_registers(hud: Hud, game: Blocks, x: float, y: float) -> None:
    for row, value in enumerate(row_values(game.lights())):
        down = y + 62 + 30 * row
        hud.text(x + 18, down, str(row + 1), 16, MUTED)
        for bit in range(SIZE):
            on = value >> (SIZE - 1 - bit) & 1
            hud.text(x + 48 + 12.5 * bit, down, str(on), 17, ACCENT if on else FAINT, "centre")
        hud.text(x + CARD_WIDTH - 18, down, f"{value:02X}", 17, WHITE if value else FAINT, "right")


def draw_ending(hud: Hud, game: Blocks, x: float, y: float) -> None:
    title, ink = ("blocks.over", BAD) if game.phase is Phase.OVER else ("blocks.finished", GOOD)
    hud.panel(x - 232, y - 52, 464, 104, (*PANEL[:3], 250), 16)
    hud.text(x, y - 16, say(title), 42, ink, "centre", "display")
    hud.text(x, y + 27, say("blocks.again"), 18, WHITE, "centre")


def draw_title(hud: Hud, x: float, y: float, phrase: str) -> None:
    hud.text(x + 18, y + 26, say(phrase).upper(), 16, ACCENT)


def _draw_entry(hud: Hud, x: float, y: float, name: str, value: str) -> None:
    hud.panel(x + 18, y - 33, CARD_WIDTH - 36, 1, FAINT, 0)
    hud.text(x + 18, y, name, 20, MUTED)
    hud.text(x + CARD_WIDTH - 20, y, value, 30, WHITE, "right", "display")
