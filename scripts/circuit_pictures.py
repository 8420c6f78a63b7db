"""Makes the pictures of the circuits: `python -m scripts.circuit_pictures [QUALITY [FOLDER]]`."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from PIL import Image

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from tests.rigs.processes import Hub

ALONG_M = {"sprint": 125, "canyon": 262, "glacier": 168}
"""How far into a race each is shown."""


def take(
    hub: Hub, quality: str, world: str, along_m: float, size: tuple[int, int], seats: int
) -> Image.Image:
    """Only the last frames are drawn."""
    drive = Drive(world, race=3, seats=seats, rivals=8 - seats, autopilot=True)
    while drive.step().display.race.of_seat(0).along_m < along_m:
        pass
    game = DriveGame(drive)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "picture.png"
        shell = ShellOptions(
            hub.address, True, size=size, quality=quality, seconds=0.1, frame_rate=30, screenshot=path
        )
        run(shell, game, partial(DriveView, feed=game, camera="chase", shared=drive.spec.shares_camera))
        with Image.open(path) as picture:
            return picture.convert("RGB")


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parents[1] / "docs" / "pictures"
    sheet = Image.new("RGB", (1920, 480))
    with Hub() as hub:
        for index, (world, along_m) in enumerate(ALONG_M.items()):
            sheet.paste(take(hub, quality, world, along_m, (640, 480), seats=1), (640 * index, 0))
        take(hub, quality, "sprint", 130, (1280, 720), seats=8).save(folder / "shared-camera.jpg", quality=90)
    sheet.save(folder / "circuits.jpg", quality=90)


if __name__ == "__main__":
    main()
