"""The tasks' geometry, against the published values."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.braking import Braking
from anywheel_renderer.drive.tasks.course import Moment
from anywheel_renderer.drive.tasks.lane_change import LaneChange
from anywheel_renderer.drive.tasks.obstacle import Obstacle, gates
from anywheel_renderer.drive.tasks.settings import (
    BrakingSettings,
    LaneChangeSettings,
    ObstacleSettings,
)
from anywheel_renderer.world.courses import straight, winding
from anywheel_renderer.world.obstacles import CONE_HALF_BASE_M

ROAD = straight.centre_line(3, 3.85)


def lane_change(**settings):
    return LaneChange(LaneChangeSettings(**settings), ROAD, straight.START_M)


def braking(**settings):
    return Braking(BrakingSettings(**settings), ROAD, straight.START_M)


def test_the_gates_for_a_car_of_1_8_m_span_the_check_values():
    spans = [(gate.right_m, gate.left_m) for gate in gates(1.8)]
    assert np.allclose(spans, [(-1.115, 1.115), (2.115, 4.915), (-1.115, 1.885)])


def test_the_five_sections_have_their_lengths():
    ends = [end for gate in gates(1.8) for end in (gate.begin_m, gate.end_m)]
    assert np.diff(ends).tolist() == [12, 13.5, 11, 12.5, 12]


def test_the_last_gate_grows_for_a_wide_car():
    last = gates(2.4)[2]
    assert last.left_m - last.right_m == pytest.approx(1.3 * 2.4 + 0.25)


def test_the_cones_leave_each_gate_clear_between_their_bases():
    cones = np.array(Obstacle(ObstacleSettings(runs=1), ROAD, 0.0, 1.8).cones()).reshape(3, 5, 2, 3)
    clear = cones[:, :, 1, 1] - cones[:, :, 0, 1] - 2 * CONE_HALF_BASE_M
    assert np.allclose(clear, [[2.23], [2.8], [3.0]])


def test_the_lane_change_task_is_3000_m_at_60_kmh_with_18_signs_about_150_m_apart():
    course = lane_change()
    assert (course.length_m, course.speed_mps * 3.6, len(course.signs)) == (3000, pytest.approx(60), 18)
    assert all(130 <= b.s_m - a.s_m <= 170 for a, b in pairwise(course.signs))


def test_each_sign_is_blank_until_40_m_away():
    course = lane_change()
    for index, sign in enumerate(course.signs):
        assert (course.advance(Moment(0, sign.s_m - 40.01, 16, False)), course.passed) == ([], index)
        assert (course.advance(Moment(0, sign.s_m - 39.99, 16, False)), course.passed) == (
            ["sign"],
            index + 1,
        )


@pytest.mark.parametrize("seed", range(5))
def test_each_of_the_six_changes_comes_three_times(seed):
    signs = lane_change(seed=seed).signs
    changes = Counter((sign.from_lane, sign.to_lane) for sign in signs)
    assert changes == {(a, b): 3 for a in range(3) for b in range(3) if a != b}
    assert all(a.to_lane == b.from_lane for a, b in pairwise(signs))


def test_the_seed_decides_signs_and_signals():
    assert lane_change(seed=4).signs == lane_change(seed=4).signs != lane_change(seed=5).signs
    assert braking(seed=4).places_m == braking(seed=4).places_m != braking(seed=5).places_m


@pytest.mark.parametrize(
    ("settings", "ramp_m", "lane_m"), [({}, 10, 3.85), ({"ramp_m": 30, "lane_width_m": 3.775}, 30, 3.775)]
)
def test_the_reference_path_ramps_from_30_m_before_each_sign(settings, ramp_m, lane_m):
    course = lane_change(**settings)
    for sign in course.signs:
        before, after = (sign.from_lane - 1) * lane_m, (sign.to_lane - 1) * lane_m
        path = [course.reference(sign.s_m - 30 + along) for along in (-60, 0, ramp_m / 2, ramp_m, 90)]
        assert path == pytest.approx([before, before, (before + after) / 2, after, after])


def test_the_longest_courses_fit_on_the_straight():
    longest = [lane_change(), Obstacle(ObstacleSettings(runs=15), ROAD, 0.0, 1.8)]
    longest += [braking(signals=10, seed=seed) for seed in range(200)]
    assert max(course.length_m for course in longest) < ROAD.length - straight.START_M - 150


def test_the_winding_road_bends_both_ways_and_never_too_tightly_for_60_kmh():
    curvatures = winding.centre_line().curvatures()
    assert 1 / 150 < curvatures.max() < 1 / 120
    assert 1 / 150 < -curvatures.min() < 1 / 120


def test_a_brake_that_is_already_down_is_an_anticipation_and_no_reaction():
    course = braking()
    there = course.places_m[0]
    assert course.advance(Moment(10, there, 16, True)) == ["signal", "anticipation"]
    assert course.advance(Moment(10.1, there + 1, 16, True)) == []


def test_an_ignored_signal_is_missed_and_the_task_goes_on():
    course = braking(signals=2)
    there = course.places_m[0]
    course.advance(Moment(10, there, 16, False))
    assert course.advance(Moment(14, there + 64, 16, False)) == ["missed"]
    assert (course.stop_wanted, course.progress(TaskState(passed=course.passed))) == (False, 0.5)
