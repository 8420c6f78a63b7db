"""Names, places, gaps and colours, as every race screen writes them."""

from functools import cache

from anywheel_renderer.drive.racing.state import Entrant, RaceState, Standing
from anywheel_renderer.graphics.hud import GOOD, PANEL, Hud, Ink
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.shell.names import shown_name

DARK: Ink = (*PANEL[:3], 255)
CARD: Ink = (*PANEL[:3], 225)
MEDAL_INKS: tuple[Ink, ...] = ((255, 205, 66, 255), (206, 214, 226, 255), (222, 142, 84, 255))


@cache
def ink_of(colour: str) -> Ink:
    red, green, blue = bytes.fromhex(colour[1:7])
    return red, green, blue, 255


def name_of(hud: Hud, entrant: Entrant, size: float, width: float) -> str:
    return shown_name(hud, entrant.name, entrant.short_name, size, width)


def ordinal(place: int) -> str:
    return say.get(f"race_hud.place_{place}", say("race_hud.place", place=place))


def controller_name(kind: str | None) -> str:
    return say.get(f"race_hud.{kind}", say.get(f"kind.{kind}", kind or ""))


def gap_text(seconds: float, decimals: int = 1) -> str:
    return f"{seconds:+.{decimals}f}".replace("-", "\u2212")


def result_text(race: RaceState, standing: Standing) -> str:
    """The winner's time, and the others' gaps."""
    if standing.seconds is None:
        return say("race_hud.unfinished") if race.phase == "podium" else gap_text(standing.gap_s)
    return lap_time(standing.seconds) if standing.place == 1 else gap_text(standing.gap_s, 2)


def draw_learner_plate(hud: Hud, x: float, y: float, size: float) -> None:
    """The beginner's mark, about this point. A learner's car carries an L in Britain and in Spain."""
    hud.panel(x - size / 2, y - size / 2, size, size, GOOD, size / 5.5)
    hud.text(x, y, "L", size * 0.86, DARK, "centre")


def draw_swatch(hud: Hud, x: float, y: float, radius: float, entrant: Entrant) -> None:
    hud.dot(x, y, radius + 1.5, (255, 255, 255, 150) if entrant.is_rival else DARK)
    hud.dot(x, y, radius, ink_of(entrant.colour))
