"""Traffic, parked cars and distant actors as they are drawn, checked on their meshes and on real pixels."""

from types import SimpleNamespace

import numpy as np
import pytest

from anywheel import Drive, Script
from anywheel_renderer.drive.traffic.state import HAZARD, VEHICLE, Moving, TrafficState
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.controls import PARKED
from anywheel_renderer.scenes.drive.vehicles.design import FAR, MIDDLE, NEAR
from anywheel_renderer.scenes.drive.vehicles.meshes import DESIGNS, vehicle_mesh
from anywheel_renderer.scenes.drive.vehicles.shown import ShownVehicles
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.vehicle_kinds import KINDS, SALOON, VAN

SIZE = (320, 200)
BEHIND = Camera.centred(looking((-8, 0, 1), (0, 0, 0.8)), 20, 1.6)
BESIDE = Camera.centred(looking((0, -9, 0.7), (0, 0, 0.7)), 25, 1.6)
DOWN_THE_ROAD = Camera.centred(looking((-8, 0, 2), (0, 0, 1.5)), 60, 1.6)


def vehicles(count=1, **columns):
    rows = np.zeros(count, VEHICLE)
    for name, values in {"kind": SALOON, "colour": 1, **columns}.items():
        rows[name] = values
    return rows


def traffic(rows, parked=None, unparked=()):
    return TrafficState(
        Moving(0.0, rows, rows), rows[:0] if parked is None else parked, None, frozenset(unparked)
    )


@pytest.fixture(scope="module")
def photograph(gpu):
    stage, target = Stage(gpu), Target(gpu, SIZE)

    def take(camera, state, time_s=0.0, cars=()):
        shown = ShownVehicles(gpu)
        shown.update(cars, state, time_s)
        gpu.draw_calls = gpu.triangles = 0
        target.begin()
        stage.draw(camera, shown.seen(camera, None, 1.0)[1])
        return np.frombuffer(target.resolved.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3).astype(int)

    return take


def test_the_shapes_begin_with_the_traffics_kinds():
    assert list(DESIGNS)[: len(KINDS)] == [kind.name for kind in KINDS]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_each_kind_is_as_large_as_the_traffic_thinks_and_cheaper_from_afar(kind):
    meshes = [vehicle_mesh(kind.name, detail) for detail in (FAR, MIDDLE, NEAR)]
    for mesh in meshes[:2]:  # which have no mirrors
        corners = mesh.vertices["corner"]["position"]
        assert np.ptp(corners, axis=0) == pytest.approx(kind[1:4], rel=0.07)
    far, middle, near = (len(mesh.indices) / 3 for mesh in meshes)
    assert far < 170 and 2 * far < middle < near / 2 < 1000


def test_brake_lights_come_on(photograph):
    off, on = (photograph(BEHIND, traffic(vehicles(braking=braking))) for braking in (False, True))
    bright_red = [((it[..., 0] > 230) & (it[..., 1] < 90)).sum() for it in (off, on)]
    assert bright_red[0] == 0 and bright_red[1] > 200


@pytest.mark.parametrize(("indicator", "sides"), [(0, []), (1, [0]), (-1, [1]), (HAZARD, [0, 1])])
def test_indicators_flash_on_their_own_side(photograph, indicator, sides):
    def lit(time_s):
        pixels = photograph(BEHIND, traffic(vehicles(indicator=indicator)), time_s)
        amber = (pixels[..., 0] > 240) & (pixels[..., 1] > 160) & (pixels[..., 2] < 70)
        return [side for side, half in enumerate(np.hsplit(amber, 2)) if half.sum() > 20]

    assert (lit(0.1), lit(0.5)) == (sides, [])


def test_all_wheels_roll_and_only_the_front_ones_steer(photograph):
    still, rolled, steered = (
        photograph(BESIDE, traffic(vehicles(**change))) for change in ({}, {"rolled_m": 0.2}, {"steer": 0.5})
    )
    for picture, moved in ((rolled, [True, True]), (steered, [False, True])):
        changed = np.abs(picture - still).max(axis=2) > 30
        assert [half.sum() > 50 for half in np.hsplit(changed, 2)] == moved
        assert not changed[SIZE[1] // 2 + 2 :].any()


def test_a_parked_car_that_was_hit_leaves_its_place(photograph):
    nothing = photograph(BEHIND, traffic(vehicles(0)))
    assert (photograph(BEHIND, traffic(vehicles(0), vehicles())) != nothing).any()
    assert (photograph(BEHIND, traffic(vehicles(0), vehicles(), unparked=[0])) == nothing).all()


def test_a_long_queue_takes_few_calls_and_what_is_behind_takes_none(gpu, photograph):
    photograph(DOWN_THE_ROAD, traffic(vehicles(0)))
    sky_calls, queue = gpu.draw_calls, np.arange(1000)
    photograph(DOWN_THE_ROAD, traffic(vehicles(1000, kind=queue % 5, x=-20 - 9.0 * queue)))
    assert gpu.draw_calls == sky_calls
    photograph(DOWN_THE_ROAD, traffic(vehicles(1000, kind=queue % 5, x=9.0 * queue, y=3)))
    assert gpu.draw_calls - sky_calls <= 3 * len(KINDS) + 2 and gpu.triangles < 10_000


def placed(*kinds_and_metres):
    drive = Drive("proving-ground")
    for kind, _ in kinds_and_metres:
        drive.add(Script(lambda _: PARKED), Pose(0, 0, 0, 0), kind=kind, kinematic=True)
    return [
        SimpleNamespace(actor=actor, position=(metres, 0, 0), paint=(0.1, 0.7, 0.2))
        for actor, (_, metres) in zip(drive.state().cars[1:], kinds_and_metres, strict=True)
    ]


def test_only_the_nearest_cars_get_their_full_model(gpu):
    cars, shown = placed(*(("car", metres) for metres in (0, 60, 5, -30, 120))), ShownVehicles(gpu)
    shown.update(cars, None, 0.0)
    full, cheap = shown.seen(DOWN_THE_ROAD, None, 1.0)
    assert full == [cars[2], cars[0]]
    assert sum(instances for *_, instances in cheap[0].draws) == 2


def test_an_actor_of_the_traffics_kind_has_that_shape_in_its_own_colour(photograph):
    nothing = photograph(BESIDE, traffic(vehicles(0)))
    van = np.abs(photograph(BESIDE, traffic(vehicles(kind=VAN))) - nothing).max(axis=2) > 0
    pixels = photograph(BESIDE, None, cars=placed(("van", 0)))
    actor = np.abs(pixels - nothing).max(axis=2) > 0
    assert (van != actor).sum() < 0.05 * van.sum()
    assert (pixels[actor][:, 1] > 2 * pixels[actor][:, 0]).mean() > 0.5


def test_between_two_steps_of_the_traffic_a_vehicle_is_on_its_way(photograph):
    moving = Moving(0.0, vehicles(x=-1.0), vehicles(x=1.0, yaw=0.06, rolled_m=2.0))
    gliding = photograph(BESIDE, TrafficState(moving, vehicles(0)), 0.07)
    put_there, at_start = (photograph(BESIDE, traffic(moving.at(time_s))) for time_s in (0.07, 0.0))
    assert (np.abs(gliding - put_there).max(axis=2) > 30).sum() < 30
    assert (np.abs(gliding - at_start).max(axis=2) > 30).sum() > 1000
