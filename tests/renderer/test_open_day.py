"""Several cars, visitors who come and go, and the best laps."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.modes.open_day import IDLE_S
from anywheel_renderer.physics.autopilot import Autopilot

BOARD = "proving-ground/1/Sport"


@pytest.fixture
def book(tmp_path):
    return tmp_path / "best-laps.json"


@pytest.fixture
def open_day(proving_ground, book, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(book.parent))

    def with_seats(count):
        return Drive(proving_ground, seats=count)

    return with_seats


def visitor(seat, name, **controls):
    return SeatState(seat, "live", "phone", f"phone:{name}", name, **controls)


def run(drive, seconds, *seats, info=None):
    for _ in range(round(seconds * 30)):
        drive.receive(Reading(True, seats=list(seats)), info or {})
        for _ in range(12):
            drive.tick()
    return [car.motion for car in drive.state().cars]


def test_the_autopilot_drives_until_a_visitor_does_and_again_once_they_leave(open_day):
    drive = open_day(2)
    grid = run(drive, 1 / 30)
    on_the_desk = visitor(0, "idle", steer=0.6, held=["right"])
    assert all(car.speed_mps > 5 for car in run(drive, 4, on_the_desk))

    parked, driven = run(drive, 1, visitor(1, "Ana", throttle=1.0))
    assert not drive.mode.attracting
    assert math.dist(parked.position, grid[0].position) < 0.1
    assert 1 < math.dist(driven.position, grid[1].position) < 6

    run(drive, 1)
    assert drive.mode.attracting


def test_a_visitor_who_walks_away_gives_way_to_the_autopilot(open_day):
    drive = open_day(1)
    run(drive, 0.1, visitor(0, "Ana", throttle=1.0))
    run(drive, IDLE_S - 1, visitor(0, "Ana"))
    assert not drive.mode.attracting
    run(drive, 2, visitor(0, "Ana"))
    assert drive.mode.attracting


def test_the_next_visitor_starts_from_the_grid_and_the_others_drive_on(open_day):
    drive = open_day(2)
    ana = visitor(0, "Ana", throttle=0.5)
    run(drive, 4, ana, visitor(1, "Ben", throttle=0.5))
    first, second = run(drive, 0.1, ana, visitor(1, "Cai", throttle=0.5))
    assert first.speed_mps > 5
    assert second.speed_mps < 1


def test_cars_collide_and_a_reset_never_lands_on_another_car(open_day):
    drive = open_day(3)
    hit, _, striker = run(drive, 3.2, visitor(2, "Cai", throttle=1.0))
    assert hit.collisions >= 1
    assert striker.collisions >= 1
    drive.seated[2].recover()
    hit, _, striker = run(drive, 1 / 30, visitor(2, "Cai"))
    assert math.dist(hit.position, striker.position) > 6


def test_a_visitors_lap_is_kept_across_a_restart_until_the_host_clears_it(open_day, book):
    drive = open_day(1)
    (driver,) = drive.seated
    pilot, controls = None, {"throttle": 1.0}
    while not drive.mode.best_laps.laps and drive.simulation.time_s < 120:
        drive.receive(Reading(True, seats=[visitor(0, "Ana", **controls)]), {})
        pilot = pilot or Autopilot(drive.world.route, driver.body)
        for _ in range(12):
            wanted = pilot.controls()
            drive.tick()
        controls = {"steer": wanted.steer, "throttle": wanted.throttle, "brake": wanted.brake}
    (lap,) = BestLaps(book, BOARD).laps
    assert (lap.name, lap.seconds) == ("Ana", pytest.approx(driver.laps.times[0], abs=0.001))
    assert BestLaps(book, "another course").laps == []

    cleared = {"hub": "a", "laps_cleared": 1}
    run(open_day(1), 0.1, info=cleared)
    assert BestLaps(book, BOARD).laps == []
    BestLaps(book, BOARD).add("Ben", 90.0)
    run(open_day(1), 0.1, info=cleared)
    assert [lap.name for lap in BestLaps(book, BOARD).laps] == ["Ben"]


def test_a_file_from_a_newer_release_is_left_alone(book):
    book.write_text(json.dumps({"version": 2, "courses": 7}))
    with pytest.raises(UserError, match="newer"):
        BestLaps(book, "test")


@given(st.binary(max_size=40) | st.just(b'{"version": 1, "courses": {"test": [{"name": 3}]}}'))
def test_a_damaged_file_is_set_aside_whole(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("laps") / "best-laps.json"
    path.write_bytes(content)
    assert BestLaps(path, "test").laps == []
    assert [kept.read_bytes() for kept in path.parent.iterdir()] == [content]
