"""Before a race: each player's name on their colour, and what to do next."""

from anywheel_renderer.drive.racing.state import RaceState, Standing
from anywheel_renderer.graphics.hud import ACCENT, GOOD, MUTED, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.racing.words import (
    CARD,
    DARK,
    controller_name,
    draw_learner_plate,
    ink_of,
    name_of,
)
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_notice, shortened

_CODE_WIDTH = 210
_TICKET = 236, 122


def draw_lobby(hud: Hud, race: RaceState, code: JoinCard, title: str) -> None:
    seats = sorted(
        (it for it in race.standings if it.entrant.seat is not None), key=lambda it: it.entrant.seat or 0
    )
    rivals = len(race.standings) - len(seats)
    laps = say("race_hud.one_lap" if race.laps == 1 else "race_hud.laps", count=race.laps)
    facts = [laps, say("race_hud.one_rival" if rivals == 1 else "race_hud.rivals", count=rivals)]
    title = shortened(hud, title, 46, 520)
    hud.panel(MARGIN, MARGIN, max(hud.measure(title, 46, "display"), 220) + 44, 104, CARD, 16)
    hud.text(MARGIN + 22, MARGIN + 38, title, 46, WHITE, face="display")
    hud.text(MARGIN + 22, MARGIN + 80, " \u00b7 ".join(facts[: 1 + bool(rivals)]), 21, ACCENT)

    columns = min(len(seats), 4)
    rows, scale = -(-len(seats) // columns), min((hud.width - 2 * MARGIN) / columns / (_TICKET[0] + 10), 1.25)
    width, height = (scale * (side + 10) for side in _TICKET)
    top = hud.height - 66 - rows * height
    for k, standing in enumerate(seats):
        in_row = min(columns, len(seats) - k // columns * columns)
        x = hud.width / 2 + width * (k % columns - in_row / 2) + 5 * scale
        x = MARGIN if len(seats) == 1 else x  # clear of the car, which has the same colour
        _draw_ticket(hud, standing, x, top + height * (k // columns), scale)
    if race.left_s is not None:
        draw_notice(hud, say("race_hud.starts_in", seconds=int(race.left_s) + 1), top - 36, GOOD, 26)
    draw_notice(hud, say("race_hud.how"), hud.height - 38, WHITE, 19)
    code.draw(hud, hud.width - MARGIN - _CODE_WIDTH, MARGIN, _CODE_WIDTH)


def _draw_ticket(hud: Hud, standing: Standing, x: float, y: float, k: float) -> None:
    entrant, (width, height) = standing.entrant, (k * side for side in _TICKET)
    ink, free = ink_of(entrant.colour), entrant.kind is None
    hud.panel(x, y, width, height, CARD, 12 * k)
    hud.panel(x, y, width, 58 * k, (*ink[:3], 110) if free else ink, 12 * k)
    hud.text(
        x + 22 * k,
        y + 29 * k,
        str((entrant.seat or 0) + 1),
        34 * k,
        WHITE if free else DARK,
        "centre",
        "display",
    )
    name = say("race_hud.free") if free else name_of(hud, entrant, 26 * k, width - 56 * k)
    hud.text(x + 44 * k, y + 29 * k, name, 26 * k, WHITE if free else DARK)
    if free:
        hud.text(x + width / 2, y + 79 * k, say("race_hud.join"), 17 * k, WHITE, "centre")
        hud.text(x + width / 2, y + 103 * k, say("race_hud.or_rival"), 15 * k, MUTED, "centre")
        return
    words = say("race_hud.ready" if standing.ready else "race_hud.press")
    hud.text(
        x + width / 2, y + 79 * k, words, 21 * k, GOOD if standing.ready else ACCENT, "centre", "display"
    )
    level = controller_name(entrant.kind) + (
        f" \u00b7 {say('race_hud.beginner')}" if entrant.beginner else ""
    )
    hud.text(x + width / 2, y + 104 * k, level, 15 * k, MUTED, "centre")
    if entrant.beginner:
        draw_learner_plate(hud, x + (width + hud.measure(level, 15 * k)) / 2 + 13 * k, y + 104 * k, 15 * k)
