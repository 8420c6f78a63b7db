"""Tasks with the real car, and no hub."""

import numpy as np
import pytest

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_protocol.trial import TRIAL_COLUMNS
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedDriver
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from tests.rigs.disks import fill, small_disk

CLEAN, POOR = Flaws(), Flaws(0.01, 0.35)
ROW = dict.fromkeys(TRIAL_COLUMNS, 0.5)


def make(task, world="course", **options):
    return Drive(world, task=task, task_options=options)


def hold(drive, seconds, **controls):
    drive.receive(Reading(True, seats=[SeatState(status="live", **controls)]), {})
    for _ in range(round(seconds * 360)):
        drive.tick()


def started(task, **options):
    drive = make(task, **options)
    hold(drive, 3.1, presses={"action": 1})
    return drive


def scripted(drive, flaws):
    """Drives to the end, and returns the mean distance from where the car should be."""
    task, gaps = drive.mode, []
    driver = ScriptedDriver(task, flaws)
    while task.phase != "ended":
        x, y = driver.stick()
        hold(drive, 1 / 60, steer=x, throttle=max(y, 0), brake=max(-y, 0))
        reference = task.course.reference(task.now.s_m)
        gaps.append(task.offset_m - (task.course.lane(task.now.s_m)[0] if reference is None else reference))
    assert not drive.state().task.timed_out
    return np.abs(gaps[-task.rows :]).mean()


def test_a_clean_driver_keeps_its_lane_better_than_a_poor_one():
    clean, poor = (scripted(make("lane-keeping", seconds=12), flaws) for flaws in (CLEAN, POOR))
    assert clean < 0.06
    assert poor > 3 * clean


def test_lane_keeping_follows_the_loop_of_another_world():
    drive = make("lane-keeping", "proving-ground", seconds=6)
    assert scripted(drive, CLEAN) < 0.06
    assert drive.world.name == "proving-ground"
    assert drive.mode.now.s_m > 50  # across station 0, where the loop wraps round
    assert drive.mode.offset_m == pytest.approx(drive.world.route.lane_offset(0), abs=0.1)


def test_a_clean_driver_follows_the_signs_at_a_held_60_kmh():
    drive = make("lane-change", signs=1)
    assert scripted(drive, CLEAN) < 0.1
    assert abs(drive.mode.offset_m) == pytest.approx(3.85, abs=0.05)
    assert drive.mode.now.speed_mps * 3.6 == pytest.approx(60, abs=0.3)


def test_a_clean_driver_hits_no_cone_and_a_poor_one_does():
    clean, poor = make("obstacle", runs=1), make("obstacle", runs=1)
    scripted(clean, CLEAN)
    scripted(poor, POOR)
    assert clean.simulation.cones_hit == 0 < poor.simulation.cones_hit


def test_a_tap_on_the_throttle_neither_starts_the_task_nor_moves_the_car():
    drive = make("lane-keeping")
    for throttle in (1, 1, 0, 1, 1):
        hold(drive, 0.3, throttle=throttle)
    assert drive.mode.phase == "instructions"
    assert drive.seated[0].body.distance_m < 0.05


def test_without_the_hold_the_car_waits_for_its_driver():
    drive = started("lane-keeping", hold_speed=False)
    hold(drive, 0.5)
    assert abs(drive.mode.now.speed_mps) < 0.05
    hold(drive, 0.5, throttle=1)
    assert drive.mode.now.speed_mps > 1


def test_escape_is_refused_aloud_and_changes_nothing():
    drive = started("lane-keeping")
    hold(drive, 1)
    before = drive.seated[0].body.state()
    drive.mode.restart()
    assert (drive.seated[0].body.state(), drive.mode.phase, bool(drive.state().display.notice)) == (
        before,
        "running",
        True,
    )


def test_a_driver_who_only_brakes_never_reverses_and_runs_out_of_time():
    drive = started("obstacle", runs=1, speed_kmh=100)
    hold(drive, drive.mode.course.time_limit_s, brake=1)
    assert (drive.state().task.timed_out, drive.mode.events) == (True, ["timeout", "end"])
    assert abs(drive.mode.now.s_m) < 0.1


def test_only_lane_keeping_takes_another_world():
    with pytest.raises(UserError, match="leave out --world"):
        make("braking", "valley")


def test_a_trial_never_overwrites_a_file_even_one_made_after_the_check(tmp_path, capsys):
    path = tmp_path / "trial.csv"
    file = TrialFile(path)
    path.write_text("mine")
    file.write(ROW)
    file.close()
    assert "already exists" in capsys.readouterr().err
    with pytest.raises(UserError, match="never overwrites"):
        TrialFile(path)
    assert path.read_text() == "mine"


def test_each_second_of_a_trial_reaches_the_file_before_it_closes(tmp_path):
    file = TrialFile(path := tmp_path / "trial.csv")
    for _ in range(61):
        file.write(ROW)
    assert len(path.read_text().splitlines()) == 62
    file.close()


@pytest.mark.parametrize("room_bytes", [0, 4096])
def test_a_full_disk_warns_once_and_leaves_only_whole_rows(tmp_path, capsys, room_bytes):
    with small_disk(tmp_path / "disk") as disk:
        fill(disk, room_bytes)
        file = TrialFile(disk / "trial.csv")
        for _ in range(200):
            file.write(ROW)
        file.close()
        assert file.failed
        assert capsys.readouterr().err.count("No space left") == 1
        if room_bytes:
            rows = (disk / "trial.csv").read_text().splitlines(keepends=True)[1:]
            assert len(rows) > 10 and len(set(rows)) == 1
        else:
            assert not (disk / "trial.csv").exists()
