"""Makes the menu's thumbnails: `python -m scripts.menu_pictures [NAME...]`, such as world-sprint."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.menu.backdrop import Backdrop
from anywheel_renderer.scenes.menu.pictures import FOLDER, save_picture
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.scene import Frame
from scripts.pictures import OTHER_SCENES, take
from tests.rigs.processes import Hub

SIZE = (960, 540)
Point = tuple[float, float, float]
"""Metres ahead of the first car, to its left, and above it."""


def photograph(
    eye: Point, target: Point, degrees: float, seconds: float = 0.5, **spec: object
) -> Image.Image:
    """A drive with no instruments over it."""
    drive = Drive(**{"autopilot": True, **spec})  # type: ignore[arg-type]
    drive.step(seconds=seconds)
    with closing(Offscreen(SIZE)) as display:
        gpu = Gpu(display.context, QUALITIES["high"])
        backdrop, frame = (
            Backdrop(gpu, DriveGame(drive)),
            Frame(Target(gpu, SIZE), Hud(gpu), Reading(), {}, 1, 1),
        )
        backdrop.picture.update(frame)
        backdrop.draw_from(frame, backdrop.picture.seated[0].to_world @ looking(eye, target), degrees)
        frame.target.resolve()
        gpu.fences.end_pass()
        return ImageOps.flip(Image.frombytes("RGB", SIZE, frame.target.resolved.read()))


def screenshot(scene: str, middle: tuple[float, float], kept: float) -> Image.Image:
    """The part round that point, without the scene's figures. All are shares of the width and the height."""
    with tempfile.TemporaryDirectory() as folder, Hub() as hub:
        path = Path(folder, "picture.png")
        take(path, hub, "high", *OTHER_SCENES[scene], scene=scene)
        picture = Image.open(path).convert("RGB")
    left, right = ((middle[0] + side * kept / 2) * picture.width for side in (-1, 1))
    top, bottom = ((middle[1] + side * kept / 2) * picture.height for side in (-1, 1))
    return picture.crop((left, top, right, bottom))


_FROM_ABOVE = partial(photograph, (-26, 5, 11), (25, 0, 2), 42)
_PORTRAIT = partial(photograph, (6.0, 4.6, 1.3), (0.2, 0, 0.35), 23, world="valley", at="forest")
PICTURES: dict[str, Callable[[], Image.Image]] = {
    "world-valley": partial(photograph, (-30, 0, 42), (90, 0, 8), 45, world="valley"),
    "world-proving-ground": partial(photograph, (-22, -8, 12), (25, 0, 0), 45, world="proving-ground"),
    **{f"world-{name}": partial(_FROM_ABOVE, world=name) for name in ("sprint", "canyon", "glacier")},
    **{f"car-{name}": partial(_PORTRAIT, car=name) for name in ("sport", "hatch")},
    "game-free-drive": partial(
        photograph, (-8, 2.5, 2.4), (6, 0, 0.6), 36, 20, world="valley", at="mountain"
    ),
    "game-race": partial(photograph, (9, 1.5, 2.2), (-8, 3.2, 0.6), 32, world="sprint", seats=8),
    "game-time-trial": partial(photograph, (-6.5, -2, 1.0), (6, 1, 1.4), 40, 14, world="glacier"),
    "game-heats": partial(photograph, (-58, 3, 6.5), (-8, 3, 0.5), 27, world="canyon", seats=8),
    "game-open-day": partial(
        photograph, (9, 3.5, 2.2), (-6, 0, 0.8), 28, world="valley", at="forest", seats=4
    ),
    "game-crane": partial(screenshot, "crane", (0.45, 0.48), 0.7),
    "game-rover": partial(screenshot, "rover", (0.41, 0.45), 0.54),
    "game-ball": partial(screenshot, "ball", (0.49, 0.5), 0.56),
    "game-blocks": partial(screenshot, "blocks", (0.5, 0.6), 0.37),
}


def main() -> None:
    for name in sys.argv[1:] or PICTURES:
        save_picture(FOLDER / f"{name}.jpg", PICTURES[name]())


if __name__ == "__main__":
    main()
