"""Makes the README's animation, docs/pictures/drive.webp: `python -m scripts.animation [QUALITY]`."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.scene import Frame
from tests.rigs.processes import Hub

SIZE, FRAME_RATE, SECONDS = (640, 360), 15, 2.2
BUSY = {"at": "city", "traffic": "busy"}
SHOTS = (
    ("chase", BUSY, None),
    ("cockpit", BUSY | {"time": "dusk", "seed": 2}, None),
    ("chase", BUSY | {"time": "night", "weather": "rain", "seed": 3}, None),
    ("chase", {"at": "mountain"}, 43.0),
)
"""The camera, the drive, and how long the autopilot has driven when the shot begins, or None to seek it."""
_SOUGHT_S, _LOOK_EVERY_S = 45, 0.5

frames: list[Image.Image] = []


class Filmed(DriveView):
    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        frame.hud.flush()
        frame.target.resolve()
        picture = Image.frombytes("RGB", SIZE, frame.target.resolved.read())
        frames.append(picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM))


def liveliness(state: DriveState) -> float:
    """How much moves close ahead of a car that is itself under way."""
    car, score = state.cars[0].motion, 0.0
    for table, weight in ((state.traffic.vehicles, 2.0), (state.traffic.people, 1.0)):
        rows = table.at(state.time_s)
        ahead = (rows["x"] + 1j * rows["y"] - complex(*car.position[:2])) * np.exp(-1j * car.yaw)
        seen = (rows["id"] >= 0) & (ahead.real > 2) & (np.abs(ahead.imag) < 9)
        score += weight * np.exp(-np.abs(ahead[seen]) / 20).sum()
    return score * min(0.3 + car.speed_mps / 8, 1.0)


def liveliest_s(options: dict) -> float:
    """When a shot should begin. Any change to the traffic moves that moment, so it is sought each time."""
    drive, scores = Drive(autopilot=True, **options), []
    while drive.time_s < _SOUGHT_S:
        drive.step(seconds=_LOOK_EVERY_S)
        scores.append(liveliness(drive.state()))
    return _LOOK_EVERY_S * (1 + int(np.convolve(scores, np.ones(5), "valid").argmax()))


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "high"
    with Hub() as hub:
        for camera, options, from_s in SHOTS:
            drive = Drive(autopilot=True, **options)
            drive.step(seconds=from_s or liveliest_s(options))
            game = DriveGame(drive)
            shell = ShellOptions(
                hub.address, headless=True, size=SIZE, quality=quality, seconds=SECONDS, frame_rate=FRAME_RATE
            )
            run(shell, game, partial(Filmed, feed=game, camera=camera))
    path = Path(__file__).parents[1] / "docs/pictures/drive.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // FRAME_RATE, quality=60)


if __name__ == "__main__":
    main()
