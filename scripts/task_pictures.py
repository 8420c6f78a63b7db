"""Makes docs/pictures/tasks.jpg: `python -m scripts.task_pictures [QUALITY [FILE]]`."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedSource
from anywheel_renderer.scenes.drive.tasks.scripted_in_scenario import scripted_driver
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from tests.rigs.processes import Hub

Moment = Callable[[Task], bool]

SHOTS: dict[str, tuple[str, Moment]] = {
    "lane-keeping": ("cockpit", lambda task: task.now.s_m > 420),
    "lane-change": ("chase", lambda task: task.now.s_m > 196),
    "obstacle": ("chase", lambda task: task.now.s_m > 103),
    "braking": ("chase", lambda task: task.course.stop_wanted and task.now.speed_mps < 13),
}


def take(hub: Hub, name: str, camera: str, moment: Moment, quality: str, **options: float) -> Image.Image:
    """Only the last frames are drawn, and only their samples go through the hub."""
    drive = Drive(task=name, task_options=options, caption="Practice")
    driver = scripted_driver(drive.mode, Flaws())
    while not moment(drive.mode):
        x, y = driver.stick()
        drive.step(x, max(y, 0.0), max(-y, 0.0), seconds=1 / 60)
    game = DriveGame(drive)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "picture.png"
        shell = ShellOptions(
            hub.address,
            True,
            size=(1280, 720),
            quality=quality,
            seconds=1 / 30,
            frame_rate=60,
            screenshot=path,
        )
        view = partial(DriveView, feed=game, camera=camera)
        run(shell, game, view, [ScriptedSource(driver, in_step=True)])
        with Image.open(path) as picture:
            return picture.reduce(2)


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    path = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs/pictures/tasks.jpg"
    sheet = Image.new("RGB", (1280, 720))
    with Hub() as hub:
        for index, (name, shot) in enumerate(SHOTS.items()):
            sheet.paste(take(hub, name, *shot, quality), (640 * (index % 2), 360 * (index // 2)))
    sheet.save(path, quality=90)


if __name__ == "__main__":
    main()
