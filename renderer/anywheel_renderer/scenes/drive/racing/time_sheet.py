"""A time trial's screens: the clock with its sectors, the medals, and the boards of the day."""

from collections.abc import Sequence

from anywheel_renderer.drive.racing.state import RaceState
from anywheel_renderer.drive.racing.time_trial_state import SECTORS, BoardRow, TimeTrialState
from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.scenes.drive.racing.words import (
    CARD,
    DARK,
    MEDAL_INKS,
    controller_name,
    draw_learner_plate,
    gap_text,
)
from anywheel_renderer.shell.names import shown_name
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_notice

_BOARD_WIDTH, _ROW = 320, 27
_SPLIT_S = 2.5


def draw_clock(hud: Hud, race: RaceState, trial: TimeTrialState, x: float, y: float) -> None:
    """A panel 176 wide: the time, and each sector against the driver's best."""
    hud.panel(x, y, 176, 58 + 22 * SECTORS)
    hud.text(x + 14, y + 28, lap_time(race.standings[0].seconds or race.time_s), 38, face="display")
    if race.standings[0].entrant.beginner:
        draw_learner_plate(hud, x + 158, y + 18, 16)
    for k in range(SECTORS):
        middle = y + 63 + 22 * k
        hud.text(x + 14, middle, say("race_hud.sector", number=k + 1), 15, MUTED)
        if k < len(trial.sectors_s):
            hud.text(x + 102, middle, f"{trial.sectors_s[k]:.2f}", 17, WHITE, "right")
            if trial.best_sectors_s:
                gap_s = trial.sectors_s[k] - trial.best_sectors_s[k]
                hud.text(x + 164, middle, gap_text(gap_s, 2), 15, GOOD if gap_s <= 0 else BAD, "right")
        else:
            hud.panel(x + 62, middle - 1, 40, 2, FAINT, 1)


def draw_split(hud: Hud, race: RaceState, trial: TimeTrialState) -> None:
    """For a moment after a sector, how far ahead or behind the driver's best the whole run is."""
    if trial.sectors_s and trial.best_sectors_s and race.time_s - sum(trial.sectors_s) < _SPLIT_S:
        gap_s = sum(trial.sectors_s) - sum(trial.best_sectors_s[: len(trial.sectors_s)])
        draw_notice(hud, gap_text(gap_s, 2), 110, GOOD if gap_s <= 0 else BAD, 30)


def draw_sheet(hud: Hud, race: RaceState, trial: TimeTrialState) -> None:
    """Before a run and after it."""
    y = _draw_board(hud, say("race_hud.today"), trial.today, MARGIN + 70, by_controller=False)
    if trial.by_controller:
        _draw_board(hud, say("race_hud.by_controller"), trial.by_controller, y + 10, by_controller=True)
    seconds, middle = race.standings[0].seconds, hud.width / 2
    if race.phase == "podium":
        medal = trial.medal_for(seconds)
        title = say("race_hud.unfinished") if seconds is None else lap_time(seconds)
        hud.panel(middle - 130, MARGIN, 260, 120, CARD, 18)
        hud.text(
            middle, MARGIN + 42, title, 56, WHITE if medal is None else MEDAL_INKS[medal], "centre", "display"
        )
        hud.text(middle, MARGIN + 94, _verdict(seconds, trial), 19, GOOD, "centre")
    for k, target_s in enumerate(trial.medals_s):
        won = (
            best_s := min(filter(None, (seconds, sum(trial.best_sectors_s))), default=None)
        ) and best_s <= target_s
        x, y = middle + 156 * (k - 1.5) + 3, hud.height - 134
        hud.panel(x, y, 150, 58, MEDAL_INKS[k] if won else CARD, 14)
        hud.dot(x + 28, y + 29, 17, DARK if won else MEDAL_INKS[k])
        hud.text(x + 28, y + 29, str(k + 1), 22, MEDAL_INKS[k] if won else DARK, "centre", "display")
        hud.text(x + 54, y + 17, say(f"race_hud.medal_{k}"), 15, DARK if won else MUTED)
        hud.text(x + 54, y + 39, lap_time(target_s), 21, DARK if won else WHITE, face="display")
    draw_notice(
        hud,
        say("race_hud.again" if race.phase == "podium" else "race_hud.set_off"),
        hud.height - 42,
        ACCENT,
        19,
    )


def _verdict(seconds: float | None, trial: TimeTrialState) -> str:
    if seconds is None:
        return ""
    if trial.today and seconds <= trial.today[0].seconds + 1e-6:
        return say("race_hud.best_today")
    gap_s = seconds - sum(trial.best_sectors_s)
    return (
        say("race_hud.off_best", gap=gap_text(gap_s, 2))
        if trial.best_sectors_s and gap_s > 0
        else say("race_hud.own_best")
    )


def _draw_board(hud: Hud, title: str, rows: Sequence[BoardRow], y: float, *, by_controller: bool) -> float:
    """Returns where it ends."""
    x, height = MARGIN, 48 + _ROW * max(len(rows), 1)
    hud.panel(x, y, _BOARD_WIDTH, height, CARD, 14)
    hud.text(x + 14, y + 23, title, 20, ACCENT, face="display")
    if not rows:
        hud.text(x + 14, y + 54, say("open_day.no_laps"), 17, MUTED)
    for k, row in enumerate(rows):
        middle = y + 54 + _ROW * k
        words = [
            shown_name(hud, row.name, row.short_name, 17, 92 - 16 * row.beginner),
            controller_name(row.kind),
        ]
        first, second = words[::-1] if by_controller else words
        hud.text(x + 24, middle, str(k + 1), 17, MUTED, "right", "display")
        hud.text(x + 34, middle, first, 17)
        hud.text(x + 136, middle, second, 15, MUTED)
        if row.beginner:
            draw_learner_plate(hud, x + 236, middle, 14)
        hud.text(x + _BOARD_WIDTH - 14, middle, lap_time(row.seconds), 17, align="right")
    return y + height
