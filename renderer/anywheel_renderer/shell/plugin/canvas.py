"""What a plug-in draws on: a sunlit 3D picture, with flat text and shapes over it."""

import math

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.transforms import looking, rotation, scaling, translation
from anywheel_renderer.graphics.glyphs import Face
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Align, Ink
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.plugin.words import Words, translate
from anywheel_renderer.shell.scene import Frame

_SPARE_MODELS = 256


class Canvas:
    """Flat things are placed in points from the top left, on a picture of at least 960 by 720 of them.

    Solid things are placed in metres, with x east, y north and z up. A colour is "#rrggbb", and a flat
    thing's may add its opacity as "#rrggbbaa".
    """

    _frame: Frame

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._stage, self._card = gpu, Stage(gpu), JoinCard(gpu)
        self._models: dict[int, tuple[Mesh, Model]] = {}  # the mesh is kept so that its id stays its own
        self._items: list[Item] = []
        self._camera: Camera | None = None
        self._card_place: tuple[float, float, float] | None = None
        self.width = self.height = 0.0

    def look(self, eye: Vec3, at: Vec3, field_deg: float = 50.0) -> None:
        """Sets this frame's camera, with its vertical field of view. Without one, the picture is flat."""
        self._camera = Camera.centred(looking(eye, at), field_deg, self.width / self.height)

    def place(
        self, mesh: Mesh, at: Vec3 = (0, 0, 0), *, yaw_deg: float = 0, roll_deg: float = 0, size: float = 1
    ) -> None:
        """Yaw is anticlockwise, and roll is about the mesh's own x axis. Make each mesh once, and keep it."""
        if id(mesh) not in self._models:
            self._models[id(mesh)] = mesh, Model(self._gpu, mesh)
        turn = rotation("z", math.radians(yaw_deg)) @ rotation("x", math.radians(roll_deg))
        self._items.append(Item(self._models[id(mesh)][1], translation(*at) @ turn @ scaling(*[size] * 3)))

    def text(
        self,
        x: float,
        y: float,
        words: Words,
        size: float = 20,
        colour: str = "#ffffff",
        align: Align = "left",
    ) -> None:
        """One line, with its middle at y. It is aligned "left", "centre" or "right"."""
        face: Face = "display" if size >= 26 else "text"
        self._frame.hud.text(x, y, translate(words), size, _ink(colour), align, face)

    def panel(
        self, x: float, y: float, width: float, height: float, colour: str = "#101624b9", radius: float = 10
    ) -> None:
        self._frame.hud.panel(x, y, width, height, _ink(colour), radius)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self._frame.hud.dot(x, y, radius, _ink(colour))

    def line(
        self, start: tuple[float, float], end: tuple[float, float], thickness: float, colour: str
    ) -> None:
        self._frame.hud.line(start, end, thickness, _ink(colour))

    def join_card(self, x: float, y: float, width: float = 160) -> None:
        """The QR code that pairs a phone. It is 1.36 times as high as it is wide."""
        self._card_place = x, y, width

    def begin(self, frame: Frame) -> None:
        """For the shell, as is `end`."""
        self._frame, self._items, self._camera, self._card_place = frame, [], None, None
        frame.hud.begin(frame.target.size)
        self.width, self.height = frame.hud.width, frame.hud.height

    def end(self, *, with_card: bool = True) -> None:
        frame, stage, camera = self._frame, self._stage, self._camera
        if camera and self._gpu.quality.shadow_px:
            stage.aim_shadows(camera)
            stage.cast_shadows(self._items, ())
        frame.target.begin()
        if camera:
            stage.draw(camera, self._items)
        if self._card_place and with_card:
            self._card.update(frame.hub_info)
            self._card.draw(frame.hud, *self._card_place)
        if len(self._models) > len(self._items) + _SPARE_MODELS:  # it makes new meshes as it goes
            used = {id(item.model) for item in self._items}
            self._models = {key: kept for key, kept in self._models.items() if id(kept[1]) in used}
            self._gpu.context.gc()


def _ink(colour: str) -> Ink:
    try:
        red, green, blue, alpha = bytes.fromhex(colour.removeprefix("#").ljust(8, "f"))
        if len(colour) in (7, 9):
            return red, green, blue, alpha
    except (ValueError, AttributeError):
        pass
    raise ValueError(say("scene_plugin.bad_colour", colour=repr(colour)))
