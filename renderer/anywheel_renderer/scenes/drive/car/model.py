"""One car's meshes on the GPU, and the items that draw it from outside or from the driver's seat."""

import moderngl

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.transforms import looking, translation
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import layout
from anywheel_renderer.scenes.drive.car.exterior import Exterior, stretch
from anywheel_renderer.scenes.drive.car.interior import Interior
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.styles import STYLES

_LEAST_CLEARANCE_M = 0.12  # under the cockpit's floor, or the road would show through it


class CarModel:
    def __init__(self, stage: Stage, spec: CarSpec, mirror: moderngl.Texture) -> None:
        """`mirror` holds what a camera at `mirror_pose` sees, the right way round."""
        skin = Skin(STYLES[spec.body.style], fine=stage.gpu.quality.shadow_px > 0)
        self._exterior = Exterior(stage, spec, skin)
        self._interior = Interior(stage, spec, skin, mirror)
        x, y, z = (place * factor for place, factor in zip(skin.style.eye, stretch(spec), strict=True))
        self.eye: Vec3 = (x, y, max(z, _LEAST_CLEARANCE_M - layout.FLOOR_Z))
        self._from_eye = translation(*self.eye)
        self.wheel_frame: Array = self._from_eye @ layout.WHEEL
        """From the unturned steering wheel (x right, y up, z toward the driver) to the car."""
        self.screen_frame: Array = self._from_eye @ layout.SCREEN
        """From the middle of the dashboard's display (x right, y up, z out) to the car."""
        self.screen_size_m = layout.SCREEN_SIZE_M
        height = self.eye[2] + 0.1
        self.mirror_pose: Array = looking((0, 0, height), (-30, 0, height - 0.6))
        """Of the mirror's camera in the car's frame. The car itself must be left out of its picture."""

    def outside(self, to_world: Array, state: CarState, paint: Vec3) -> list[Item]:
        return self._exterior.items(to_world, state, paint)

    def inside(self, to_world: Array, state: CarState, paint: Vec3, wheel_deg: float) -> list[Item]:
        """`wheel_deg` turns the steering wheel clockwise."""
        return self._interior.items(to_world.dot(self._from_eye), state, paint, wheel_deg)
