"""The measures against values that can be worked out by hand."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_study.measures.braking import Reactions, reactions
from anywheel_study.measures.lane import hits, lane_departures, mean_deviation_m, sdlp_m
from anywheel_study.measures.line_crossing import Lane, Motion, margin_m, time_to_line_crossing_s
from anywheel_study.measures.sickness import ssq_scores
from anywheel_study.measures.steering import Reversal, count_reversals, reversals_per_minute
from anywheel_study.report.inference import estimate
from anywheel_study.results import SSQ_ITEMS

MINUTE_S = np.arange(3600) / 60


def sine(amplitude, hz=0.2):
    return amplitude * np.sin(2 * np.pi * hz * MINUTE_S)


def test_sdlp_of_a_sine_is_its_amplitude_over_root_two():
    assert sdlp_m(sine(0.4)) == pytest.approx(0.4 / math.sqrt(2), rel=1e-3)


def test_sdlp_of_a_constant_offset_is_zero():
    assert sdlp_m(np.full(100, 0.7)) == pytest.approx(0)


def test_sdlp_divides_by_one_less_than_the_samples():
    assert sdlp_m(np.array([-1.0, 0.0, 1.0])) == 1


@pytest.mark.parametrize(("amplitude_deg", "expected"), [(5, 24), (1, 0)])
def test_reversal_rate_of_a_slow_sine(amplitude_deg, expected):
    assert reversals_per_minute(sine(amplitude_deg), 60, Reversal()) == pytest.approx(expected)


def test_reversals_default_to_the_published_cutoff_and_gap():
    assert Reversal() == Reversal(cutoff_hz=0.6, gap_deg=3)


def test_a_tremor_counts_only_under_a_higher_cutoff():
    tremor = 5 * np.cos(2 * np.pi * 2 * MINUTE_S) * np.hanning(3600) ** 0.1
    assert reversals_per_minute(tremor, 60, Reversal()) == 0
    assert reversals_per_minute(tremor, 60, Reversal(cutoff_hz=5)) == pytest.approx(240, abs=5)


@pytest.mark.parametrize(
    ("wheel_deg", "expected"),
    [
        ([0, 3, 0, 3, 0], 0),
        ([0, 3.1, 3], 1),
        ([0, 2, 1, 4, 3.5], 1),
        ([0, -2, 1.5, 1], 1),
        ([0, 4, 4, 0, 0], 2),
    ],
)
def test_a_reversal_is_a_move_of_more_than_the_gap_from_the_reference(wheel_deg, expected):
    assert count_reversals(np.array(wheel_deg, float), 3) == expected


def test_too_few_samples_give_no_reversal_rate():
    assert reversals_per_minute(np.zeros(9), 60, Reversal()) is None


def car(offset_m=0.0, yaw_deg=0.0, turn=0.0, slip_deg=0.0, front_axle_m=0.0):
    angles = np.radians([yaw_deg, yaw_deg + slip_deg])
    return Motion(*np.array([offset_m, *angles, 20, turn])[:, None], 0.9, front_axle_m)


def lane(curvature=0.0):
    return Lane(np.array([3.6]), np.array([curvature]))


@pytest.mark.parametrize("side", [1, -1])
def test_one_degree_toward_a_line_at_twenty_metres_a_second(side):
    offset_m = 0.9 - 0.9 * math.cos(math.radians(1))  # which leaves the tyre 0.9 m from the line
    toward = car(side * offset_m, side)
    assert margin_m(toward, lane()) == pytest.approx([0.9])
    assert time_to_line_crossing_s(toward, lane()) == pytest.approx([2.578], abs=5e-4)


@pytest.mark.parametrize("curvature", [0, 0.01, -0.01])
def test_a_car_that_follows_its_lane_never_crosses(curvature):
    assert time_to_line_crossing_s(car(turn=20 * curvature), lane(curvature)) == [math.inf]


def test_going_straight_on_in_a_bend_crosses_the_outer_line():
    assert time_to_line_crossing_s(car(), lane(0.01)) == pytest.approx([math.sqrt(101.8**2 - 100.9**2) / 20])


def test_a_tyre_over_the_line_has_no_time_left():
    assert time_to_line_crossing_s(car(offset_m=1.0, yaw_deg=-2), lane()) == [0]


@settings(max_examples=60)
@given(*(st.integers(-100, 100) for _ in range(5)))
def test_time_to_line_crossing_agrees_with_stepping_the_car_forwards(offset, yaw, turn, slip, bend):
    offset_m, yaw_deg, turn, slip_deg, bend = (
        offset / 200,
        yaw / 20,
        turn / 250,
        slip / 50,
        (bend + 0.5) / 5e3,
    )
    time_s = np.arange(1000) / 100
    yaws = math.radians(yaw_deg) + turn * time_s
    steps = 0.2 * np.exp(1j * (yaws + turn / 200 + math.radians(slip_deg)))
    middle = 1j * offset_m + np.cumsum(steps) - steps
    tyres = middle + np.array([[1.3 + 0.9j], [1.3 - 0.9j]]) * np.exp(1j * yaws)
    out = (np.abs(np.abs(tyres - 1j / bend) - abs(1 / bend)) >= 1.8).any(axis=0)
    (computed_s,) = time_to_line_crossing_s(car(offset_m, yaw_deg, turn, slip_deg, 1.3), lane(bend))
    assert min(computed_s, 10) == pytest.approx(time_s[out.argmax()] if out.any() else 10, abs=0.02)


def test_a_tyre_that_runs_along_the_line_departs_once():
    assert lane_departures(np.array([0.5, -0.01, 0.01, -0.01, 0.02, -0.3, 0.4, -0.1])) == 2


def test_a_constant_half_metre_from_the_reference_scores_half_a_metre():
    reference_m = np.interp(MINUTE_S, [20, 21], [0, 3.85])
    assert mean_deviation_m(MINUTE_S * 16.7, reference_m + 0.5, reference_m) == pytest.approx(0.5)


def test_mean_deviation_weighs_distance_not_time():
    s_m, offset_m = np.array([0.0, 10, 10, 10, 10, 20]), np.array([1.0, 1, 9, 9, -1, -1])
    assert mean_deviation_m(s_m, offset_m, np.zeros(6)) == 1
    assert mean_deviation_m(np.zeros(6), offset_m, np.zeros(6)) is None


def test_cones_add_up_even_if_the_count_starts_again():
    assert hits(np.array([0.0, 2, 3, 0, 1])) == 4


def test_only_real_reactions_are_timed():
    events = [
        *[(60, "signal"), (90, "brake"), (200, "green")],
        *[(300, "signal"), (300, "anticipation")],
        *[(600, "signal"), (603, "brake")],
        *[(900, "signal"), (1140, "missed")],
        *[(1500, "signal"), (1510, "end")],
    ]
    assert reactions(MINUTE_S, events) == Reactions([0.5], anticipated=2, missed=1)


def test_sickness_scores_of_all_ones():
    expected = {"nausea": 66.78, "oculomotor": 53.06, "disorientation": 97.44, "total": 78.54}
    assert ssq_scores(dict.fromkeys(SSQ_ITEMS, 1)) == pytest.approx(expected)


def test_each_symptom_counts_on_its_own_scales():
    none = dict.fromkeys(SSQ_ITEMS, 0)
    scales = [
        "".join(
            scale[0] for scale, score in ssq_scores(none | {item: 1}).items() if score and scale != "total"
        )
        for item in SSQ_ITEMS
    ]
    assert " ".join(scales) == "no o o o od n n nd no d od d d d n n"


def test_the_interval_of_students_sleep_data():
    extra_hours = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    assert estimate(extra_hours).interval == pytest.approx((0.7001, 2.4599), abs=1e-4)
    assert estimate(extra_hours, comparisons=5).interval == pytest.approx((0.316, 2.844), abs=1e-3)


@pytest.mark.parametrize("values", [[], [2.0], [2.0, 2.0, 2.0]])
def test_values_that_show_no_spread_get_no_interval(values):
    assert estimate(values).interval is None
