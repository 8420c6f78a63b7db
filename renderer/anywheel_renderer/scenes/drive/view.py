"""Draws the drive."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.geometry.transforms import blend_orientations, looking, pose_matrix
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.landscape import Landscape
from anywheel_renderer.graphics.models import Copies, Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import MIRROR_ASPECT, CarModel, ground_shade
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.instruments import Instruments
from anywheel_renderer.scenes.drive.skids import SkidMarks
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.shell.phrases import wording
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.sound.speaker import Speaker
from anywheel_renderer.world.furniture import cone

CAMERAS = ("cockpit", "chase")
_CONTROLS = (
    ("left right", "drive.steer"),
    ("up", "drive.throttle"),
    ("down", "drive.brake"),
    ("handbrake", "drive.handbrake"),
    ("c", "drive.camera"),
    ("r", "drive.recover"),
)
_CONES_FAR_M = 130.0
_MIRROR_FAR_M = 220.0


def _between(before: CarState, now: CarState, share: float) -> Array:
    position = [a + (b - a) * share for a, b in zip(before.position, now.position, strict=True)]
    return pose_matrix(position, blend_orientations(before.orientation, now.orientation, share))


class DriveView:
    def __init__(self, gpu: Gpu, drive: Drive, camera: str, *, audible: bool = False) -> None:
        self._gpu, self._drive, self._camera = gpu, drive, camera
        stage = Stage(gpu)
        self._landscape = Landscape(stage, drive.world, wording)
        self._sight = self._landscape.sight()
        self._mirror_sight = self._landscape.sight(0.45 / gpu.quality.reach**0.5, _MIRROR_FAR_M)
        mirror_px = 512 if gpu.quality.shadow_px else 288
        self._mirror = Target(gpu, (mirror_px, round(mirror_px / MIRROR_ASPECT)))
        self._car = CarModel(stage, drive.spec, self._mirror.texture)
        self._shade = Model(gpu, ground_shade(drive.spec), Material.STAIN)
        red, green, blue, _ = (rgba(drive.spec.body.colour) / 255).tolist()
        self._paint: Vec3 = (red, green, blue)
        x, y, z = self._car.eye
        self._head = looking((x, y, z), (x + 1, y, z - math.tan(math.radians(4))))
        self._chase = ChaseCamera(drive.world, drive.spec.body.length_m)
        self._cones = Copies(gpu, cone())
        self._instruments = Instruments(gpu, drive)
        self._skids = SkidMarks(gpu, drive.world.ground, [drive.spec])
        self._soundtrack = Soundtrack(drive.spec.engine)
        self._speaker = Speaker(self._soundtrack.sounds) if audible else None
        self._placements = drive.placements

    def controls(self) -> Sequence[tuple[str, str]]:
        return _CONTROLS

    def next_camera(self) -> None:
        self._camera = CAMERAS[(CAMERAS.index(self._camera) + 1) % len(CAMERAS)]
        self._chase.cut()

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()

    def draw(self, frame: Frame) -> None:
        drive, landscape = self._drive, self._landscape
        state = drive.car.state()
        to_world = _between(drive.before, state, frame.between)
        if self._placements != drive.placements:
            self._placements = drive.placements
            self._chase.cut()
            self._skids.cut(0)
        landscape.stage.time_s = drive.simulation.time_s
        self._place_cones(state)
        self._skids.follow([state])

        aspect = frame.target.size[0] / frame.target.size[1]
        items = [*self._skids.items(), self._shade_under(to_world, state)]
        if self._camera == "chase":
            camera = self._chase.follow(to_world, state, frame.elapsed_s, aspect)
            items += self._car.outside(to_world, state, self._paint)
        else:
            camera = Camera.centred(to_world @ self._head, 60, aspect, near_m=0.12)
            items += self._car.inside(to_world, state, self._paint, state.steering_wheel_deg)
        if self._gpu.quality.shadow_px:
            landscape.cast_shadows(camera, self._car.shadow_items(to_world, state), [self._cones])
        if self._camera != "chase":
            self._draw_mirror(to_world)
        frame.target.begin()
        self._sight.look(camera)
        landscape.draw(camera, self._sight, items, [self._cones])
        frame.hud.begin(frame.target.size)
        self._instruments.draw(frame.hud, state)
        if self._speaker:
            track = self._soundtrack
            self._speaker.play(track.loops(state), track.blows(state, drive.simulation.cones_hit))

    def _draw_mirror(self, to_world: Array) -> None:
        camera = Camera.centred(to_world @ self._car.mirror_pose, 16, MIRROR_ASPECT)
        self._mirror.begin()
        self._mirror_sight.look(camera)
        self._landscape.draw(camera, self._mirror_sight, self._skids.items(), [self._cones])
        self._mirror.resolve()

    def _place_cones(self, state: CarState) -> None:
        poses = self._drive.simulation.cone_poses()
        if len(poses):
            near = poses[
                np.linalg.norm(poses[:, :3] - state.position, axis=1) < _CONES_FAR_M * self._gpu.quality.reach
            ]
            self._cones.place(np.column_stack([near, np.ones(len(near)), np.zeros(len(near))]))

    def _shade_under(self, to_world: Array, state: CarState) -> Item:
        """The soft shade lies in the plane of the ground under the four wheels."""
        front_left, front_right, rear_left, rear_right = np.array([wheel.contact for wheel in state.wheels])
        along, across = unit(
            np.array(
                [
                    front_left + front_right - rear_left - rear_right,
                    front_left + rear_left - front_right - rear_right,
                ]
            )
        )
        pose = to_world.copy()
        pose[:3, 0], pose[:3, 1] = along, across
        pose[2, 3] = (front_left[2] + front_right[2] + rear_left[2] + rear_right[2]) / 4 + 0.03
        return Item(self._shade, pose)
