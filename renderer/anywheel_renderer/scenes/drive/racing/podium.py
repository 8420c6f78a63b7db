"""After a race: the winner's name, three steps, and the others. It leaves the middle and the sides clear."""

from anywheel_renderer.drive.racing.state import RaceState, Standing
from anywheel_renderer.graphics.hud import MUTED, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.racing.words import (
    CARD,
    DARK,
    MEDAL_INKS,
    controller_name,
    draw_learner_plate,
    draw_swatch,
    ink_of,
    name_of,
    ordinal,
    result_text,
)
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_notice

_STEP_WIDTH, _STEP_HEIGHTS = 204, (124, 98, 80)
_CHIP, _USUAL_CHIPS = 32, 6
_RISE_S = 0.5


def draw_podium(hud: Hud, race: RaceState) -> None:
    home = [it for it in race.standings[:3] if it.seconds is not None]
    title = say("race_hud.nobody")
    if home:
        title = say("race_hud.wins", name=name_of(hud, home[0].entrant, 50, 330))
    width = hud.measure(title, 50, "display") + 64
    hud.panel((hud.width - width) / 2, MARGIN + 8, width, 80, CARD, 40)
    hud.text(hud.width / 2, MARGIN + 48, title, 50, MEDAL_INKS[0], "centre", "display")
    if race.left_s is not None:
        draw_notice(hud, say("race_hud.next", seconds=int(race.left_s) + 1), MARGIN + 114, WHITE, 17)

    others = sorted(race.standings[len(home) :], key=lambda it: it.entrant.is_rival)
    del others[max(sum(not it.entrant.is_rival for it in others), _USUAL_CHIPS) :]  # no player is left out
    floor = hud.height - MARGIN - _CHIP * -(-len(others) // 3)
    for k, it in enumerate(sorted(others, key=lambda it: it.place)):
        x = hud.width / 2 + _STEP_WIDTH * (k % 3 - min(len(others) - k // 3 * 3, 3) / 2)
        _draw_chip(hud, race, it, x + 2, floor + 4 + _CHIP * (k // 3))
    for it, column, height in zip(home, (0, -1, 1), _STEP_HEIGHTS, strict=False):
        risen = min(max(race.phase_s / _RISE_S - (len(home) - it.place) * 0.6, 0.0), 1.0)
        if risen:
            x = hud.width / 2 + _STEP_WIDTH * (column - 0.5)
            _draw_step(hud, race, it, x + 2, floor - height + 60 * (1 - risen) ** 2, height)


def _draw_step(hud: Hud, race: RaceState, it: Standing, x: float, y: float, height: float) -> None:
    width, entrant = _STEP_WIDTH - 4, it.entrant
    hud.panel(x, y, width, height, MEDAL_INKS[it.place - 1], 10)
    hud.text(x + 34, y + 40, str(it.place), 62, DARK, "centre", "display")
    hud.text(x + width - 14, y + 28, result_text(race, it), 27, DARK, "right", "display")
    hud.text(x + width - 14, y + 57, controller_name(entrant.kind), 17, DARK, "right")
    hud.panel(x, y - 48, width, 44, CARD if entrant.is_rival else ink_of(entrant.colour), 10)
    name = name_of(hud, entrant, 25, width - 24 - 24 * entrant.beginner)
    middle = x + width / 2 - 12 * entrant.beginner
    hud.text(middle, y - 26, name, 25, WHITE if entrant.is_rival else DARK, "centre")
    if entrant.beginner:
        draw_learner_plate(hud, middle + hud.measure(name, 25) / 2 + 16, y - 26, 19)


def _draw_chip(hud: Hud, race: RaceState, it: Standing, x: float, y: float) -> None:
    width, middle, result = _STEP_WIDTH - 4, y + _CHIP / 2 - 2, result_text(race, it)
    hud.panel(x, y, width, _CHIP - 4, CARD, 8)
    hud.text(x + 36, middle, ordinal(it.place), 15, MUTED, "right")
    draw_swatch(hud, x + 47, middle, 5, it.entrant)
    name = name_of(hud, it.entrant, 16, width - 72 - hud.measure(result, 14) - 17 * it.entrant.beginner)
    hud.text(x + 58, middle, name, 16, MUTED if it.entrant.is_rival else WHITE)
    if it.entrant.beginner:
        draw_learner_plate(hud, x + 68 + hud.measure(name, 16), middle, 13)
    hud.text(x + width - 8, middle, result, 14, MUTED, "right")
