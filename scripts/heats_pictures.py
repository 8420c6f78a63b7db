"""Makes the pictures of heats: `python -m scripts.heats_pictures [QUALITY [FOLDER [SIZE [SEATS]]]]`.

Given a folder, it saves every screen of a heat there. The manual has only the call.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from anywheel_hub.results import Result
from anywheel_protocol import Address
from anywheel_renderer.drive.contests import contest_for
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.options import ShellOptions, parse_size
from anywheel_renderer.shell.outputs import save_screenshot
from anywheel_renderer.shell.screen import Screen
from tests.rigs.crowd import FRAME_S, Day, Visitor

JOIN = {"url": "http://192.168.1.20:8890/?code=482913", "code": "482913"}
NAMES = (
    "Fox",
    "Otter",
    "Heron",
    "Wilhelmina Wombwell",
    "Lynx",
    "Hare",
    "Wren",
    "Stoat",
    "Vole",
    "Kite",
    "Newt",
)
EARLIER = (
    *(
        ("Badger", "phone", 58.4),
        ("Wheel", "wheel", 55.2),
        ("Puffin", "phone", 61.9),
        ("Mole", "phone", 63.0),
    ),
    *(("Keyboard", "keyboard", 64.7), ("Squirrel", "phone", 66.1), ("micro:bit", "microbit", 71.3)),
)


def visitors(seats: int) -> list[Visitor]:
    """One of the first who are called is slow, and one of those who wait is asleep."""
    crowd = [Visitor(name, arrives_s=8 + number / 4) for number, name in enumerate(NAMES[: seats + 5])]
    crowd[1].answers_s = 7
    crowd[seats + 1].leaves = "in the queue"
    return crowd


def main(quality: str = "high", folder: str = "", size: str = "1280x720", seats: str = "4") -> None:
    day = Day(visitors(int(seats)), seats=int(seats))
    for name, kind, seconds in EARLIER:
        marks, is_final = ("beginner",) * (seconds > 60), name == "Badger"
        played = Result(
            name,
            name,
            "",
            kind,
            contest_for(day.drive, 1),
            day.now_ns / 1e9,
            seconds,
            1,
            is_final,
            1,
            4,
            marks,
        )
        day.board.results = day.board.results.with_result(played)
    day.board.results = replace(day.board.results, last_round=1, last_final=1)
    link = SimpleNamespace(source=str, forward=lambda *_, **__: None)
    feed = SimpleNamespace(seeks=0, state=day.drive.state(), before=day.drive.state())
    view = partial(DriveView, feed=feed, camera="chase", shared=day.drive.spec.shares_camera)
    options = ShellOptions(Address(), headless=True, size=parse_size(size), quality=quality)
    screen = Screen(options, "drive", view, link)

    def take(name: str, is_due) -> None:
        day.run_until(is_due, day.time_s + 200)
        feed.seeks += 1
        for _ in range(2):
            day.frame()
            feed.state = feed.before = day.drive.state()
            link.reading, link.hub_info = day.reading, day.command("info").result | {"join": JOIN}
            screen.draw(1.0, FRAME_S)
        if folder:
            save_screenshot(Path(folder, f"{name}.png"), screen.target)
        elif name == "call":
            save_screenshot(Path(__file__).parents[1] / "docs/pictures/heats.jpg", screen.target)
            sys.exit()

    def phase(name: str, after_s: float):
        return lambda: (race := day.display.race) and race.phase == name and race.phase_s > after_s

    take("invitation", lambda: day.time_s > 7)
    take("call", lambda: day.time_s > 14 + int(seats) / 4)
    take("lights", phase("lights", 1.6))
    take("race", phase("racing", 9))
    take("finish", lambda: any(it.seconds for it in day.display.race.standings))
    day.command("final", wanted=True)
    take("podium", phase("podium", 3))
    take("final", lambda: day.display.heat.calling and day.reading.round.final)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ["ANYWHEEL_CONFIG_DIR"] = settings
        main(*sys.argv[1:])
