"""The clock, the spirit level and the result."""

import math

from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import stopwatch_text
from anywheel_renderer.scenes.ball.game import RESULT_S, Labyrinth, Phase
from anywheel_renderer.scenes.ball.layout import CLOCK_HEIGHT, LEVEL_HEIGHT, PANEL_WIDTH
from anywheel_renderer.scenes.ball.rolling import REBOUND, Point

_RAISED: Ink = (29, 39, 60, 255)  # the usual panel would vanish against the table
_DARK: Ink = (*PANEL[:3], 255)
_ETCHED: Ink = (16, 60, 30, 170)
_VIAL = 60
_BUBBLE = 13
_VIAL_G = 0.45


def draw_clock(hud: Hud, game: Labyrinth, x: float, y: float) -> None:
    """The open board has no goal, so there it shows the speed."""
    left, right = x + 14, x + PANEL_WIDTH - 14
    if not game.board.goal:
        hud.panel(x, y, PANEL_WIDTH, 76, _RAISED, 12)
        hud.text(left, y + 19, say("ball.speed"), 14, ACCENT)
        hud.text(left, y + 49, f"{game.ball.speed_mps:.2f}", 34, WHITE, "left", "display")
        hud.text(right, y + 54, "m/s", 17, MUTED, "right")
        return
    hud.panel(x, y, PANEL_WIDTH, CLOCK_HEIGHT, _RAISED, 12)
    hud.text(left, y + 19, say("ball.time"), 14, ACCENT)
    finished = game.phase is Phase.FINISHED
    hud.text(left, y + 49, stopwatch_text(game.timer_s), 34, GOOD if finished else WHITE, "left", "display")
    rows = (
        ("best", stopwatch_text(game.best_s), ACCENT),
        ("falls", str(game.falls), BAD if game.falls else WHITE),
    )
    for row, (label, value, ink) in enumerate(rows):
        hud.text(left, y + 85 + 23 * row, say(f"ball.{label}"), 16, MUTED)
        hud.text(right, y + 85 + 23 * row, value, 17, ink, "right")
    stages = len(game.board.checkpoints)
    pitch = (right - left + 4) / stages
    for stage in range(stages):
        ink = GOOD if finished or stage < game.checkpoint else FAINT
        hud.panel(left + stage * pitch, y + 129, pitch - 4, 7, ink, 3.5)


def draw_level(hud: Hud, game: Labyrinth, x: float, y: float) -> None:
    """A bull's-eye level, whose bubble rises to the high side, above the two modes."""
    hud.panel(x, y, PANEL_WIDTH, LEVEL_HEIGHT, _RAISED, 12)
    (right, forward), cx, cy = game.level.tilt, x + PANEL_WIDTH / 2, y + 104
    slope = math.hypot(right, forward)
    hud.text(x + 14, y + 19, say("ball.tilt"), 14, ACCENT)
    degrees = math.degrees(math.asin(min(slope, 1.0)))
    hud.text(x + PANEL_WIDTH - 14, y + 19, f"{degrees:.0f}\u00b0", 17, WHITE, "right")
    hud.dot(cx, cy, _VIAL + 9, (176, 128, 44, 255))
    hud.arc(cx, cy, _VIAL + 8, 4, (-115, 40), (255, 222, 140, 255))
    hud.dot(cx, cy, _VIAL + 2, (40, 92, 44, 255))
    hud.dot(cx, cy, _VIAL - 1, (112, 200, 92, 255))
    hud.dot(cx - 3, cy - 4, _VIAL - 11, (138, 218, 104, 255))
    reach = (_VIAL - _BUBBLE - 2) / max(slope, _VIAL_G)
    bx, by = cx - right * reach, cy + forward * reach
    hud.dot(bx, by, _BUBBLE + 1.5, (58, 130, 60, 255))
    hud.dot(bx, by, _BUBBLE, (226, 250, 200, 255))
    hud.dot(bx - 4, by - 5, 3.5, WHITE)
    for radius in (_BUBBLE + 5, 39):
        hud.arc(cx, cy, radius, 1.5, (-180, 180), _ETCHED)
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        hud.line((cx + dx * 19, cy + dy * 19), (cx + dx * 57, cy + dy * 57), 1.2, _ETCHED)
    half = PANEL_WIDTH / 2 - 10
    hud.panel(x + 10, y + 186, 2 * half, 30, _DARK, 15)
    for place, mode in enumerate(REBOUND):
        left, chosen = x + 10 + place * half, mode == game.mode
        if chosen:
            hud.panel(left, y + 186, half, 30, ACCENT, 15)
        hud.text(left + half / 2, y + 201, say(f"ball.{mode}"), 16, _DARK if chosen else MUTED, "centre")


def draw_result(hud: Hud, game: Labyrinth, middle: Point) -> None:
    x, y = middle
    hud.panel(x - 170, y - 88, 340, 176, (*PANEL[:3], 240), 18)
    title, ink = ("ball.record", GOOD) if game.is_record else ("ball.finished", ACCENT)
    hud.text(x, y - 54, say(title), 26, ink, "centre", "display")
    hud.text(x, y - 2, stopwatch_text(game.last_s), 60, WHITE, "centre", "display")
    hud.text(x, y + 55, say("ball.again", seconds=math.ceil(RESULT_S - game.phase_s)), 17, MUTED, "centre")
