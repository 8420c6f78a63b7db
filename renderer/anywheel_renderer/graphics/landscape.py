"""Draws a world, with whatever moves in it, from any number of viewpoints."""

import math
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.models import Copies, Item, Material, Model
from anywheel_renderer.graphics.scenery import Scenery, ShadowCasters, Visible
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.world.world import World

_Readable = tuple[Vec3, float, list[Item]]
"""An eye, how far it can move with no change, and the captions that are near enough to it."""


class Landscape:
    def __init__(self, stage: Stage, world: World, wording: Callable[[str], str]) -> None:
        """`wording` gives the words for a caption."""
        self.stage = stage
        self._scenery = Scenery(stage.gpu, world, stage.atmosphere)
        # Viewpoints come and go all day, such as one for each heat's winner.
        self._sun_sights = WeakKeyDictionary[Visible, ShadowCasters]()
        self._readable = WeakKeyDictionary[Visible, _Readable]()
        stage.set_shade(stage.atmosphere.ground_light() if stage.atmosphere else world.shade, world.side_m)
        self._captions = [
            (
                caption.position,
                caption.height_m * 230,  # beyond this it is too small to read
                Item(
                    Model(
                        stage.gpu,
                        _upright(
                            stage.lettering.mesh(wording(caption.text), caption.height_m, caption.colour)
                        ).at(*caption.position, caption.yaw),
                        Material.LETTERS,
                    ),
                    IDENTITY,
                ),
            )
            for caption in world.captions
        ]

    def sight(self, detail: float = 1.0, far_m: float = math.inf) -> Visible:
        """A new viewpoint, which keeps `detail` times the quality's reach."""
        return Visible(self._scenery, self.stage.gpu.quality.reach * detail, far_m)

    def cast_shadows(
        self, camera: Camera, sight: Visible, items: Sequence[Item], copies: Sequence[Copies]
    ) -> None:
        """Only above the lowest quality. It leaves a framebuffer of its own in use."""
        if sight not in self._sun_sights:
            self._sun_sights[sight] = ShadowCasters(self._scenery)
        self._sun_sights[sight].look(self.stage.aim_shadows(camera))
        self.stage.cast_shadows(items, [self._sun_sights[sight], *copies])

    def draw(self, camera: Camera, sight: Visible, items: Sequence[Item], copies: Sequence[Copies]) -> None:
        seen_from, good_for_m, captions = self._readable.get(sight) or (camera.eye, 0.0, [])
        if math.dist(seen_from, camera.eye) >= good_for_m:
            _, _, captions = self._readable[sight] = self._readable_from(camera.eye)
        self.stage.draw(camera, [*captions, *items], [*copies, sight], sight.horizon_dip)

    def _readable_from(self, eye: Vec3) -> _Readable:
        spares = [(far_m - math.dist(position, eye), item) for position, far_m, item in self._captions]
        good_for_m = min((abs(spare_m) for spare_m, _ in spares), default=math.inf)
        return eye, good_for_m, [item for spare_m, item in spares if spare_m > 0]


def _upright(text: Mesh) -> Mesh:
    """From lying in the xy plane to standing and facing +x."""
    return text.turned("x", math.pi / 2).turned("z", math.pi / 2)
