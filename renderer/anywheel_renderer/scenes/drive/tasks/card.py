"""What a task tells the driver. The screen and the headset show the same card."""

import math
from dataclasses import dataclass

from anywheel_renderer.graphics.hud import ACCENT, GOOD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.phrases import phrases, say
from anywheel_renderer.scenes.drive.tasks.task import Task
from anywheel_renderer.shell.overlay import MARGIN
from anywheel_renderer.shell.widgets import draw_bar, draw_notice, shortened, wrapped

CARD_POINTS = (640, 330)
BADGE_POINTS = (300, 130)
_RED = (214, 24, 20, 255)
_DARK = (*PANEL[:3], 235)
_TEXT = 23


@dataclass(frozen=True)
class Card:
    """With no body, it is a badge: one large word or figure."""

    title: str
    caption: str = ""
    body: str = ""
    prompt: str = ""
    held: float = 0.0
    alarm: bool = False

    @property
    def points(self) -> tuple[int, int]:
        return CARD_POINTS if self.body else BADGE_POINTS


def card_for(task: Task, device: str | None) -> Card | None:
    settings = task.course.settings
    if task.phase == "instructions":
        speed = say("task.held" if settings.hold_speed else "task.free", speed=round(settings.speed_kmh))
        speed = say("maps.held") if settings.hold_speed and task.course.signposted else speed
        prompt = f"task.start.{device}" if f"task.start.{device}" in phrases() else "task.start.other"
        instructions = "maps.follow" if task.course.signposted else f"task.{task.name}.instructions"
        body = f"{say(instructions)} {speed}"
        return Card(say(f"task.{task.name}.title"), task.caption, body, say(prompt), task.hold_share)
    if task.phase == "countdown":
        return Card(str(math.ceil(task.countdown_s)))
    if task.phase == "ended":
        return Card(say("task.timed_out" if task.timed_out else "task.done"))
    return Card(say("task.stop"), alarm=True) if task.course.stop_wanted else None


def paint(hud: Hud, card: Card, x: float, y: float, radius: float = 18) -> None:
    """With its top left corner at x, y."""
    width, height = card.points
    middle = x + width / 2
    hud.panel(x, y, width, height, _RED if card.alarm else _DARK, radius)
    if not card.body:
        size = min(96, int(96 * (width - 40) / hud.measure(card.title, 96, "display")))
        hud.text(middle, y + height / 2, card.title, size, WHITE, "centre", "display")
        return
    if card.caption:
        hud.text(middle, y + 27, shortened(hud, card.caption, 20, width - 60), 20, MUTED, "centre")
    hud.text(middle, y + (64 if card.caption else 52), card.title, 42, WHITE, "centre", "display")
    lines = wrapped(hud, card.body, _TEXT, width - 64)
    for row, line in enumerate(lines):
        hud.text(middle, y + 178 + 30 * (row - (len(lines) - 1) / 2), line, _TEXT, WHITE, "centre")
    hud.text(middle, y + height - 50, card.prompt, 21, ACCENT, "centre")
    draw_bar(hud, middle - 110, y + height - 26, 220, card.held if card.held > 0.03 else 0.0, GOOD)


def draw_on_screen(hud: Hud, task: Task, device: str | None) -> None:
    if card := card_for(task, device):
        paint(hud, card, (hud.width - card.points[0]) / 2, 130 if card.body else MARGIN)
    if task.refusing:
        draw_notice(hud, say("task.no_restart"), hud.height - 90, ACCENT, 19)


def draw_progress(hud: Hud, task: Task, x: float, y: float) -> None:
    """In the place of the lap times."""
    course = task.course
    hud.panel(x, y, 176, 102 if course.settings.hold_speed else 80)
    hud.text(x + 14, y + 17, say(f"task.{task.name}.title"), 14, ACCENT)
    hud.text(x + 14, y + 43, course.tally(task.now), 34, face="display")
    draw_bar(hud, x + 14, y + 66, 148, max(course.progress(task.now), 0.03), height=4)
    if course.settings.hold_speed:
        held_kmh = round(course.wanted_mps(task.now.s_m) * 3.6)
        hud.text(x + 14, y + 86, say("task.holding", speed=held_kmh), 14, MUTED)
