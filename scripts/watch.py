"""Films one place of a town with its traffic, from above and from the street: `python -m scripts.watch -h`.

A .png or .jpg is a contact sheet, and a .webp or .gif an animation.
"""

import argparse
import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.pane import Pane
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.road import Pose

PLACES = ("lights", "stop", "give_way", "roundabout", "crossing")
_ASIDE_M = 45.0  # from the place to the parked player, round whom the traffic lives


def approaches(network: RoadNetwork, place: str) -> list[tuple[int, float]]:
    """The lane and station at which a car waits, at each place of that kind."""
    plan = SignalPlan(network)
    if place == "crossing":
        unlit = plan.at(0.0).crossings == Aspect.DARK
        return [
            (network.lanes_of(it.road, True)[0], it.s_m - 3.0)
            for it in map(network.crossings.__getitem__, unlit.nonzero()[0])
        ]
    found = []
    for line in plan.lines:
        lane = network.lanes_of(line.road, line.forward)[0]
        junction = network.junction_ahead(lane)
        circling = junction and any(network.roads[road].roundabout for road in junction.roads)
        if ("roundabout" if circling and line.kind != "lights" else line.kind) == place:
            found.append((lane, line.s_m))
    return found


def beside(pose: Pose, ahead_m: float, left_m: float, up_m: float) -> Vec3:
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return pose.x + ahead_m * cos - left_m * sin, pose.y + ahead_m * sin + left_m * cos, pose.z + up_m


def set_up(options: argparse.Namespace) -> tuple[Drive, Pose]:
    """The drive, and where a car waits at the chosen place."""
    names = ("world", "left_hand", "traffic", "time", "weather", "seed", "autopilot")
    drive = Drive(**{name: getattr(options, name) for name in names})
    network, player = drive.world.network, drive.seated[0]
    found = approaches(network, options.place)
    if not 0 <= options.number < len(found):
        raise SystemExit(f"{drive.world.name} has {len(found)} of those, numbered from 0.")
    lane, s = found[options.number]
    line = network.lane_pose(lane, s)
    if options.autopilot or options.seat:
        back_m = 40.0 if options.autopilot else 2.6
        player.place(network.lane_pose(lane, s - back_m if network.lanes[lane].forward else s + back_m))
    else:
        spots = [point for path in network.footpaths for point in path] or [beside(line, 0, _ASIDE_M, 0)]
        spot = min(spots, key=lambda point: abs(math.dist(point, beside(line, 0, 0, 0)) - _ASIDE_M))
        player.place(Pose(*spot, 0.0))
        drive.set_touchable(player, False)
    return drive, line


def film(drive: Drive, line: Pose, options: argparse.Namespace) -> Iterator[Image.Image]:
    """Each picture has the view from above on its left."""
    width, height = options.height * 4 // 3, options.height
    size, game = (2 * width, height), DriveGame(drive)
    kerb_m = 3.4 if options.left_hand else -3.4
    above = looking(beside(line, 2, 0, options.altitude), beside(line, 12, 0, 0))
    street = looking(beside(line, -9, kerb_m / 2, 3.7), beside(line, 14, -kerb_m / 2, 1.2))
    with closing(Offscreen(size)) as display:
        gpu = Gpu(display.context, QUALITIES[options.quality])
        picture = Picture(gpu, game)
        frame = Frame(Target(gpu, size), Hud(gpu), Reading(), {}, 1.0, options.every)
        seat = Pane(picture, picture.seated[0], chasing=False) if options.autopilot or options.seat else None
        sight = picture.landscape.sight()
        for count in range(int(options.seconds / options.every)):
            while drive.time_s < options.skip + count * options.every:
                game.step()
            game.remember()
            picture.update(frame)
            frame.target.begin()
            for left, pose in ((0, above), (width, street))[: 1 if seat else 2]:
                camera = Camera.centred(pose, 55, width / height)
                picture.cast_shadows(camera, sight)
                frame.target.select((left, 0, width, height))
                sight.look(camera)
                picture.draw(camera, sight, picture.outside(camera))
            if seat:
                seat.draw(frame, (width, 0, width, height))
            frame.target.select((0, 0, *size))
            frame.target.resolve()
            gpu.fences.end_pass()
            shot = ImageOps.flip(
                Image.frombytes("RGB", size, frame.target.resolved.read(viewport=(0, 0, *size)))
            )
            if options.seconds > options.every:
                ImageDraw.Draw(shot).text(
                    (6, 4), f"{drive.time_s:.1f} s", stroke_width=2, stroke_fill="black"
                )
            yield shot


def save(shots: list[Image.Image], path: Path, every_s: float) -> None:
    if path.suffix in (".webp", ".gif"):
        shots[0].save(path, save_all=True, append_images=shots[1:], duration=round(1000 * every_s), loop=0)
        return
    (width, height), columns = shots[0].size, 1 if len(shots) < 4 else 2
    sheet = Image.new("RGB", (width * columns, height * math.ceil(len(shots) / columns)))
    for i, shot in enumerate(shots):
        sheet.paste(shot, (width * (i % columns), height * (i // columns)))
    sheet.save(path, quality=85)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("picture", type=Path)
    parser.add_argument("place", choices=PLACES)
    parser.add_argument("number", type=int, nargs="?", default=0, help="which of them")
    for name, usual in (("world", "valley"), ("time", "day"), ("weather", "clear")):
        parser.add_argument(f"--{name}", default=usual, help="as for a drive")
    parser.add_argument("--traffic", choices=("light", "busy"), default="busy", help="as for a drive")
    parser.add_argument("--left-hand", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seat", action="store_true", help="the second view is from a car that stands there")
    parser.add_argument("--autopilot", action="store_true", help="or from one that drives up to it and on")
    parser.add_argument("--skip", type=float, default=10.0, help="seconds before the first picture")
    parser.add_argument("--seconds", type=float, default=60.0, help="how long to watch")
    parser.add_argument("--every", type=float, default=5.0, help="seconds between pictures")
    parser.add_argument("--altitude", type=float, default=45.0, help="of the view from above, in metres")
    parser.add_argument("--height", type=int, default=300, help="of each picture, in pixels")
    parser.add_argument("--quality", choices=QUALITIES, default="low", help="as for a drive")
    options = parser.parse_args()
    save(list(film(*set_up(options), options)), options.picture, options.every)


if __name__ == "__main__":
    main()
