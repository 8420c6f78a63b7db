"""The car as others see it, stretched from its style's size to its own."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import both_sides
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import finishes, layout, trim
from anywheel_renderer.scenes.drive.car.body import Arch, shell
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.cockpit import plain_tub
from anywheel_renderer.scenes.drive.car.mirrors import door_mirror
from anywheel_renderer.scenes.drive.car.seats import driver, seats
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.steering_wheel import plain_steering_wheel
from anywheel_renderer.scenes.drive.car.styles import STYLES
from anywheel_renderer.scenes.drive.car.wheels import wheel, wheel_poses

_ARCH_GAP_M = 0.04
_LAMP_ON, _TAIL_LAMP_IDLE = 2.6, 0.9


def stretch(spec: CarSpec) -> Vec3:
    length, width, height = STYLES[spec.body.style].size
    return spec.body.length_m / length, spec.body.width_m / width, spec.body.height_m / height


def _arch(spec: CarSpec, axle: AxleSpec, x: float) -> Arch:
    along, across, up = stretch(spec)
    radius = axle.radius_m + _ARCH_GAP_M
    inner_y = max(axle.track_m / 2 - axle.width_m / 2 - 0.08, 0.1)
    return Arch(x / along, axle.radius_m / up, radius / along, radius / up, inner_y / across)


def _bodywork(spec: CarSpec, skin: Skin, cabin: Cabin) -> Mesh:
    rear, front = _arch(spec, spec.rear, -spec.wheelbase_m / 2), _arch(spec, spec.front, spec.wheelbase_m / 2)
    housing, glass = door_mirror(cabin, skin.fine)
    left = [
        shell(skin, cabin, (rear, front)),
        cabin.frame(),
        cabin.lining(finishes.HOLLOW),
        trim.tail(skin),
        trim.nose(skin),
        trim.flank(skin, rear.x + rear.half_length + 0.005, front.x - front.half_length - 0.005),
        trim.spoiler(skin, cabin),
        housing,
    ]
    if skin.fine:
        left.append(cabin.seals(0.008, finishes.GLOSS_BLACK))
    eye = skin.style.eye
    within = [
        plain_tub(cabin, eye),
        seats(3 if skin.fine else 2, bolsters=False),
        driver(skin.fine),
        plain_steering_wheel().transformed(layout.WHEEL),
    ]
    return Mesh.join(
        [
            both_sides(Mesh.join(left)),
            glass.painted("#9db4c8").with_params((1, 0.3, 0)),
            finishes.sheltered(Mesh.join(within)).moved(*eye),
        ]
    )


def silhouette(spec: CarSpec) -> Mesh:
    """The outside alone, with its wheels at rest, in one mesh."""
    skin = Skin(STYLES[spec.body.style], fine=False)
    cabin, axles = Cabin(skin), ((spec.rear, -spec.wheelbase_m / 2), (spec.front, spec.wheelbase_m / 2))
    arches = [_arch(spec, axle, x) for axle, x in axles]
    left = Mesh.join([shell(skin, cabin, arches), cabin.frame(), cabin.glass(), trim.spoiler(skin, cabin)])
    wheels = Mesh.join(wheel(axle, False).moved(x, axle.track_m / 2, axle.radius_m) for axle, x in axles)
    return both_sides(left.scaled(*stretch(spec)) + wheels)


class Exterior:
    def __init__(self, stage: Stage, spec: CarSpec, skin: Skin) -> None:
        gpu, cabin, size = stage.gpu, Cabin(skin), stretch(spec)

        def model(left: Mesh, material: Material = Material.SOLID) -> Model:
            return Model(gpu, both_sides(left).scaled(*size), material, casts_shadow=False)

        self._body = Model(gpu, _bodywork(spec, skin, cabin).scaled(*size))
        self._glass = model(cabin.glass(), Material.GLASS)
        self._tail_lamps = model(trim.tail_lamps(skin, cabin))
        self._reversing_lamps = model(trim.reversing_lamps(skin))
        text = stage.lettering.mesh("ANYWHEEL", 0.052, "#1c2230").turned("x", math.pi / 2)
        text = text.turned("z", -math.pi / 2).moved(*np.add(trim.plate_centre(skin), (-0.002, 0, 0)))
        self._plate = Model(gpu, text.scaled(*size), Material.LETTERS)
        front, rear = (Model(gpu, wheel(axle, skin.fine)) for axle in (spec.front, spec.rear))
        self._wheels = (front, front, rear, rear)
        # The springs travel further than the arches allow. A tyre that sinks into the road for a moment
        # shows less than one that comes through the wing.
        self._highest_z = [
            axle.radius_m + _ARCH_GAP_M for axle in (spec.front, spec.front, spec.rear, spec.rear)
        ]

    def solid(self, to_world: Array, state: CarState, paint: Vec3) -> list[Item]:
        poses = wheel_poses(to_world, state.wheels, self._highest_z)
        wheels = [Item(model, pose, paint) for model, pose in zip(self._wheels, poses, strict=True)]
        return [Item(self._body, to_world, paint), *wheels]

    def details(self, to_world: Array, state: CarState) -> list[Item]:
        return [
            Item(self._tail_lamps, to_world, glow=_LAMP_ON if state.braking else _TAIL_LAMP_IDLE),
            Item(self._reversing_lamps, to_world, glow=_LAMP_ON if state.gear < 0 else 0.0),
            Item(self._plate, to_world),
            Item(self._glass, to_world),
        ]
