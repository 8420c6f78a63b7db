"""What is shown while a race runs: the lights, places, laps, gaps and news for each driver."""

from anywheel_protocol import Reading
from anywheel_renderer.drive.racing.state import LIGHTS, Entrant, Guide, RaceState, Standing
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud, Ink, kept
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.scenes.drive.racing.words import (
    CARD,
    DARK,
    MEDAL_INKS,
    draw_learner_plate,
    draw_swatch,
    gap_text,
    ink_of,
    name_of,
    ordinal,
    result_text,
)
from anywheel_renderer.shell.overlay import MARGIN, draw_controls
from anywheel_renderer.shell.widgets import draw_notice

GO_S = 1.2
TOWER_WIDTH = 216
_NEWS_S = 2.5
_ROW = 27
_RED: Ink = (255, 48, 36, 255)


def draw_lights(hud: Hud, race: RaceState, y: float) -> None:
    """Red lights come on one by one, and turn green together."""
    going = race.phase == "racing"
    if race.phase != "lights" and not (going and race.time_s < GO_S):
        return
    hud.panel(hud.width / 2 - 39 * LIGHTS - 6, y - 44, 78 * LIGHTS + 12, 88, CARD, 44)
    for k in range(LIGHTS):
        x, lit = hud.width / 2 + 78 * (k - (LIGHTS - 1) / 2), going or k < race.lights
        ink = GOOD if going else _RED
        hud.dot(x, y, 36, (*ink[:3], 70) if lit else (0, 0, 0, 120))
        hud.dot(x, y, 30, ink if lit else FAINT)
    if going:
        _shout(hud, say("race_hud.go"), y + 92, 84, WHITE)


def _shout(hud: Hud, text: str, y: float, size: float, ink: Ink) -> None:
    hud.text(hud.width / 2 + size / 24, y + size / 24, text, size, DARK, "centre", "display")
    hud.text(hud.width / 2, y, text, size, ink, "centre", "display")


def draw_driver(hud: Hud, race: RaceState, reading: Reading, seat: int) -> None:
    """Whose pane this is, with the little wheel and pedals that show that they are heard."""
    if (own := race.of_seat(seat)) is None:
        return
    entrant, held = own.entrant, reading.seat(seat)
    name = name_of(hud, entrant, 26, 190)
    width = hud.measure(name, 26) + 28
    driving = not entrant.is_rival and own.seconds is None
    hud.panel(MARGIN, MARGIN, width + 78 * driving, 54)
    hud.panel(MARGIN, MARGIN, width, 54, ink_of(entrant.colour))
    hud.text(MARGIN + 14, MARGIN + 27, name, 26, DARK)
    if driving:
        draw_controls(hud, held, MARGIN + width + 8, MARGIN)
        if held.status != "live" and reading.connected:
            draw_notice(hud, say("input.not_connected"), hud.height - 44, BAD, 19)


def draw_place(hud: Hud, race: RaceState, own: Standing, x: float, y: float, *, neighbours: bool) -> None:
    """A panel 176 wide. With `neighbours`, it has the gaps to the cars ahead and behind."""
    near = [it for it in race.standings if abs(it.place - own.place) == 1 and neighbours and race.time_s]
    hud.panel(x, y, 176, 88 + 22 * len(near))
    place = ordinal(own.place)
    hud.text(x + 14, y + 31, place, 50, MEDAL_INKS[0] if own.place == 1 else WHITE, face="display")
    hud.text(x + 20 + hud.measure(place, 50, "display"), y + 41, f"/ {len(race.standings)}", 20, MUTED)
    if own.entrant.beginner:
        draw_learner_plate(hud, x + 156, y + 18, 18)
    hud.text(x + 14, y + 70, say("race_hud.lap", lap=own.lap, laps=race.laps), 16, ACCENT)
    hud.text(x + 162, y + 70, lap_time(own.seconds or race.time_s), 17, align="right")
    for row, other in enumerate(near):
        middle = y + 93 + 22 * row
        draw_swatch(hud, x + 19, middle, 4, other.entrant)
        hud.text(x + 30, middle, name_of(hud, other.entrant, 15, 86), 15, MUTED)
        gap = gap_text(own.gap_s - other.gap_s)
        hud.text(x + 162, middle, gap, 15, BAD if other.place < own.place else GOOD, "right")


def draw_tower(hud: Hud, race: RaceState, x: float, y: float, *, titled: bool) -> None:
    """Every car by place. A title gives the leader's lap and the time."""
    top = y + 5 + 34 * titled
    hud.panel(x, y, TOWER_WIDTH, top - y + _ROW * len(race.standings) + 5)
    if titled:
        lap = say("race_hud.lap", lap=race.standings[0].lap, laps=race.laps)
        hud.text(x + 12, y + 21, lap, 21, ACCENT, face="display")
        hud.text(x + TOWER_WIDTH - 12, y + 21, lap_time(race.time_s), 19, align="right")
    for row, it in enumerate(race.standings):
        gap = result_text(race, it) if race.time_s and (it.place > 1 or it.seconds) else ""
        _draw_row(hud, x, top + _ROW * (row + 0.5), it.place, it.entrant, gap, it.seconds is not None)


@kept
def _draw_row(
    hud: Hud, x: float, middle: float, place: int, entrant: Entrant, gap: str, finished: bool
) -> None:
    ink = MUTED if entrant.is_rival else WHITE
    if not entrant.is_rival:
        hud.panel(x + 4, middle - _ROW / 2 + 1, TOWER_WIDTH - 8, _ROW - 2, (255, 255, 255, 40), 6)
    hud.text(x + 26, middle, str(place), 17, ink, "right", "display")
    draw_swatch(hud, x + 40, middle, 6, entrant)
    name = name_of(hud, entrant, 17, 98 - 18 * entrant.beginner)
    hud.text(x + 53, middle, name, 17, ink)
    if entrant.beginner:
        draw_learner_plate(hud, x + 64 + hud.measure(name, 17), middle, 14)
    hud.text(x + TOWER_WIDTH - 11, middle, gap, 15, ACCENT if finished else ink, "right")


def draw_spare_cell(hud: Hud, race: RaceState, pixels: tuple[int, int]) -> None:
    """The tower, as large as fits, in the cell of a split screen that no player has."""
    height = 44 + _ROW * len(race.standings)
    hud.begin(pixels, (TOWER_WIDTH + 2 * MARGIN, height + 2 * MARGIN))
    draw_tower(hud, race, (hud.width - TOWER_WIDTH) / 2, (hud.height - height) / 2, titled=True)
    hud.flush()


def trouble_text(guide: Guide | None) -> str:
    if not (guide and guide.trouble) or guide.trouble == "asked":
        return ""
    if guide.untouchable:
        return say("race_hud.brought_up" if guide.trouble == "left behind" else "race_hud.put_back")
    return say("drive.wrong_way" if guide.trouble == "wrong way" else "race_hud.putting_back")


def draw_trouble(hud: Hud, guide: Guide | None) -> None:
    if guide and (text := trouble_text(guide)):
        draw_notice(hud, text, 170, GOOD if guide.untouchable else ACCENT, 22)


def draw_news(hud: Hud, race: RaceState, own: Standing) -> None:
    """A driver's last lap, finish, or time left."""
    if own.seconds is not None:
        _shout(hud, ordinal(own.place), hud.height * 0.3, 96, (*MEDAL_INKS, WHITE)[min(own.place, 4) - 1])
        draw_notice(hud, say("race_hud.finished", time=lap_time(own.seconds)), hud.height * 0.3 + 70)
    elif own.lap_times_s and race.time_s - sum(own.lap_times_s) < _NEWS_S:
        lap = say(
            "race_hud.last_lap" if own.lap == race.laps else "race_hud.lap", lap=own.lap, laps=race.laps
        )
        _shout(hud, lap, 118, 40, ACCENT)


def draw_time_left(hud: Hud, race: RaceState, y: float) -> None:
    racing = any(it.seconds is None and not it.entrant.is_rival for it in race.standings)
    if race.phase == "racing" and race.left_s is not None and racing:
        text = say("race_hud.time_left", seconds=int(race.left_s) + 1)
        hud.panel(hud.width / 2 - 95, y - 18, 190, 36, PANEL, 18)
        hud.text(hud.width / 2, y, text, 19, BAD if race.left_s < 10 else WHITE, "centre")
