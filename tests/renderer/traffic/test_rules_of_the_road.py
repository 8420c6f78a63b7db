"""One rule at a time, on bare roads. Every step also checks that no two vehicles overlap."""

import math

import numpy as np
import pytest

from anywheel_renderer.drive.traffic.ways import find_ways
from anywheel_renderer.world.network.parts import Crossing, Signal
from anywheel_renderer.world.network.signal_plan import Aspect
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.vehicle_kinds import LORRY
from tests.rigs.bare_streets import BareStreets, crossroads, ring, street

EAST, NORTH, WEST, SOUTH = 0.0, math.pi / 2, math.pi, -math.pi / 2
LIMIT_MPS = 50 / 3.6


def when(passed):
    assert passed.any()
    return passed.argmax()


def straight(**facts):
    return [street((0, 0), (700, 0), (0, 1), **facts)]


@pytest.mark.parametrize("left_hand", [False, True])
def test_it_keeps_to_the_worlds_side_and_to_the_limit(left_hand):
    bare = BareStreets(straight(left_hand=left_hand))
    (car,) = bare.track(25, bare.add(10, 0))
    assert car.y == pytest.approx(1.65 if left_hand else -1.65)
    assert 0.98 * LIMIT_MPS < car.speed.max() <= LIMIT_MPS


def test_it_slows_for_a_bend():
    bare = BareStreets([ring(20 * math.tau, limits=[(0.0, 80.0)])])
    (car,) = bare.track(15, bare.add(20, 0, NORTH))
    assert 1.8 < car.speed.max() ** 2 / 20 < 2.5


def test_the_side_road_gives_way_and_the_main_road_does_not_slow():
    bare = BareStreets(crossroads())
    rows = [bare.add(-70 - 30 * i, 0, EAST, LIMIT_MPS, towards=(60, 0), T_s=0.5) for i in range(3)]
    side, *main = bare.track(22, bare.add(0, -40, NORTH, 8.0, towards=(0, 60)), *rows)
    assert when(side.y > -3) > when(main[-1].x > 3)
    assert min(car.speed[: when(car.x > 5)].min() for car in main) > 0.9 * LIMIT_MPS


def test_a_turn_across_the_road_waits_for_what_is_coming_and_indicates():
    bare = BareStreets(crossroads())
    turning, coming = bare.track(
        15, bare.add(-30, 0, EAST, 8.0, towards=(0, 40)), bare.add(60, 0, WEST, LIMIT_MPS, towards=(-60, 0))
    )
    assert when(turning.y > 0) > when(coming.x < 0)
    assert set(turning.indicator[10 : when(turning.y > 0)]) == {1} and turning.indicator[-1] == 0
    assert not coming.indicator.any()


def test_a_side_road_gives_way_to_a_player():
    bare = BareStreets(crossroads())
    bare.stand(-55, -1.65, EAST, 12.0)
    (side,) = bare.track(14, bare.add(0, -25, NORTH, 5.0, towards=(0, 60)))
    assert when(side.y > -5) > 55 / 12 * 10


def test_it_comes_to_a_halt_at_a_stop_sign():
    bare = BareStreets(crossroads(), signals=[Signal("stop", 2, 295.0, True)])
    (car,) = bare.track(16, bare.add(0, -50, NORTH, 10.0, towards=(0, 60)))
    assert -14 < car.y[when(car.speed < 0.3)] < -9 and car.y[-1] > 5


def test_lights_hold_every_stream_in_turn_and_let_all_through():
    bare = BareStreets(crossroads(), signals=[Signal("lights", i, 295.0, True) for i in range(4)])
    ways_in = [(-1, 0, EAST), (1, 0, WEST), (0, -1, NORTH), (0, 1, SOUTH)]
    rows = [bare.add(x * m, y * m, yaw, 5.0) for x, y, yaw in ways_in for m in (45, 70, 95)]
    for number, car in enumerate(bare.track(85, *rows)):
        line = next(i for i, it in enumerate(bare.plan.lines) if it.road == number // 3)
        crossed = when(np.hypot(car.x, car.y) - 2.3 < 300 - bare.plan.lines[line].s_m)
        assert bare.plan.at(crossed / 10).lines[line] != Aspect.RED


def test_it_stays_out_of_a_junction_that_it_could_not_leave():
    bare = BareStreets(crossroads())
    bare.stand(12, -1.65), bare.stand(12, 1.65, WEST)
    held, crossing = bare.track(
        16, bare.add(-50, 0, EAST, 10.0, towards=(60, 0)), bare.add(0, -60, NORTH, 8.0, towards=(0, 60))
    )
    assert -14 < held.x[-1] < -9 and crossing.y[-1] > 5


def test_it_waits_before_a_crossing_that_is_in_use():
    bare = BareStreets(straight(), crossings=[Crossing(0, 100.0)])
    row, bare.closed[0] = bare.add(30, 0, EAST, LIMIT_MPS), True
    (waiting,) = bare.track(12, row)
    assert 93 < waiting.x[-1] < 96 and waiting.speed[-1] == 0
    bare.closed[0] = False
    assert bare.track(5, row)[0].x[-1] > 105


def test_it_passes_a_stopped_player_once_nothing_is_coming():
    bare = BareStreets(straight())
    bare.stand(100, -1.65)
    car, coming = bare.track(40, bare.add(50, 0, EAST, 10.0), bare.add(280, 0, WEST, LIMIT_MPS))
    assert car.speed.min() == 0 and when(car.y > -1) > when(coming.x < 90)
    assert car.y[when(car.x > 100)] > 1.4 and car.y[-1] == pytest.approx(-1.65) and car.x[-1] > 130


def test_it_waits_behind_a_player_where_there_is_no_way_round():
    bare = BareStreets(straight(lanes=1, one_way=True))
    bare.stand(100, 0)
    (car,) = bare.track(25, bare.add(50, 0, EAST, 10.0))
    assert 84 < car.x[-1] < 92 and car.speed[-1] == 0


def test_it_overtakes_a_slow_lorry_and_returns_to_the_kerb():
    bare = BareStreets([street((0, 0), (2000, 0), (0, 1), kmh=90, one_way=True)])
    car, lorry = bare.track(
        40, bare.add(10, -1.65, EAST, 22.0), bare.add(120, -1.65, EAST, 12.0, kind=LORRY, haste=0.5)
    )
    assert car.y[when(car.x > lorry.x)] == pytest.approx(1.65) and car.y[-1] == pytest.approx(-1.65)
    assert [int(it) for it in dict.fromkeys(car.indicator[car.indicator != 0])] == [1, -1]


@pytest.mark.parametrize("kept", [slice(20, None), slice(None, -20)], ids=["begins later", "ends sooner"])
def test_it_pulls_out_round_a_standing_car_into_a_lane_that_is_staggered(monkeypatch, kept):
    def staggered(world):
        ways = find_ways(world)
        left = max(ways, key=lambda way: way.points[0, 1])
        left.points, left.limits_mps = left.points[kept], left.limits_mps[kept]
        return ways

    monkeypatch.setattr("anywheel_renderer.drive.traffic.streets.find_ways", staggered)
    bare = BareStreets([street((0, 0), (150, 0), (0, 1), one_way=True)])
    car, standing = bare.track(8, bare.add(50, -1.65, EAST, 2.5), bare.add(64, -1.65, haste=0.0))
    assert car.x[-1] > standing.x[-1] + 10 and (np.diff(car.x) > 0).all()
    assert car.y[when(car.x > standing.x - 4.6)] > 0.8


def test_a_roundabout_has_priority_and_a_crowd_gets_through_it():
    def spot(quarter, radius_m):
        return radius_m * math.cos(quarter * NORTH), radius_m * math.sin(quarter * NORTH)

    arcs = [np.array([(*spot(i + k / 20, 16), 0) for k in range(21)]) for i in range(4)]
    roads = [street(spot(i, 400), spot(i, 16), (4 + i, i)) for i in range(4)]
    roads += [
        Road(arc, 5.0, lanes=1, one_way=True, roundabout=True, nodes=(i, (i + 1) % 4))
        for i, arc in enumerate(arcs)
    ]
    bare = BareStreets(roads)
    rows = [bare.add(*spot(i, m), (i + 2) * NORTH, 5.0) for i in range(4) for m in (45, 60, 75)]
    for car in bare.track(90, *rows):
        from_middle_m = np.hypot(car.x, car.y)
        assert from_middle_m.min() < 19 and from_middle_m[-1] > 30
        assert car.speed[from_middle_m < 17].min(initial=9) > 0.3
