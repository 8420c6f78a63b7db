"""Everything that the drive's cameras look at, brought up to date once a frame."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.transforms import IDENTITY, blend_orientations, pose_matrix
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.landscape import Landscape
from anywheel_renderer.graphics.models import Copies, Item, Material, Model
from anywheel_renderer.graphics.panel import Panel
from anywheel_renderer.graphics.scenery import Sight
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import MIRROR_ASPECT, CarModel, ground_shade
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.instruments import DISPLAY_POINTS, Instruments
from anywheel_renderer.scenes.drive.skids import SkidMarks
from anywheel_renderer.shell.phrases import wording
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.world.furniture import cone

_CONES_FAR_M = 130.0
_MIRROR_FAR_M = 220.0
_DISPLAY_EVERY_S = 0.1


def _between(before: CarState, now: CarState, share: float) -> Array:
    position = [a + (b - a) * share for a, b in zip(before.position, now.position, strict=True)]
    return pose_matrix(position, blend_orientations(before.orientation, now.orientation, share))


class Picture:
    def __init__(self, gpu: Gpu, drive: Drive) -> None:
        self._gpu, self._drive = gpu, drive
        rich = gpu.quality.shadow_px > 0
        stage = Stage(gpu)
        self.landscape = Landscape(stage, drive.world, wording)
        self.instruments = Instruments(gpu, drive)
        self._mirror_sight = self.landscape.sight(0.45 / gpu.quality.reach**0.5, _MIRROR_FAR_M)
        mirror_px = 512 if rich else 288
        self._mirror = Target(gpu, (mirror_px, round(mirror_px / MIRROR_ASPECT)))
        self.model = CarModel(stage, drive.spec, self._mirror.texture)
        self._display = Panel(gpu, self.model.screen_frame, self.model.screen_size_m, 512 if rich else 320)
        self._display_due_s = 0.0
        self._shade = Model(gpu, ground_shade(drive.spec), Material.STAIN)
        self._cones = Copies(gpu, cone())
        self._skids = SkidMarks(gpu, drive.world.ground, [drive.spec])
        self._placements = drive.placements
        self._on_ground: list[Item] = []
        red, green, blue, _ = (rgba(drive.spec.body.colour) / 255).tolist()
        self._paint: Vec3 = (red, green, blue)
        self.state, self.to_world = drive.before, IDENTITY
        self.jumped = False
        """The car was lifted and put down since the last frame."""

    def update(self, frame: Frame) -> None:
        drive = self._drive
        self.state = drive.car.state()
        self.to_world = _between(drive.before, self.state, frame.between)
        self.jumped, self._placements = self._placements != drive.placements, drive.placements
        if self.jumped:
            self._skids.cut(0)
        self._skids.follow([self.state])
        self._on_ground = [*self._skids.items(), self._shade_under(self.to_world, self.state)]
        self.landscape.stage.time_s = drive.simulation.time_s
        self._place_cones()

    def outside(self) -> list[Item]:
        return self.model.outside(self.to_world, self.state, self._paint)

    def inside(self, frame: Frame, to_world: Array, wheel_deg: float) -> list[Item]:
        """The cockpit. This draws its mirror and display, so call it before a target is begun."""
        camera = Camera.centred(to_world @ self.model.mirror_pose, 16, MIRROR_ASPECT)
        self._mirror.begin()
        self._mirror_sight.look(camera)
        self.draw(camera, self._mirror_sight, [])
        self._mirror.resolve()
        self._display_due_s -= frame.elapsed_s
        if self._display_due_s <= 0:
            self._display_due_s = _DISPLAY_EVERY_S
            with self._display.repaint(frame.hud, DISPLAY_POINTS):
                self.instruments.draw_display(frame.hud, self.state, frame.reading)
        return [
            self._display.item(to_world),
            *self.model.inside(to_world, self.state, self._paint, wheel_deg),
        ]

    def cast_shadows(self, camera: Camera) -> None:
        if self._gpu.quality.shadow_px:
            self.landscape.cast_shadows(
                camera, self.model.shadow_items(self.to_world, self.state), [self._cones]
            )

    def draw(self, camera: Camera, sight: Sight, items: Sequence[Item]) -> None:
        self.landscape.draw(camera, sight, [*self._on_ground, *items], [self._cones])

    def _place_cones(self) -> None:
        if len(self._drive.world.obstacles.cones):
            poses = self._drive.simulation.cone_poses()
            distances = np.linalg.norm(poses[:, :3] - self.state.position, axis=1)
            near = poses[distances < _CONES_FAR_M * self._gpu.quality.reach]
            self._cones.place(np.column_stack([near, np.ones(len(near)), np.zeros(len(near))]))

    def _shade_under(self, to_world: Array, state: CarState) -> Item:
        """The soft shade lies in the plane of the ground under the four wheels."""
        contacts = np.array([wheel.contact for wheel in state.wheels])
        pose = to_world.copy()
        pose[:3, :2] = unit(np.array([[1, 1, -1, -1], [1, -1, 1, -1]]) @ contacts).T
        pose[2, 3] = contacts[:, 2].sum() / 4 + 0.03
        return Item(self._shade, pose)
