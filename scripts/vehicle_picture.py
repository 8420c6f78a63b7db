"""Makes docs/pictures/vehicles.jpg, of every shape: `python -m scripts.vehicle_picture`."""

import math
from contextlib import closing
from pathlib import Path

from PIL import Image

from anywheel import Drive, Script
from anywheel_protocol import Reading
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.controls import PARKED
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.road import Pose

SIZE = (1280, 440)
ROW = {
    "car": "#e8431f",
    "small_car": "#8cc7ae",
    "saloon": "#24406e",
    "van": "#e0e3e7",
    "lorry": "#2f6fc4",
    "bus": "#f0bf2e",
}


def main() -> None:
    drive = Drive("sprint")
    route = drive.world.route
    for i, (kind, colour) in enumerate(ROW.items()):
        s = -75.0 + 3.4 * i + 0.3 * i * i
        pose = Pose(*route.to_world(s, -0.03 * i * i), route.heading(s) + math.radians(110))
        drive.add(Script(lambda _: PARKED), pose, kinematic=True, kind=kind, colour=colour)
    x, y, z = route.to_world(-81.5, 7.0)
    camera = Camera.centred(
        looking((x, y, z + 3.0), (*route.to_world(-69.5, -0.8)[:2], z + 0.7)), 25, SIZE[0] / SIZE[1]
    )
    with closing(Offscreen(SIZE)) as display:
        gpu = Gpu(display.context, QUALITIES["high"])
        picture, target = Picture(gpu, DriveGame(drive)), Target(gpu, SIZE)
        picture.update(Frame(target, Hud(gpu), Reading(), {}, 1.0, 0.0))
        sight = picture.landscape.sight()
        picture.cast_shadows(camera, sight)
        target.begin()
        sight.look(camera)
        picture.draw(camera, sight, picture.outside(camera))
        target.resolve()
        image = Image.frombytes("RGB", SIZE, target.resolved.read()).transpose(
            Image.Transpose.FLIP_TOP_BOTTOM
        )
    image.save(Path(__file__).parents[1] / "docs/pictures/vehicles.jpg", quality=88)


if __name__ == "__main__":
    main()
