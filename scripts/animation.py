"""Makes the README's animation, docs/pictures/drive.webp: `python -m scripts.animation`."""

from functools import partial
from pathlib import Path

from PIL import Image

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.scene import Frame
from tests.rigs.processes import Hub

SIZE, FRAME_RATE, SECONDS = (640, 360), 15, 2.2
SHOTS = (("forest", "chase", 15.0), ("city", "cockpit", 8.0), ("mountain", "chase", 43.0))
"""The place, the camera, and how long the autopilot has driven when the shot begins."""

frames: list[Image.Image] = []


class Filmed(DriveView):
    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        frame.hud.flush()
        frame.target.resolve()
        picture = Image.frombytes("RGB", SIZE, frame.target.resolved.read())
        frames.append(picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM))


def main() -> None:
    with Hub() as hub:
        for place, camera, from_s in SHOTS:
            drive = Drive(at=place, autopilot=True)
            drive.step(seconds=from_s)
            game = DriveGame(drive)
            shell = ShellOptions(
                hub.address, headless=True, size=SIZE, quality="high", seconds=SECONDS, frame_rate=FRAME_RATE
            )
            run(shell, game, partial(Filmed, feed=game, camera=camera))
    path = Path(__file__).parents[1] / "docs/pictures/drive.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // FRAME_RATE, quality=60)


if __name__ == "__main__":
    main()
