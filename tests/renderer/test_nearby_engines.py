"""Other vehicles are heard by their distance, side, speed and kind."""

import dataclasses

import msgspec
import numpy as np
import pytest

from anywheel import Drive, Script
from anywheel_renderer.drive.traffic.state import VEHICLE, Moving, TrafficState
from anywheel_renderer.physics.controls import PARKED
from anywheel_renderer.scenes.drive.nearby_engines import NearbyEngines, nearby_sounds, together
from anywheel_renderer.sound.mix import HIGHEST_PITCH, LOWEST_PITCH, Level
from anywheel_renderer.sound.waves import RATE_HZ
from anywheel_renderer.world.vehicle_kinds import KINDS, LORRY, SALOON
from tests.rigs.listening import share_between


@pytest.fixture(scope="module")
def standing():
    return Drive("proving-ground").state()


def hear(state, *vehicles, engines=None, head_turn=0.0):
    """Each vehicle is its kind, metres ahead of the first car and to its left, and its speed the same way."""
    me, rows = state.cars[0], np.zeros(len(vehicles), VEHICLE)
    rows["kind"], ahead, left, speed = np.transpose(vehicles)
    at = complex(*me.motion.position[:2]) + (ahead + 1j * left) * np.exp(1j * me.motion.yaw)
    rows["id"], rows["x"], rows["y"], rows["z"] = range(len(rows)), at.real, at.imag, me.motion.position[2]
    rows["yaw"], rows["speed_mps"] = me.motion.yaw, speed
    traffic = TrafficState(Moving(state.time_s, rows, rows), rows[:0])
    return (engines or NearbyEngines()).loops(dataclasses.replace(state, traffic=traffic), me, head_turn)


def loudness(mix, ear=""):
    return np.linalg.norm([level.volume for name, level in mix.items() if name.endswith(ear)])


def test_a_lone_car_hears_no_other(standing):
    assert NearbyEngines().loops(standing, standing.cars[0]) == {}


def test_a_car_fades_with_distance_until_it_is_not_heard(standing):
    near, middle, far, gone = (loudness(hear(standing, (SALOON, m, 0, 12))) for m in (5, 20, 80, 130))
    assert near > 2 * middle > 8 * far > gone == 0


@pytest.mark.parametrize(("left_m", "near", "far"), [(4, "left", "right"), (-4, "right", "left")])
def test_it_is_louder_in_the_nearer_ear_wherever_the_head_looks(standing, left_m, near, far):
    mix, turned = (hear(standing, (SALOON, 0, left_m, 12), head_turn=turn) for turn in (0, np.pi))
    assert loudness(mix, near) > 2.5 * loudness(mix, far)
    assert loudness(turned, far) == pytest.approx(loudness(mix, near))


def test_its_note_drops_as_it_passes(standing):
    coming, going = (hear(standing, (SALOON, m, 3, 20))["car 0 left"].pitch for m in (-60, 60))
    assert coming / going == pytest.approx((343 + 20) / (343 - 20), rel=0.003)


def test_a_lorry_is_louder_than_a_car_and_has_another_voice(standing):
    car, lorry = (hear(standing, (kind, 8, 3, 0)) for kind in (SALOON, LORRY))
    assert loudness(lorry) > 2 * loudness(car)
    assert not car.keys() & lorry.keys()


def test_a_rival_is_heard_at_its_firing_rate():
    drive = Drive("proving-ground")
    drive.add(Script(lambda _: PARKED), drive.world.route.pose(20.0))
    state = drive.state()
    rival = state.cars[1]
    rival = dataclasses.replace(rival, motion=msgspec.structs.replace(rival.motion, rpm=5850.0))
    mix = NearbyEngines().loops(dataclasses.replace(state, cars=(state.cars[0], rival)), state.cars[0])
    assert mix["racer 0 left"].pitch == pytest.approx(5850 / 3900, rel=0.01)


def test_a_vehicle_keeps_its_voice_when_another_grows_louder(standing):
    engines = NearbyEngines()
    before = hear(standing, (SALOON, 0, 5, 0), (SALOON, 0, -30, 0), engines=engines)
    after = hear(standing, (SALOON, 0, 30, 0), (SALOON, 0, -5, 0), engines=engines)
    assert all(mix["car 0 left"].volume > mix["car 0 right"].volume for mix in (before, after))


def test_a_crowd_is_playable_and_does_not_clip(standing):
    crowd = [(i % len(KINDS), i - 20, 3, 1.2 * i) for i in range(40)]
    mix = together({"own": Level(0.5)}, hear(standing, *crowd))
    assert mix.keys() - {"own"} <= nearby_sounds().keys()
    assert all(LOWEST_PITCH <= level.pitch <= HIGHEST_PITCH for level in mix.values())
    assert sum(level.volume for name, level in mix.items() if not name.endswith("right")) <= 0.6 + 1e-9


@pytest.mark.parametrize("name", ["car 1", "diesel 1", "racer 1", "roar"])
def test_each_loop_is_in_one_ear_has_no_seam_and_carries_on_a_laptop(name):
    wave, silent = nearby_sounds()[f"{name} left"]().T
    assert not silent.any() and np.abs(wave).max() <= 1
    assert abs(wave[0] - wave[-1]) <= np.abs(np.diff(wave)).max()
    assert share_between(wave, RATE_HZ, 250, 4000) > 0.15
