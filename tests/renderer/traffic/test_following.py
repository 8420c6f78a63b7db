"""The traffic against figures from SUMO's IDM: cars of 5 m, 2 m apart at rest, in steps of 0.1 s."""

import numpy as np
import pytest

from tests.rigs.bare_streets import BareStreets, ring, street


def line_up(bare, fronts_m, **driver):
    """In one lane from its first cell, with their noses at exactly these distances."""
    cells, rows = bare.streets.cells, []
    for front_m in fronts_m:
        cell, into_m = divmod(front_m - 5.0, cells.length_m[0])
        rows.append(row := int(bare.fleet.free_rows[0]))
        bare.fleet.add(row, int(cell), 1, length_m=5.0, **{"haste": 1.0} | driver)
        bare.cars["front_m"][row] += into_m
    bare.fleet.locate()
    return rows


@pytest.mark.parametrize(("speed_mps", "gap_m"), [(10, 17.07), (20, 34.30), (30, 80.15)])
def test_the_steady_gap(speed_mps, gap_m):
    bare = BareStreets([street((0, 0), (4000, 0), (0, 1), kmh=120, lanes=1, one_way=True)], 2)
    driver = {"T_s": 1.5, "a_mps2": 1.5, "b_mps2": 2.0, "speed_mps": speed_mps}
    line_up(bare, [20 + 1.1 * gap_m], haste=speed_mps / 33.333, **driver)
    line_up(bare, [15], **driver)
    leader, follower = bare.track(60, 0, 1)
    assert follower.speed[-1] == pytest.approx(speed_mps, rel=0.005)
    assert leader.x[-1] - follower.x[-1] - 5 == pytest.approx(gap_m, rel=0.02)


@pytest.mark.parametrize(("time_gap_s", "hourly"), [(1.5, 1451), (1.2, 1646), (1.0, 1794)])
def test_the_flow_of_a_queue_that_sets_off(time_gap_s, hourly):
    bare = BareStreets([street((0, 0), (1500, 0), (0, 1), lanes=1, one_way=True)], 20)
    rows = line_up(bare, 200 - 7 * np.arange(20), T_s=time_gap_s, a_mps2=1.5, b_mps2=2.0)
    fifth, last = (
        np.interp(201, car.x + 2.5, np.arange(600) / 10) for car in bare.track(60, rows[4], rows[19])
    )
    assert 15 * 3600 / (last - fifth) == pytest.approx(hourly, rel=0.02)


def ring_road(a_mps2, seconds):
    """The times, places and speeds of the last third."""
    bare = BareStreets([ring(230, limits=[(0.0, 108.0)])], 22)
    bare.streets.bend[:] = 0.0  # SUMO's cars do not slow for a bend
    fronts_m = 5.5 + 230 / 22 * np.arange(22) + (np.arange(22) == 0)
    line_up(bare, fronts_m, T_s=1.0, a_mps2=a_mps2, b_mps2=1.5)
    steps = [
        (t, fronts_m + bare.cars["rolled_m"], bare.cars["speed_mps"].copy())
        for t in bare.run(seconds, watch=False)
    ]
    return map(np.array, zip(*steps[2 * len(steps) // 3 :], strict=True))


@pytest.mark.long
def test_stop_and_go_on_a_ring_road():
    times_s, places_m, speeds_mps = ring_road(1.0, 900)
    assert (speeds_mps.mean(), speeds_mps.max()) == pytest.approx((2.40, 8.47), rel=0.02)
    assert speeds_mps.min() == 0
    jam = np.unwrap(
        np.angle((np.exp(2j * np.pi * places_m / 230) * (speeds_mps.mean() - speeds_mps)).sum(axis=1))
    )
    assert -3.6 * np.polyfit(times_s, jam * 230 / (2 * np.pi), 1)[0] == pytest.approx(16.1, rel=0.02)


def test_brisker_drivers_keep_a_ring_road_steady():
    _, _, speeds_mps = ring_road(2.0, 90)
    assert (speeds_mps.min(), speeds_mps.max()) == pytest.approx((3.45, 3.45), rel=0.02)
