"""The panels beside the arena: laps, live sensors, and what the program says."""

from anywheel_renderer.graphics.hud import ACCENT, BAD, FAINT, GOOD, MUTED, PANEL, WHITE, Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import stopwatch_text
from anywheel_renderer.scenes.rover.game import Rover
from anywheel_renderer.scenes.rover.laps import Laps
from anywheel_renderer.scenes.rover.program import Ending, Program
from anywheel_renderer.scenes.rover.sensors import BUMPER_DEG
from anywheel_renderer.shell.widgets import draw_bar, shortened, wrapped

WIDTH = 244
LAPS_HEIGHT, SENSORS_HEIGHT = 112, 252

_PAD = 14
_MOST_ROWS = 5


def draw_laps(hud: Hud, laps: Laps, x: float, y: float) -> None:
    right = x + WIDTH - _PAD
    hud.panel(x, y, WIDTH, LAPS_HEIGHT)
    hud.text(x + _PAD, y + 20, say("rover.lap", number=laps.count + 1), 15, ACCENT)
    hud.text(x + _PAD, y + 56, stopwatch_text(laps.running_s), 32, WHITE, face="display")
    for row, (phrase, seconds, ink) in enumerate((("last", laps.last_s, WHITE), ("best", laps.best_s, GOOD))):
        hud.text(right, y + 18 + row * 37, say(f"rover.{phrase}"), 13, MUTED, "right")
        hud.text(right, y + 35 + row * 37, stopwatch_text(seconds), 17, ink, "right")
    draw_bar(hud, x + _PAD, y + 92, WIDTH - 2 * _PAD, laps.progress)


def draw_sensors(hud: Hud, rover: Rover, x: float, y: float) -> None:
    """Laid out as on the robot, facing up."""
    senses, middle, axle = rover.senses, x + WIDTH / 2, y + 150
    hud.panel(x, y, WIDTH, SENSORS_HEIGHT)
    words, ink = (say("rover.bumped"), BAD) if senses.bumper else (say("rover.bumper"), MUTED)
    hud.text(middle, y + 22, words, 16, ink, "centre")
    for pressed, degrees in ((senses.bumper_left, (-BUMPER_DEG, -5)), (senses.bumper_right, (5, BUMPER_DEG))):
        hud.arc(middle, axle, 108, 10, degrees, BAD if pressed else FAINT)
    for i, over_line in enumerate(senses.floor):
        at = middle + (i - 1.5) * 32
        hud.dot(at, y + 98, 13, GOOD if over_line else FAINT)
        hud.text(at, y + 98, str(i + 1), 15, (*PANEL[:3], 255) if over_line else MUTED, "centre")
    hud.text(middle, y + 127, say("rover.floor"), 15, MUTED, "centre")
    for side, power in zip((-1, 1), rover.robot.motors, strict=True):
        at, zero, length = middle + side * 84, y + 178, abs(power) * 36
        hud.panel(at - 9, zero - 36, 18, 72, FAINT, 5)
        if length > 0.5:
            hud.panel(at - 9, zero - length * (power > 0), 18, length, ACCENT, 4)
        hud.panel(at - 13, zero - 1, 26, 2, WHITE, 1)
        hud.text(at, y + 232, f"{power:z.2f}", 16, WHITE, "centre")
    hud.text(middle, y + 180, f"{rover.robot.speed_mps * 100:z.0f} cm/s", 26, WHITE, "centre", "display")
    hud.text(middle, y + 232, say("rover.motors"), 15, MUTED, "centre")


def draw_program(hud: Hud, program: Program, x: float, y: float, height: float) -> None:
    room, ending = WIDTH - 2 * _PAD, program.ending
    ink = GOOD if not ending else BAD if ending.failed else ACCENT
    hud.panel(x, y, WIDTH, height)
    hud.dot(x + _PAD + 6, y + 31, 6, ink)
    hud.text(x + _PAD + 22, y + 22, shortened(hud, program.path.name, 18, room - 22), 18)
    hud.text(x + _PAD + 22, y + 43, say("rover.stopped" if ending else "rover.running"), 14, MUTED)
    hud.panel(x + _PAD, y + 60, room, 1, FAINT, 0)
    lines = list(program.printed)
    lines = lines if lines[-1] else lines[:-1]
    for row, line in enumerate(lines[-int((height - 76) / 19) :]):
        hud.text(x + _PAD, y + 78 + row * 19, shortened(hud, line[:48], 15, room), 15)
    if not lines:
        hud.text(x + _PAD, y + 78, say("rover.no_output"), 15, (*MUTED[:3], 130))


def draw_ending(hud: Hud, place: str, ending: Ending, middle: float, top: float) -> None:
    width, ink = 600, BAD if ending.failed else ACCENT
    x, room = middle - width / 2 + 30, width - 54
    words = (word[-90:] for word in ending.message.split())  # the end of a long path says most
    rows = [shortened(hud, row, 19, room) for row in wrapped(hud, " ".join(words), 19, room)[:_MOST_ROWS]]
    height = 88 + 25 * len(rows) + 44 * bool(ending.code)
    hud.panel(x - 30, top, width, height, (*PANEL[:3], 245), 14)
    hud.panel(x - 19, top + 14, 5, height - 28, ink, 3)
    hud.text(x, top + 28, shortened(hud, place, 22, room), 22, ink)
    y = top + 60
    if ending.code:
        hud.panel(x, y - 10, room, 34, (255, 255, 255, 24), 6)
        hud.text(x + 12, y + 7, shortened(hud, ending.code[:90], 18, room - 24), 18, ACCENT)
        y += 44
    for row in rows:
        hud.text(x, y, row, 19)
        y += 25
    hud.text(x, y + 5, say("rover.cure"), 16, MUTED)
