"""The crane moves as its levers say, and crates are solid."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.scenes.crane.crates import CRATE_M, Crate, inside_fence
from anywheel_renderer.scenes.crane.game import MOST_CRATES, STEP_HZ, Crane
from anywheel_renderer.scenes.crane.joints import HALF_LENGTH_M, RANGE_X_M
from anywheel_renderer.scenes.crane.levers import KEYS

HOOK_X = Crane().load.x


def play(crane, seconds, x=0.0, y=0.0, keys="", press=None, bindings=None):
    seat = SeatState(status="live", steer=x, throttle=max(y, 0), brake=max(-y, 0), raw={"keys": list(keys)})
    seat.presses = {press: 1} if press else {}
    crane.receive(Reading(True, seats=[seat]), {"keys": bindings or {}})
    for _ in range(round(seconds * STEP_HZ)):
        crane.step()
    return dict(zip(crane.telemetry_columns, crane.telemetry(), strict=True))


def yard(*crates):
    crane = Crane()
    crane.crates = list(crates)
    return crane


def stack(x, y, count):
    return [Crate(x, y, level * CRATE_M) for level in range(count)]


def holding(*others):
    crane = yard(Crate(HOOK_X, 0), *others)
    play(crane, 2, keys="h")
    play(crane, 0.5)
    assert play(crane, 1, press="action")["holding"]
    return crane


def changes(crane, **controls):
    before, after = play(crane, 0), play(crane, 0.5, **controls)
    joints = ("yaw_deg", "x_m", "slew_deg", "trolley_m", "rope_m")
    return {name: 1 if after[name] > before[name] else -1 for name in joints if after[name] != before[name]}


@pytest.mark.parametrize(
    ("presses", "moved"),
    [
        (0, {"yaw_deg": -1, "x_m": 1}),
        (1, {"slew_deg": -1, "trolley_m": 1}),
        (2, {"slew_deg": -1, "rope_m": -1}),
        (3, {"yaw_deg": -1, "x_m": 1}),
    ],
)
def test_the_mode_chooses_what_the_axes_move(presses, moved):
    crane = yard()
    for _ in range(presses):
        play(crane, 0, press="mode")
    assert changes(crane, x=1, y=1) == moved


@pytest.mark.parametrize(
    ("lever", "column", "sign"),
    [
        ("turn", "yaw_deg", -1),
        ("drive", "x_m", 1),
        ("slew", "slew_deg", -1),
        ("trolley", "trolley_m", 1),
        ("rope", "rope_m", -1),
    ],
)
def test_each_joint_has_its_own_keys(lever, column, sign):
    assert [changes(yard(), keys=key) for key in KEYS[lever]] == [{column: -sign}, {column: sign}]


def test_a_key_that_the_hub_binds_does_not_also_move_a_joint():
    assert changes(yard(), keys="q", bindings={"left": ["left", "q"]}) == {}


@pytest.mark.parametrize(
    ("lever", "field", "sign"),
    [("camera_turn", "turn", -1), ("camera_forward", "distance_m", -1), ("camera_rise", "height_m", 1)],
)
def test_each_camera_movement_has_its_own_keys(lever, field, sign):
    for key, way in zip(KEYS[lever], (-sign, sign), strict=True):
        crane = yard()
        before = getattr(crane.follow_camera, field)
        assert changes(crane, keys=key) == {}
        assert (getattr(crane.follow_camera, field) - before) * way > 0.3


def test_the_hook_picks_only_from_just_above_a_crate():
    assert not play(yard(Crate(HOOK_X, 0)), 0, press="action")["holding"]
    for aside_m, picks in ((0.4, True), (0.6, False)):
        crane = yard(Crate(HOOK_X, aside_m))
        play(crane, 3, keys="h")
        assert play(crane, 0, press="action")["holding"] == picks


def test_the_hook_takes_the_top_of_a_stack():
    crane = yard(*stack(HOOK_X, 0, 3))
    assert play(crane, 1, press="action")["tallest_stack"] == 2


def test_the_load_lags_swings_past_and_settles():
    crane = holding()
    assert play(crane, 0.8, y=1)["hook_x_m"] < crane.joints.trolley[0] - 0.2
    assert max(play(crane, 0.1)["hook_x_m"] - crane.joints.trolley[0] for _ in range(30)) > 0.1
    assert play(crane, 8)["hook_x_m"] == pytest.approx(crane.joints.trolley[0], abs=0.01)


def test_a_dropped_crate_falls_to_the_ground():
    crane = holding()
    play(crane, 2, keys="y")
    play(crane, 0.3, press="action")
    assert 0.5 < crane.crates[0].z < crane.load.z - 1
    assert play(crane, 1)["last_stack"] == 1 and crane.crates[0].z == 0


def test_a_crate_dropped_well_off_centre_still_stacks_squarely():
    crane = holding()
    play(crane, 2, keys="y")
    crane.crates.append(under := Crate(HOOK_X + 0.4, -0.4))
    assert play(crane, 2, press="action")["tallest_stack"] == 2
    assert crane.crates[1].z == CRATE_M and (crane.crates[1].x, crane.crates[1].y) == (under.x, under.y)


def test_a_snagged_load_is_lifted_over_the_crate():
    crane = holding(*stack(HOOK_X + 1, 0, 2))
    assert play(crane, 5, keys="t")["below_m"] == 2 * CRATE_M == pytest.approx(crane.load.z, abs=0.05)


def test_a_stack_too_tall_to_clear_stops_the_trolley():
    crane = holding(*stack(HOOK_X + 0.7, 0, 6))
    assert play(crane, 8, keys="t")["hook_x_m"] <= HOOK_X + 0.201 and crane.load.swing_m(crane.joints) < 0.4


def test_the_crane_stops_at_a_crate_and_can_back_away():
    crane = yard(Crate(0, 0))
    assert play(crane, 4, y=1)["x_m"] == pytest.approx(-HALF_LENGTH_M - CRATE_M / 2, abs=0.02)
    assert crane.feedback()[0].rumble
    assert play(crane, 1, y=-1)["x_m"] < -1.7


def test_the_crane_stays_in_its_part_of_the_yard():
    assert play(yard(), 12, y=1)["x_m"] == RANGE_X_M


@pytest.mark.parametrize(
    ("x", "y", "refusal"),
    [
        (-5, -5, None),
        (2.4, 0.4, "on_crate"),
        (-2.2, 0.9, "on_crane"),
        (-0.2, 0, "on_crane"),
        (20, 0, "outside"),
    ],
)
def test_a_crate_is_placed_only_on_free_ground(x, y, refusal):
    crane = Crane()
    before = crane.crate_count
    assert crane.place(x, y) == refusal and crane.crate_count == before + (refusal is None)


def test_a_full_yard_takes_no_more_crates():
    crane = yard()
    answers = [crane.place(i % 18 - 9, 3 + i // 18) for i in range(MOST_CRATES + 1)]
    assert answers == [None] * MOST_CRATES + ["full"]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.text("zxvfqegthy", max_size=3), st.booleans()), min_size=8, max_size=12))
def test_nothing_ever_passes_through_a_crate(moves):
    crane = holding(*Crane().crates[1:])
    for keys, acts in moves:
        play(crane, 1.5, keys=keys, press="action" if acts else None)
        load = [Crate(crane.load.x, crane.load.y, crane.load.z)] if crane.load.crate else []
        for a, b in combinations(crane.crates + load, 2):
            assert max(abs(a.x - b.x), abs(a.y - b.y), abs(a.z - b.z)) > CRATE_M - 1e-4
        for crate in crane.crates + load:
            assert not crane.joints.tracks_touch(crate.x, crate.y)
            assert inside_fence(crate.x, crate.y) == (crate.x, crate.y)
