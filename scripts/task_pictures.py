"""Makes docs/pictures/tasks.jpg: `python -m scripts.task_pictures [QUALITY [FILE]]`."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.start import DriveOptions, build_drive
from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedDriver, ScriptedSource
from anywheel_renderer.scenes.drive.tasks.settings import OWN_COURSE, Flaws
from anywheel_renderer.scenes.drive.tasks.task import Task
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


def take(hub: Hub, name: str, camera: str, moment: Moment, quality: str) -> Image.Image:
    """Only the last frames are drawn, and only their samples go through the hub."""
    drive = build_drive(DriveOptions(OWN_COURSE, task=name, caption="Practice"), load_car("sport"))
    task = drive.task
    assert task
    driver = ScriptedDriver(drive, task, Flaws())
    while not moment(task):
        x, y = driver.stick()
        drive.drivers[0].controls = Controls(x, max(y, 0.0), max(-y, 0.0))
        for _ in range(drive.step_hz // 60):
            drive.step()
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
        view = partial(DriveView, drive=drive, camera=camera)
        run(shell, drive, view, [ScriptedSource(driver, in_step=True)])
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
