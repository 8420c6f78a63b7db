"""The car as it is drawn, checked on its meshes and on real pixels."""

import dataclasses
import math
from collections.abc import Iterator, Sequence

import moderngl
import numpy as np
import pytest
from msgspec.structs import replace

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.geometry.transforms import IDENTITY, looking, rigid_inverse, rotation, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.physics.state import CarState, WheelState
from anywheel_renderer.scenes.drive.car import RIM_M, CarModel, dials, ground_shade, layout
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.exterior import bodywork
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.styles import STYLES
from anywheel_renderer.scenes.drive.car.wheels import wheel
from tests.rigs.availability import require

GREEN = (0.1, 0.7, 0.2)
WIDTH, HEIGHT = 640, 360
CHASE = Camera.centred(looking((-6, 0, 2.2), (-1, 0, 0.6)), 25, WIDTH / HEIGHT)
SPORT, HATCH = load_car("sport"), load_car("hatch")


def resized(spec: CarSpec, size: Vec3, wheelbase_m: float, radius_m: float) -> CarSpec:
    body = replace(spec.body, length_m=size[0], width_m=size[1], height_m=size[2])
    axle = replace(spec.front, track_m=size[1] - 0.25, radius_m=radius_m)
    return replace(spec, body=body, wheelbase_m=wheelbase_m, front=axle, rear=axle)


SPECS = {
    "sport": SPORT,
    "hatch": HATCH,
    "van": resized(HATCH, (6.0, 2.2, 2.4), 3.8, 0.42),
    "tiny": resized(SPORT, (2.4, 1.2, 0.95), 2.1, 0.25),
}


def parked(spec: CarSpec) -> CarState:
    wheels = tuple(
        WheelState(
            (end * spec.wheelbase_m / 2, side * axle.track_m / 2, axle.radius_m), 0, 0, (0, 0, 0), 0, 1, 0
        )
        for end, axle in ((1, spec.front), (-1, spec.rear))
        for side in (1, -1)
    )
    still = (0.0, 0.0, 0.0)
    return CarState(
        still, (1, 0, 0, 0), still, 0, 0, 0, 0, 0, 0, 1, 0, False, 0, 0, 0, 0, False, False, wheels
    )


def corners(item: Item) -> Array:
    local = np.frombuffer(item.model.buffer.read(), VERTEX)["position"]
    return np.asarray(local @ item.to_world[:3, :3].T + item.to_world[:3, 3])


class Studio:
    """A stage with nothing on it but the sky."""

    def __init__(self, context: moderngl.Context, quality: str) -> None:
        self.stage = Stage(Gpu(context, dataclasses.replace(QUALITIES[quality], samples=0)))
        self._target = Target(self.stage.gpu, (WIDTH, HEIGHT))
        # Magenta on the left of the picture, and cyan on its right.
        self._mirror = context.texture((2, 1), 4, bytes([255, 0, 255, 255, 0, 255, 255, 255]))
        self._mirror.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self.sport = self.build(SPORT)

    def build(self, spec: CarSpec) -> CarModel:
        return CarModel(self.stage, spec, self._mirror)

    def picture(self, camera: Camera, items: Sequence[Item]) -> Array:
        """Rows run from the bottom up."""
        if self.stage.gpu.quality.shadow_px:
            self.stage.aim_shadows(camera)
            self.stage.cast_shadows([], [])
        self._target.begin()
        self.stage.draw(camera, items)
        return np.frombuffer(self._target.resolved.read(), np.uint8).reshape(HEIGHT, WIDTH, 3).astype(int)

    def covered(self, camera: Camera, items: Sequence[Item]) -> Array:
        self.picture(camera, items)
        depth = np.frombuffer(self._target.framebuffer.read(components=1, attachment=-1, dtype="f4"), "f4")
        return np.asarray(depth.reshape(HEIGHT, WIDTH) < 0.999)

    def outside(self, state: CarState, paint: Vec3 = GREEN) -> Array:
        return self.picture(CHASE, self.sport.outside(IDENTITY, state, paint))

    def inside(self, camera: Camera, state: CarState, wheel_deg: float = 0.0) -> Array:
        return self.picture(camera, self.sport.inside(IDENTITY, state, GREEN, wheel_deg))


@pytest.fixture(scope="module", params=["low", "medium"])
def studio(request: pytest.FixtureRequest) -> Iterator[Studio]:
    try:
        context = moderngl.create_context(standalone=True, backend="egl", require=330)  # type: ignore[arg-type]
    except Exception as error:  # the type that glcontext raises
        require(False, f"a headless OpenGL 3.3 context ({error})")
    yield Studio(context, request.param)
    context.release()


def from_seat(car: CarModel, yaw_deg: float = 0, pitch_deg: float = -4, vertical_deg: float = 60) -> Camera:
    yaw, pitch = math.radians(yaw_deg), math.radians(pitch_deg)
    target = np.add(car.eye, (math.cos(yaw), math.sin(yaw), math.tan(pitch))).tolist()
    return Camera.centred(looking(car.eye, target), vertical_deg, WIDTH / HEIGHT, near_m=0.1)


def square_on(frame: Array, distance_m: float, vertical_deg: float) -> Camera:
    return Camera.centred(frame @ translation(0, 0, distance_m), vertical_deg, WIDTH / HEIGHT, near_m=0.05)


def coloured(picture: Array, colour: Vec3, within: int = 45) -> Array:
    return np.asarray(np.abs(picture - colour).max(axis=2) < within)


def bearing_deg(mask: Array) -> float:
    """Of the marked pixels from the middle of the picture, clockwise from up."""
    rows, columns = np.nonzero(mask)
    assert len(rows) > 10
    return math.degrees(math.atan2(columns.mean() - WIDTH / 2, rows.mean() - HEIGHT / 2))


@pytest.mark.parametrize("name", SPECS)
def test_the_body_has_the_size_of_the_spec(studio: Studio, name: str) -> None:
    spec = SPECS[name]
    car = studio.build(spec)
    skin = Skin(STYLES[spec.body.style], fine=studio.stage.gpu.quality.shadow_px > 0)
    body = bodywork(spec, skin, Cabin(skin)).positions.reshape(-1, 3)
    below_mirrors = body[body[:, 2] < 0.55 * spec.body.height_m]
    assert np.ptp(body[:, 0]) == pytest.approx(spec.body.length_m, rel=0.025)
    assert np.ptp(below_mirrors[:, 1]) == pytest.approx(spec.body.width_m, rel=0.025)
    assert body[:, 2].max() == pytest.approx(spec.body.height_m, rel=0.025)
    assert body[:, 2].min() > 0.05
    assert (
        corners(max(car.inside(IDENTITY, parked(spec), GREEN, 0), key=lambda i: i.model.triangles))[
            :, 2
        ].min()
        > 0.05
    )


def test_the_car_keeps_to_its_budget(studio: Studio) -> None:
    allowance = 6 if studio.stage.gpu.quality.shadow_px else 1
    outside = studio.sport.outside(IDENTITY, parked(SPORT), GREEN)
    inside = studio.sport.inside(IDENTITY, parked(SPORT), GREEN, 0)
    assert len(outside) <= 3
    assert len(inside) <= 12
    assert sum(item.model.triangles for item in outside) <= 3700 * allowance
    assert sum(item.model.triangles for item in inside) <= 4500 * allowance


def test_the_paint_is_the_colour_asked_for(studio: Studio) -> None:
    green, red = studio.outside(parked(SPORT)), studio.outside(parked(SPORT), (0.9, 0.1, 0.1))
    painted = np.abs(green - red).max(axis=2) > 40
    assert painted.mean() > 0.08
    assert green[painted].mean(axis=0).argmax() == 1
    assert red[painted].mean(axis=0).argmax() == 0


def test_braking_brightens_the_tail_lamps(studio: Studio) -> None:
    gain = studio.outside(replace(parked(SPORT), braking=True)) - studio.outside(parked(SPORT))
    assert (gain[..., 0] > 50).sum() > 1000
    assert gain.min() >= 0


def test_reverse_lights_the_white_lamps(studio: Studio) -> None:
    reversing, forward = studio.outside(replace(parked(SPORT), gear=-1)), studio.outside(parked(SPORT))
    changed = np.abs(reversing - forward).max(axis=2) > 40
    assert changed.sum() > 100
    assert reversing[changed].min() > 240


@pytest.mark.parametrize("corner", range(4))
def test_a_wheel_follows_its_state(studio: Studio, corner: int) -> None:
    rest = parked(SPORT)
    x, y, z = rest.wheels[corner].centre
    moved = replace(rest.wheels[corner], centre=(x, y, z + 0.03), steer=0.3, spin=0.5)
    state = replace(rest, wheels=tuple(moved if i == corner else w for i, w in enumerate(rest.wheels)))
    to_world = translation(5, 7, 1) @ rotation("z", 1.0)
    # Rolling forward carries the top of the wheel toward +x, which is anticlockwise about y.
    expected = to_world @ translation(*moved.centre) @ rotation("z", 0.3) @ rotation("y", 0.5)
    expected = expected @ rotation("z", math.pi * (corner % 2))
    mesh = wheel(SPORT.front if corner < 2 else SPORT.rear, studio.stage.gpu.quality.shadow_px > 0)
    assert mesh.positions[..., 2].min() == pytest.approx(-z, abs=0.01)
    alone = [Item(Model(studio.stage.gpu, mesh), expected, GREEN)]
    camera = Camera.centred(to_world @ looking((x, 4 * y, z), (x, y, z)), 20, WIDTH / HEIGHT)
    wanted, where = studio.picture(camera, alone), studio.covered(camera, alone)
    alike = [
        (np.abs(studio.picture(camera, studio.sport.outside(to_world, it, GREEN)) - wanted).max(axis=2) < 3)
        for it in (state, rest)
    ]
    assert alike[0][where].mean() > 0.85  # the wing hides a little of it
    assert alike[1][where].mean() < 0.6


@pytest.mark.parametrize("spec", [SPORT, HATCH], ids=["sport", "hatch"])
def test_no_tyre_comes_through_a_wing_at_full_bump(studio: Studio, spec: CarSpec) -> None:
    rest = parked(spec)
    raised = [replace(w, centre=(*w.centre[:2], w.centre[2] + spec.front.travel_m)) for w in rest.wheels]
    car = studio.build(spec)
    # From the side and level with the top of the arch, the upper half of the picture is all bodywork.
    x, height = spec.wheelbase_m / 2, 2 * spec.front.radius_m + 0.045
    camera = Camera.centred(looking((x, 3, height), (x, 0, height)), 15, WIDTH / HEIGHT)
    before, after = (
        studio.picture(camera, car.outside(IDENTITY, state, GREEN))
        for state in (rest, replace(rest, wheels=tuple(raised)))
    )
    changed = (before != after).any(axis=2)
    assert changed[: HEIGHT // 2].any()
    assert not changed[HEIGHT // 2 :].any()


@pytest.mark.parametrize("wheel_deg", [0, 70, -120])
def test_the_steering_wheel_turns_clockwise(studio: Studio, wheel_deg: float) -> None:
    car = studio.sport
    wheel = car.inside(IDENTITY, parked(SPORT), GREEN, wheel_deg)[:1]
    picture = studio.picture(square_on(car.wheel_frame, 0.5, 50), wheel)
    marker = (picture[..., 0] > 200) & (picture[..., 1] > 150) & (picture[..., 2] < 90)
    assert bearing_deg(marker) == pytest.approx(wheel_deg, abs=2)


def test_the_rim_is_where_hands_are_told_it_is(studio: Studio) -> None:
    car = studio.sport
    wheel = car.inside(rigid_inverse(car.wheel_frame), parked(SPORT), GREEN, 0)[0]
    assert np.hypot(*corners(wheel)[:, :2].T).max() == pytest.approx(RIM_M + 0.015, abs=0.004)
    assert math.dist(car.wheel_frame[:3, 3], car.eye) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(("share", "degrees"), [(0.0, -125), (0.25, -62.5), (0.5, 0), (0.75, 62.5)])
def test_the_needles_point_at_the_speed_and_the_revs(studio: Studio, share: float, degrees: float) -> None:
    state = replace(parked(SPORT), speed_mps=share * 320 / 3.6, rpm=share * 8000)
    for dial in (dials.speedometer(SPORT), dials.tachometer(SPORT)):
        frame = translation(*studio.sport.eye) @ layout.DIALS @ translation(dial.x, 0, 0)
        picture = studio.inside(square_on(frame, 0.15, 44), state)
        rows, columns = np.mgrid[:HEIGHT, :WIDTH]
        clear_of_red_zone = np.hypot(rows - HEIGHT / 2, columns - WIDTH / 2) < 140
        assert bearing_deg(coloured(picture, (255, 74, 46)) & clear_of_red_zone) == pytest.approx(
            degrees, abs=3
        )


def test_each_gear_shows_differently(studio: Studio) -> None:
    camera = from_seat(studio.sport)
    pictures = {studio.inside(camera, replace(parked(SPORT), gear=gear)).tobytes() for gear in range(-1, 7)}
    assert len(pictures) == 8


def test_the_mirror_swaps_left_and_right(studio: Studio) -> None:
    upper = studio.inside(from_seat(studio.sport), parked(SPORT))[HEIGHT // 2 :]
    magenta, cyan = (np.nonzero(coloured(upper, colour))[1] for colour in ((255, 0, 255), (0, 255, 255)))
    assert cyan.mean() < magenta.mean()
    assert magenta.max() < WIDTH - 5
    assert -studio.sport.mirror_pose[:3, 2] == pytest.approx((-1, 0, 0), abs=0.05)


@pytest.mark.parametrize("name", ["sport", "hatch"])
def test_the_driver_sees_out_only_through_the_windows(studio: Studio, name: str) -> None:
    car = studio.build(SPECS[name])
    items = car.inside(IDENTITY, parked(SPECS[name]), GREEN, 0)
    assert not studio.covered(from_seat(car), items)[160:300, 260:420].any()
    for yaw_deg in range(0, 360, 60):
        assert studio.covered(from_seat(car, yaw_deg, -65, 45), items).all()
        assert studio.covered(from_seat(car, yaw_deg, 80, 30), items).all()


def test_nothing_hides_the_display(studio: Studio) -> None:
    car = studio.sport
    picture = studio.inside(from_seat(car), parked(SPORT))
    across = np.linspace(-0.46, 0.46, 7)
    width, height = car.screen_size_m
    spots = np.array([(x * width, y * height, 0, 1) for x in across for y in across])
    clip = spots @ (from_seat(car).matrix() @ car.screen_frame).T
    columns, rows = ((clip[:, :2] / clip[:, 3:] + 1) / 2 * (WIDTH, HEIGHT)).astype(int).T
    assert coloured(picture, (14, 17, 24), 5)[rows, columns].all()


def test_the_ground_shade_fades_out_beyond_the_wheels() -> None:
    shade = ground_shade(SPORT)
    x, alpha = np.abs(shade.positions[..., 0]), shade.vertices["colour"][..., 3]
    assert x.max() > SPORT.wheelbase_m / 2 + SPORT.rear.radius_m
    assert alpha[x == x.max()].max() == 0
    assert alpha[x == 0].min() > 128
    assert (shade.normals[..., 2] > 0.99).all()
