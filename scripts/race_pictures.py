"""Makes the manual's pictures of a race and a time trial: `python -m scripts.race_pictures`.

With `--every FOLDER` it keeps each screen whole, to be looked over in any language and at any size.
"""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from anywheel import Drive
from anywheel_protocol import Reading, SeatState
from anywheel_renderer.drive.racing.state import RaceState
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.xr.headset import Headset

PICTURES = Path(__file__).parents[1] / "docs/pictures"
NAMES = ("Fox", "micro:bit", "Heron", "Otter", "Lynx", "Owl", "Hare", "Wren")
JOIN = {"join": {"url": "http://192.168.1.20:8080/?code=4271", "code": "4271"}}

Shots = Iterator[tuple[str, Image.Image]]


class Session:
    """Beginners who only hold the throttle."""

    def __init__(self, gpu: Gpu, size: tuple[int, int], **options: object) -> None:
        self.drive = Drive(beginner=True, **options)
        self._game, self._target, self._hud = DriveGame(self.drive), Target(gpu, size), Hud(gpu)
        spec = self.drive.spec
        headset = Headset(gpu, SimpleNamespace(source=lambda _: None), print, has_window=False)
        self._view = DriveView(gpu, headset, self._game, spec.camera, shared=spec.shares_camera)

    def hold(self, *throttles: float, first: int = 0) -> None:
        seats = [
            SeatState(
                k, "live", "microbit" if name == "micro:bit" else "phone", name, name, throttle=throttle
            )
            for k, (name, throttle) in enumerate(zip(NAMES[first:], throttles, strict=False))
        ]
        self._reading = Reading(True, seats=seats)
        self._game.receive(self._reading, {})

    def until(self, done: Callable[[RaceState], bool]) -> None:
        while not ((race := self._game.state.display.race) and done(race)):
            for _ in range(36):
                self._game.step()

    def shot(self) -> Image.Image:
        """After a few frames, so that the cameras have settled."""
        for _ in range(3):
            for _ in range(24):
                self._game.remember()
                self._game.step()
            self._view.draw(Frame(self._target, self._hud, self._reading, JOIN, 1.0, 0.4))
            self._hud.flush()
        self._target.resolve()
        image = Image.frombytes("RGB", self._target.size, self._target.resolved.read())
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def race(gpu: Gpu, size: tuple[int, int], world: str, seats: int, rivals: int) -> Shots:
    session = Session(gpu, size, world=world, seats=seats, race=1, rivals=rivals, strength="easy")
    session.hold(*[1.0, 0.0] * (seats // 2 - 1), 0.0)
    yield "lobby", session.shot()
    session.hold(*[1.0] * seats)
    session.until(lambda it: it.lights == 2)
    yield "lights", session.shot()
    session.until(lambda it: it.time_s > 14)
    yield "racing", session.shot()
    session.until(lambda it: any(each.seconds for each in it.standings[1:]))
    yield "finish", session.shot()
    session.until(lambda it: it.phase == "podium" and it.phase_s > 2.5)
    yield "podium", session.shot()


def time_trial(gpu: Gpu, size: tuple[int, int], world: str) -> Shots:
    session = Session(gpu, size, world=world, mode="time-trial")
    for first, throttle in ((1, 1.0), (0, 0.6)):
        session.hold(0.0, first=first)
        yield "lobby", session.shot()
        session.hold(throttle, first=first)
        session.until(lambda it: it.time_s > 3)
        yield "ghost", session.shot()
        session.until(lambda it: it.phase == "podium" and it.phase_s > 2)
    yield "result", session.shot()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=Path, metavar="FOLDER")
    parser.add_argument("--size", default="960x540")
    parser.add_argument("--quality", default="high")
    parser.add_argument("--world", default="sprint")
    parser.add_argument("--seats", type=int, default=4, help="0 is the time trial")
    parser.add_argument("--rivals", type=int, default=2)
    asked = parser.parse_args()
    width, height = map(int, asked.size.split("x"))
    with closing(Offscreen((16, 16))) as display, tempfile.TemporaryDirectory() as folder:
        os.environ["ANYWHEEL_CONFIG_DIR"] = folder
        gpu, size = Gpu(display.context, QUALITIES[asked.quality]), (width, height)
        shots = race(gpu, size, asked.world, asked.seats, asked.rivals)
        if asked.every:
            for name, image in shots if asked.seats else time_trial(gpu, size, asked.world):
                image.save(asked.every / f"{asked.seats}-{name}.png")
            return
        for file, made, names in (
            ("race", shots, ("lobby", "lights", "racing", "podium")),
            ("time-trial", time_trial(gpu, size, "canyon"), ("ghost", "result")),
        ):
            images, sheet = dict(made), Image.new("RGB", (2 * width, len(names) // 2 * height))
            for k, name in enumerate(names):
                sheet.paste(images[name], (k % 2 * width, k // 2 * height))
            sheet.resize((1440, sheet.height * 1440 // sheet.width)).save(
                PICTURES / f"{file}.jpg", quality=85
            )


if __name__ == "__main__":
    main()
