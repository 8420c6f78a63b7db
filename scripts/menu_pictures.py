"""Makes the menu's thumbnails: `python -m scripts.menu_pictures [NAME...]`, such as world-sprint."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.scenes.menu.pictures import FOLDER, save_picture
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.scene import Frame
from scripts.pictures import OTHER_SCENES, take
from tests.rigs.processes import Hub, Phone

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
        picture, frame = (
            Picture(gpu, DriveGame(drive)),
            Frame(Target(gpu, SIZE), Hud(gpu), Reading(), {}, 1, 1),
        )
        picture.update(frame)
        pose = picture.seated[0].to_world @ looking(eye, target)
        camera, sight = Camera.centred(pose, degrees, SIZE[0] / SIZE[1]), picture.landscape.sight(1.0)
        picture.cast_shadows(camera, sight)
        frame.target.begin()
        sight.look(camera)
        picture.draw(camera, sight, picture.outside(camera))
        frame.target.resolve()
        gpu.fences.end_pass()
        return ImageOps.flip(Image.frombytes("RGB", SIZE, frame.target.resolved.read()))


def screenshot(scene: str, *options: object, phones: int = 0, kept: float = 1.0) -> Image.Image:
    """`kept` is the share of the width and of the height, about the middle."""
    with tempfile.TemporaryDirectory() as folder, Hub("--seats", phones or 1) as hub, ExitStack() as stack:
        for name in ("Fox", "Otter", "Heron", "Lynx")[:phones]:
            stack.enter_context(Phone(hub, name)).hold(y=0.4)
        path = Path(folder, "picture.png")
        take(path, hub, "high", "--size", "{}x{}".format(*SIZE), *options, scene=scene)
        x, y = (round(side * (1 - kept) / 2) for side in SIZE)
        return ImageOps.crop(Image.open(path).convert("RGB"), (x, y))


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
    "game-open-day": partial(screenshot, "drive", "--at", "forest", "--seconds", 2, phones=4),
    **{f"game-{it}": partial(screenshot, it, *options, kept=0.72) for it, options in OTHER_SCENES.items()},
}


def main() -> None:
    for name in sys.argv[1:] or PICTURES:
        save_picture(FOLDER / f"{name}.jpg", PICTURES[name]())


if __name__ == "__main__":
    main()
