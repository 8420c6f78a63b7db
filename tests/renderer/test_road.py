"""The road model, the ground under it, and laps of it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_renderer.drive.laps import LapTimer
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.terrain import Terrain

ANGLES = np.linspace(0, math.tau, 720, endpoint=False)
RING = Road(np.column_stack([100 * np.cos(ANGLES), 100 * np.sin(ANGLES), 0 * ANGLES]), 8.0, closed=True)
EIGHT = Road(np.column_stack([300 * np.cos(ANGLES), 120 * np.sin(2 * ANGLES), 0 * ANGLES]), 8.0, closed=True)


@given(st.floats(-700, 1400), st.floats(-10, 10))
def test_from_world_undoes_to_world(s, offset):
    found_s, found_offset = RING.from_world(*RING.to_world(s, offset)[:2])
    assert RING.ahead(s, found_s) == pytest.approx(0, abs=0.06)
    assert found_offset == pytest.approx(offset, abs=0.01)


@given(st.floats(-700, 1400), st.floats(-30, 30), st.floats(-35, 35))
def test_a_hint_within_reach_finds_the_very_same_distance(s, offset, error_m):
    x, y, _ = RING.to_world(s, offset)
    hinted, searched = RING.from_world(x, y, s + error_m), RING.from_world(x, y)
    assert hinted[1] == searched[1]
    assert RING.ahead(hinted[0], searched[0]) == pytest.approx(0, abs=0.3)  # two segments may tie


def test_a_ring_has_its_length_heading_curvature_and_lanes():
    assert RING.length == pytest.approx(math.tau * 100, rel=1e-4)
    assert RING.heading(0) == pytest.approx(math.pi / 2)
    assert RING.curvatures() == pytest.approx(0.01, rel=1e-3)
    assert RING.pose(0).x == pytest.approx(102)


def test_the_ground_answers_by_level():
    deck = np.array([[(-5, -5, 6), (5, -5, 6), (0, 5, 6)]])
    ground = Ground(Terrain.flat(), deck, np.array([Surface.ASPHALT]))
    assert ground.under(0, 0, 6.3) == pytest.approx((6, 0, 0, 1, Surface.ASPHALT))
    assert ground.under(0, 0, 0.3) == pytest.approx((0, 0, 0, 1, Surface.GRASS))


HILLS = Terrain(8.0, np.random.default_rng(0).uniform(0, 5, (9, 9)))


@given(st.floats(-60, 60), st.floats(-60, 60))
def test_tyres_feel_the_terrain_that_is_drawn_even_beyond_its_border(x, y):
    assert Ground(HILLS).under(x, y, 99)[0] == pytest.approx(float(HILLS.height(np.array(x), np.array(y))))


def timed(road, stations, speed_mps=20.0):
    laps, time_s = LapTimer(road, *road.to_world(stations[0])[:2]), 0.0
    for s in stations:
        time_s += 1 / speed_mps
        laps.update(*road.to_world(s, -2)[:2], time_s)
    return laps


@pytest.mark.parametrize("road", [RING, EIGHT])
def test_laps_are_timed_from_the_line_even_where_the_road_crosses_itself(road):
    laps = timed(road, np.arange(-10, 2.2 * road.length))
    assert laps.times == pytest.approx([road.length / 20] * 2, abs=0.002)


def test_shuffling_over_the_line_makes_no_lap():
    there_and_back = [*range(-10, 10), *range(10, -10, -1)]
    assert timed(RING, there_and_back * 3).times == []


def test_a_short_cut_spoils_only_its_own_lap():
    laps = timed(RING, [*range(-10, 100), *range(400, 1300)])
    assert laps.times == pytest.approx([RING.length / 20], abs=0.002)


@pytest.mark.parametrize("lead_in", [range(-60, -20), range(-10, 600), range(-10, 100)])
@pytest.mark.parametrize("rejoins_m", [60, 250])
def test_a_cut_past_the_gantry_starts_no_lap(lead_in, rejoins_m):
    length = round(RING.length)
    laps = timed(RING, [*lead_in, *range(length + rejoins_m, 3 * length + 10)])
    assert laps.times and min(laps.times) > RING.length / 20 - 0.01
    assert laps.times[-1] == pytest.approx(RING.length / 20, abs=0.002)


def test_a_cut_to_just_before_the_gantry_does_not_spoil_the_next_lap():
    laps = timed(RING, [*range(-10, 100), *range(-100, 640)])
    assert laps.times == pytest.approx([RING.length / 20], abs=0.002)


def test_small_cuts_add_up():
    assert len(timed(RING, [*range(-10, 100), *range(135, 640)]).times) == 1
    assert timed(RING, [*range(-10, 100), *range(135, 300), *range(335, 640)]).times == []


def test_a_car_that_crosses_the_infield_is_timed_only_on_its_honest_laps(proving_ground):
    road = proving_ground.route
    for rejoins_m in range(100, int(road.length), 100):
        ends = np.array([road.to_world(-40)[:2], road.to_world(rejoins_m)[:2]])
        across = np.linspace(*ends, round(math.dist(*ends) / 2))
        laps = LapTimer(road, *ends[0])
        for tick, (x, y) in enumerate(
            [*across, *road.line(np.arange(rejoins_m, road.length + 20, 2))[:, :2]]
        ):
            laps.update(x, y, tick / 10)
        assert all(time_s > (road.length - 50) / 20 for time_s in laps.times)


def test_running_wide_at_the_gantry_gives_no_head_start():
    laps = LapTimer(RING, *RING.to_world(-30)[:2])
    for s in range(-30, 640):
        laps.update(*RING.to_world(s, -30 if -5 < s < 40 else 0)[:2], (s + 30) / 20)
    assert laps.times == pytest.approx([RING.length / 20], abs=0.05)


def test_driving_the_wrong_way_is_noticed_and_makes_no_lap():
    backward = timed(RING, range(50, -1400, -1))
    assert backward.wrong_way
    assert backward.times == []
    assert not timed(RING, [*range(50, -50, -1), -47]).wrong_way
