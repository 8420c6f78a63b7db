"""Draws the arena from straight above, with the panels down its right side."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import rotation, scaling, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.scenes.rover import instruments, meshes
from anywheel_renderer.scenes.rover.arena import HALF_DEPTH_M, HALF_WIDTH_M, WALL_M
from anywheel_renderer.scenes.rover.bodies import PUCK_RADIUS_M, ROBOT_RADIUS_M
from anywheel_renderer.scenes.rover.game import Rover
from anywheel_renderer.scenes.rover.sensors import FLOOR_SENSORS
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.overlay import LEGEND_HEIGHT, MARGIN
from anywheel_renderer.shell.scene import Frame, View

_BY_HAND = (
    ("left right", "rover.turn"),
    ("up down", "rover.go"),
    ("r", "rover.recover"),
    ("c", "rover.camera"),
    ("handbrake", "rover.stop"),
)
_BY_PROGRAM = (("escape", "rover.reload"), ("r", "rover.recover"), ("c", "rover.camera"))

_ENLARGED = 14.0  # the stage's shadows are made for things the size of a car
_TO_STAGE = scaling(_ENLARGED, _ENLARGED, _ENLARGED)
_EYE_M = 4.5
_CLOSE_UP = 2.4
_TOP = 80
_GAP = 10
_CARD_WIDTH = 190
_SET_OFF_M = 0.05
_PUCK_TINTS = ((1.0, 0.38, 0.33), (0.3, 0.8, 0.47), (0.66, 0.45, 0.95), (1.0, 0.5, 0.16))
_LIT, _PRESSED, _DARK = (0.36, 1.0, 0.55), (1.0, 0.2, 0.16), (0.3, 0.34, 0.43)


def _placed(x: float, y: float, yaw: float = 0.0) -> Array:
    matrix: Array = _TO_STAGE @ translation(x, y, 0) @ rotation("z", yaw)
    return matrix


class RoverView(View):
    def __init__(self, gpu: Gpu, rover: Rover) -> None:
        self._rover, self._stage, self._card = rover, Stage(gpu), JoinCard(gpu)
        self._close_up = False
        self._casts = bool(gpu.quality.shadow_px)
        self._room = Model(gpu, meshes.room())
        self._markings = Model(gpu, meshes.markings(shadows=not self._casts), Material.STAIN)
        self._checkpoint = Model(gpu, meshes.checkpoint(), Material.STAIN)
        self._robot, self._puck = Model(gpu, meshes.robot()), Model(gpu, meshes.puck())
        self._lamps = [
            Model(gpu, meshes.lamp().moved(*place, 0), casts_shadow=False) for place in FLOOR_SENSORS
        ]
        self._halves = [Model(gpu, meshes.bumper_half(side)) for side in (1, -1)]
        self._robot_shadow = Model(gpu, meshes.shadow(ROBOT_RADIUS_M), Material.STAIN)
        self._puck_shadow = Model(gpu, meshes.shadow(PUCK_RADIUS_M), Material.STAIN)

    def controls(self) -> Sequence[tuple[str, str]]:
        return _BY_PROGRAM if self._rover.program else _BY_HAND

    def next_camera(self) -> None:
        self._close_up = not self._close_up

    def draw(self, frame: Frame) -> None:
        before = np.array(self._rover.before)
        poses = (before + (np.array(self._rover.poses()) - before) * frame.between).tolist()
        frame.hud.begin(frame.target.size)
        camera, items = self._camera(frame.hud, poses[0]), self._items(poses)
        if self._casts:
            self._stage.aim_shadows(camera)
            self._stage.cast_shadows(items, ())
        frame.target.begin()
        self._stage.draw(camera, items)
        self._draw_instruments(frame, robot_is_south=poses[0][1] < 0)

    def _camera(self, hud: Hud, robot: Sequence[float]) -> Camera:
        """Its frustum is off centre, to fit the arena into what the panels leave free."""
        width, height = hud.width - instruments.WIDTH - 3 * MARGIN, hud.height - _TOP - LEGEND_HEIGHT
        half_x, half_y = HALF_WIDTH_M + WALL_M + 0.04, HALF_DEPTH_M + WALL_M + 0.03
        metres_a_point = max(2 * half_x / width, 2 * half_y / height)
        x = y = 0.0
        if self._close_up:
            metres_a_point /= _CLOSE_UP
            x, y = robot[:2]
        middle_x, middle_y = MARGIN + width / 2, _TOP + height / 2
        k = metres_a_point / _EYE_M
        tangents = (-middle_x * k, (hud.width - middle_x) * k, (middle_y - hud.height) * k, middle_y * k)
        return Camera(translation(x * _ENLARGED, y * _ENLARGED, _EYE_M * _ENLARGED), tangents, near_m=20.0)

    def _items(self, poses: Sequence[Sequence[float]]) -> list[Item]:
        rover, senses, robot = self._rover, self._rover.senses, _placed(*poses[0])

        def lights(models: Sequence[Model], states: Sequence[bool], tint: Vec3) -> list[Item]:
            return [
                Item(model, robot, tint if on else _DARK) for model, on in zip(models, states, strict=True)
            ]

        pucks = [
            Item(self._puck, _placed(*at), tint) for at, tint in zip(poses[1:], _PUCK_TINTS, strict=True)
        ]
        items = [
            Item(self._robot, robot),
            *pucks,
            Item(self._room, _TO_STAGE),
            Item(self._markings, _TO_STAGE),
        ]
        items += lights(self._lamps, senses.floor, _LIT)
        items += lights(self._halves, (senses.bumper_left, senses.bumper_right), _PRESSED)
        items.append(Item(self._checkpoint, _placed(*rover.laps.goal)))
        if not self._casts:
            items.append(Item(self._robot_shadow, _placed(*poses[0][:2])))
            items += [Item(self._puck_shadow, puck.to_world) for puck in pucks]
        return items

    def _draw_instruments(self, frame: Frame, *, robot_is_south: bool) -> None:
        hud, rover, program = frame.hud, self._rover, self._rover.program
        x, y = hud.width - MARGIN - instruments.WIDTH, MARGIN
        instruments.draw_laps(hud, rover.laps, x, y)
        y += instruments.LAPS_HEIGHT + _GAP
        instruments.draw_sensors(hud, rover, x, y)
        y += instruments.SENSORS_HEIGHT + _GAP
        self._card.update(frame.hub_info)
        if frame.help_open or (not program and rover.distance_m < _SET_OFF_M):
            self._card.draw(hud, x + (instruments.WIDTH - _CARD_WIDTH) / 2, y, _CARD_WIDTH)
        elif program:
            instruments.draw_program(hud, program, x, y, min(hud.height - LEGEND_HEIGHT - y - 4, 290))
        if program and program.ending:
            top = _TOP + 30 if robot_is_south or self._close_up else hud.height - LEGEND_HEIGHT - 270
            instruments.draw_ending(hud, program.place, program.ending, x / 2, top)
