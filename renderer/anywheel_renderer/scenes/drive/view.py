"""Shows the drive from the chosen camera, and plays its sound."""

import math
from collections.abc import Sequence

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.scenes.drive.vr_view import VrView
from anywheel_renderer.shell.scene import Frame
from anywheel_renderer.shell.xr.headset import Headset
from anywheel_renderer.sound.speaker import Speaker

_CONTROLS = (
    ("left right", "drive.steer"),
    ("up", "drive.throttle"),
    ("down", "drive.brake"),
    ("handbrake", "drive.handbrake"),
    ("c", "drive.camera"),
    ("r", "drive.recover"),
)


class DriveView:
    def __init__(
        self,
        gpu: Gpu,
        headset: Headset,
        drive: Drive,
        camera: str,
        *,
        audible: bool = False,
        vignette: bool = True,
    ) -> None:
        self._drive, self._headset = drive, headset
        self._picture = Picture(gpu, drive)
        self._sight = self._picture.landscape.sight()
        x, y, z = self._picture.model.eye
        self._head = looking((x, y, z), (x + 1, y, z - math.tan(math.radians(4))))
        self._chase = ChaseCamera(drive.world, drive.spec.body.length_m)
        self._soundtrack = Soundtrack(drive.spec.engine)
        self._speaker = Speaker(self._soundtrack.sounds) if audible else None
        self._vr = VrView(gpu, headset, drive, self._picture, vignette=vignette)
        self._chasing = camera == "chase"
        if camera == "vr":
            self._vr.start(explain=True)

    def controls(self) -> Sequence[tuple[str, str]]:
        return _CONTROLS

    def next_camera(self) -> None:
        """VR, cockpit, chase. Without a headset, VR is skipped."""
        if self._headset.active:
            self._headset.stop()
        elif self._chasing:
            self._chasing = False
            self._vr.start(explain=False)
        else:
            self._chasing = True
            self._chase.cut()

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()

    def draw(self, frame: Frame) -> None:
        picture = self._picture
        picture.update(frame)
        if self._headset.stereo:
            self._vr.draw(frame, self._headset.stereo)
        else:
            self._draw_on_screen(frame)
        picture.instruments.draw(frame.hud, picture.state, in_cockpit=not self._chasing)
        if self._speaker:
            track, state = self._soundtrack, picture.state
            self._speaker.play(track.loops(state), track.blows(state, self._drive.simulation.cones_hit))

    def _draw_on_screen(self, frame: Frame) -> None:
        picture = self._picture
        aspect = frame.target.size[0] / frame.target.size[1]
        if self._chasing:
            if picture.jumped:
                self._chase.cut()
            camera = self._chase.follow(picture.to_world, picture.state, frame.elapsed_s, aspect)
            picture.cast_shadows(camera)
            items = picture.outside()
        else:
            camera = Camera.centred(picture.to_world @ self._head, 60, aspect, near_m=0.12)
            picture.cast_shadows(camera)
            items = picture.inside(frame, picture.to_world, picture.state.steering_wheel_deg)
        frame.target.begin()
        self._sight.look(camera)
        picture.draw(camera, self._sight, items)
        frame.hud.begin(frame.target.size)
