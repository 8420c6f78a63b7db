"""Everything that the drive's cameras look at, brought up to date once a frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.transforms import blend_orientations, pose_matrix
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.landscape import Landscape
from anywheel_renderer.graphics.models import Copies, Item, Material, Model
from anywheel_renderer.graphics.panel import Panel
from anywheel_renderer.graphics.scenery import Sight
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.phrases import wording
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import MIRROR_ASPECT, CarModel, ground_shade
from anywheel_renderer.scenes.drive.driver import Driver
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.instruments import DISPLAY_POINTS, Instruments
from anywheel_renderer.scenes.drive.open_day import SEAT_COLOURS
from anywheel_renderer.scenes.drive.skids import SkidMarks
from anywheel_renderer.scenes.drive.tasks.props import Props
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.furniture import cone

_CONES_FAR_M = 130.0
_CARS_FAR_M = 260.0
_CAR_RADIUS_M = 4.0
_MIRROR_FAR_M = 220.0
_DISPLAY_EVERY_S = 0.1


@dataclass
class ShownCar:
    """A car as this frame shows it."""

    driver: Driver
    paint: Vec3
    state: CarState
    to_world: Array
    placements: int = 0
    jumped: bool = False
    """It was lifted and put down since the last frame."""
    mirror_sight: Sight | None = None

    def update(self, between: float) -> None:
        before, now = self.driver.before, self.driver.car.state()
        position = [a + (b - a) * between for a, b in zip(before.position, now.position, strict=True)]
        self.state = now
        self.to_world = pose_matrix(
            position, blend_orientations(before.orientation, now.orientation, between)
        )
        self.jumped, self.placements = self.placements != self.driver.placements, self.driver.placements

    def ground_pose(self) -> Array:
        """In the plane of the ground under the four wheels."""
        contacts = np.array([wheel.contact for wheel in self.state.wheels])
        pose = self.to_world.copy()
        pose[:3, :2] = unit(np.array([[1, 1, -1, -1], [1, -1, 1, -1]]) @ contacts).T
        pose[2, 3] = contacts[:, 2].sum() / 4 + 0.03
        return pose


class Picture:
    def __init__(self, gpu: Gpu, drive: Drive) -> None:
        self._gpu, self._drive = gpu, drive
        rich = gpu.quality.shadow_px > 0
        stage = Stage(gpu)
        self.landscape = Landscape(stage, drive.world, wording)
        self.instruments = Instruments(gpu, drive)
        mirror_px = 512 if rich else 288
        self._mirror = Target(gpu, (mirror_px, round(mirror_px / MIRROR_ASPECT)))
        self.model = CarModel(stage, drive.spec, self._mirror.texture)
        self._display = Panel(gpu, self.model.screen_frame, self.model.screen_size_m, 512 if rich else 320)
        self._display_due_s, self._mirror_rested = 0.0, False
        self._shade = Model(gpu, ground_shade(drive.spec), Material.STAIN)
        self._cones = Copies(gpu, cone())
        self._skids = SkidMarks(gpu, drive.world.ground, [drive.spec] * len(drive.drivers))
        self._on_ground: list[Item] = []
        self.task = drive.task
        self._props = Props(gpu, drive.task) if drive.task else None
        self._standing: list[Item] = []
        self.cars = []
        by_seat = drive.open_day or len(drive.drivers) > 1
        for driver in drive.drivers:
            red, green, blue, _ = (
                rgba(SEAT_COLOURS[driver.seat] if by_seat else drive.spec.body.colour) / 255
            ).tolist()
            self.cars.append(ShownCar(driver, (red, green, blue), driver.before, np.eye(4)))

    def update(self, frame: Frame) -> None:
        for car in self.cars:
            car.update(frame.between)
            if car.jumped:
                self._skids.cut(car.driver.seat)
        if self._drive.simulation.time_s < self.landscape.stage.time_s:  # a replay went back
            self._skids.clear()
        self._skids.follow([car.state for car in self.cars])
        self._on_ground = [*self._skids.items(), *(Item(self._shade, car.ground_pose()) for car in self.cars)]
        self.landscape.stage.time_s = self._drive.simulation.time_s
        self._standing = self._props.items() if self._props else []
        self._place_cones()

    def outside(self, camera: Camera, without: ShownCar | None = None) -> list[Item]:
        """The cars that a camera may see, the furthest first so that their glass blends rightly."""
        cars = [car for car in self.cars if car is not without]
        if len(self.cars) > 1:
            ahead = [(float((car.to_world[:3, 3] - camera.position) @ camera.forward), car) for car in cars]
            far_m = _CARS_FAR_M * self._gpu.quality.reach
            cars = [
                car
                for metres, car in sorted(ahead, key=lambda pair: -pair[0])
                if -_CAR_RADIUS_M < metres < far_m
            ]
        return [item for car in cars for item in self.model.outside(car.to_world, car.state, car.paint)]

    def inside(self, frame: Frame, car: ShownCar, to_world: Array, wheel_deg: float) -> list[Item]:
        """A cockpit. This draws its mirror and display, which leaves another framebuffer in use."""
        self._mirror_rested = not self._mirror_rested
        # At the lowest quality a lone car's mirror is drawn on every other frame.
        if self._mirror_rested or self._gpu.quality.shadow_px or len(self.cars) > 1:
            self._draw_mirror(car, to_world)
        self._display_due_s -= frame.elapsed_s
        if self._display_due_s <= 0 or len(self.cars) > 1:  # the cars share one display
            self._display_due_s = _DISPLAY_EVERY_S
            with self._display.repaint(frame.hud, DISPLAY_POINTS):
                self.instruments.draw_display(frame.hud, car.driver, car.state, frame.reading)
        return [self._display.item(to_world), *self.model.inside(to_world, car.state, car.paint, wheel_deg)]

    def cast_shadows(self, camera: Camera, sight: Sight) -> None:
        if self._gpu.quality.shadow_px:
            items = [item for car in self.cars for item in self.model.shadow_items(car.to_world, car.state)]
            self.landscape.cast_shadows(camera, sight, [*self._standing, *items], [self._cones])

    def draw(self, camera: Camera, sight: Sight, items: Sequence[Item]) -> None:
        self.landscape.draw(camera, sight, [*self._on_ground, *self._standing, *items], [self._cones])

    def _draw_mirror(self, car: ShownCar, to_world: Array) -> None:
        camera = Camera.centred(to_world @ self.model.mirror_pose, 16, MIRROR_ASPECT)
        if car.mirror_sight is None:
            car.mirror_sight = self.landscape.sight(0.45 / self._gpu.quality.reach**0.5, _MIRROR_FAR_M)
        self._mirror.begin()
        car.mirror_sight.look(camera)
        self.draw(camera, car.mirror_sight, self.outside(camera, without=car))
        self._mirror.resolve()

    def _place_cones(self) -> None:
        if len(self._drive.world.obstacles.cones):
            poses = self._drive.simulation.cone_poses()
            gaps = np.linalg.norm(poses[:, None, :3] - [car.state.position for car in self.cars], axis=2)
            near = poses[gaps.min(axis=1) < _CONES_FAR_M * self._gpu.quality.reach]
            self._cones.place(np.column_stack([near, np.ones(len(near)), np.zeros(len(near))]))
