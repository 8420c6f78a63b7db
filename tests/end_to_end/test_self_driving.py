"""The real simulator reports its car through the real hub, and the example drives by those reports."""

import contextlib
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rigs.processes import wait_for_seat, wait_until
from tests.rigs.simulator import Simulator

EXAMPLE = Path(__file__).parents[2] / "examples/self_driving.py"
TINY = ("--headless", "--size", "160x90", "--quality", "low")
SCENARIO = """
version = 1
title = "Broken down"
world = "motorway"
end = { trigger = "time", at_s = 600 }
participant = { lane = 1 }
actors.van = { kind = "van", at_m = 150, lane = 1, kmh = 0 }
"""


@contextlib.contextmanager
def example(hub):
    with subprocess.Popen([sys.executable, EXAMPLE, str(hub.address)], stdout=subprocess.PIPE) as program:
        try:
            yield program
        finally:
            program.kill()


def reports_until(client, is_done, timeout_s):
    seen = []

    def watch():
        if car := client.vehicle(0):
            seen.append(car)
        return car and is_done(car)

    wait_until(watch, timeout_s, "the car to get there")
    return seen


@pytest.mark.long
def test_the_example_keeps_its_lane_and_slows_for_the_bends(hub, client):
    with example(hub) as program:
        assert b"Waiting" in program.stdout.readline()
        with Simulator(hub.address, *TINY, world="sprint") as simulator:
            seen = reports_until(client, lambda car: car.distance_m > 450, 400)  # then comes a jump
            driven = simulator.rows()
        wait_until(lambda: client.vehicle(0) is None, what="the simulator to be missed")
        wait_for_seat(client, source="script:self-driving", status="lost")
    under_way = [car for car in seen if car.distance_m > 100]
    assert [car for car in seen if car.autopilot or car.off_road or car.impacts][:1] == []
    assert max(abs(car.lane_offset_m) for car in under_way) < 1.2
    tightest = max(under_way, key=lambda car: abs(car.curvatures_per_m[0]))
    assert 5 < tightest.speed_mps < 0.75 * max(car.speed_mps for car in seen)
    same_step = next(car for car in under_way if round(car.time_s * 360) % 6 == 0)
    row = min(driven, key=lambda row: abs(row["time_s"] - same_step.time_s))
    for name in ("x_m", "y_m", "yaw_deg", "speed_mps", "rpm"):
        assert getattr(same_step, name) == pytest.approx(row[name], abs=0.01)


@pytest.mark.long
def test_the_example_stops_behind_a_car_in_its_lane(hub, client, tmp_path):
    scenario = tmp_path / "broken-down.toml"
    scenario.write_text(SCENARIO)
    with example(hub), Simulator(hub.address, *TINY, "--scenario", scenario, world="motorway"):
        seen = reports_until(client, lambda car: car.distance_m > 50 and car.speed_mps < 0.05, 400)
    assert max(car.speed_mps for car in seen) > 10
    assert 1 < seen[-1].gap_ahead_m < 6 and seen[-1].impacts == 0


@pytest.mark.long
@pytest.mark.parametrize("scene", ["rover", "ball", "crane"])
def test_another_scene_reports_where_it_is(hub, client, scene):
    with Simulator(hub.address, *TINY, scene=scene) as simulator:
        vehicle = wait_until(client.vehicle, 30, "a report")
        assert (vehicle.scene, vehicle.lane_offset_m) == (scene, None)
        assert (vehicle.x_m, vehicle.y_m) == pytest.approx(
            (simulator.start["x_m"], simulator.start["y_m"]), abs=0.01
        )
