"""`from anywheel import Drive`, as a program uses it."""

import math
import re
import runpy
import subprocess
import sys
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel import Drive, DriveSpec, Pose, UserError

EXAMPLE = Path(__file__).parents[3] / "examples" / "keep_lane.py"


def test_the_example_keeps_its_lane_in_20_lines(capsys):
    assert len(EXAMPLE.read_text().splitlines()) <= 20
    runpy.run_path(str(EXAMPLE))
    driven_m, worst_m = map(float, re.findall(r"([0-9.]+) m", capsys.readouterr().out))
    assert driven_m > 600 and worst_m < 0.5


def test_importing_the_package_loads_nothing_and_a_drive_loads_no_window_or_hub():
    program = """
import sys
before = set(sys.modules)
import anywheel
assert set(sys.modules) - before == {"anywheel"}
anywheel.Drive(world="proving-ground").step()
assert not {"pyglet", "moderngl", "typer", "anywheel_hub"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_step_gives_the_state_with_the_signs_that_are_documented(proving_ground):
    drive = Drive(proving_ground, "hatch")
    start = drive.step(seconds=0).cars[0]
    assert start.lane_offset_m == pytest.approx(0, abs=0.02)
    state = drive.step(steer=0.1, throttle=1, brake=0, seconds=1.5)
    car, yaw = state.cars[0], math.radians(start.yaw_deg)
    left_m = (car.y_m - start.y_m) * math.cos(yaw) - (car.x_m - start.x_m) * math.sin(yaw)
    assert (state.time_s, car.profile.car.name) == (1.5, "Hatch")
    assert car.speed_mps > 3 and math.remainder(car.yaw_deg - start.yaw_deg, 360) < -1
    assert car.lane_offset_m == pytest.approx(left_m, abs=0.03) and left_m < -0.1


def test_a_state_never_changes(proving_ground):
    drive = Drive(proving_ground)
    drive.seated[0].place(Pose(-78.0, -62.0, 0.0, 0.0), 15.0)
    state = drive.step(seconds=0)
    x_m, cones = state.cars[0].x_m, state.cones.copy()
    assert drive.step(seconds=1).cones_hit > 0
    assert (state.cars[0].x_m, state.cones_hit) == (x_m, 0) and (state.cones == cones).all()
    with pytest.raises(FrozenInstanceError):
        state.cars[0].placements = 7
    with pytest.raises(ValueError, match="read-only"):
        state.cones[0] = 0


def test_how_time_is_cut_up_changes_nothing(proving_ground):
    whole, parts = Drive(proving_ground), Drive(proving_ground)
    for _ in range(250):
        state = parts.step(0.2, 0.8, seconds=0.004)
    assert state == whole.step(0.2, 0.8, seconds=1) and state.time_s == 1


def test_controls_beyond_their_range_count_as_its_ends(proving_ground):
    assert Drive(proving_ground).step(-9, math.inf, -1) == Drive(proving_ground).step(-1, 1, 0)


@pytest.mark.parametrize("wrong", [{"steer": math.nan}, {"seconds": -1}, {"seconds": math.inf}])
def test_a_wrong_step_is_refused_and_the_drive_goes_on(proving_ground, wrong):
    drive = Drive(proving_ground)
    with pytest.raises(ValueError, match=next(iter(wrong))):
        drive.step(**wrong)
    assert drive.step().time_s == 0.1


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"world": "moon"}, "proving-ground"),
        ({"car": "tank"}, "hatch or sport"),
        ({"sead": 2}, "The options are: world, at, seed"),
        ({"seats": 9}, "seats"),
        ({"mode": "rally"}, "free-drive, heats, open-day, race, task, time-trial"),
        ({"mode": "task"}, "give --task"),
    ],
)
def test_a_wrong_description_names_the_cure(options, cure):
    with pytest.raises(UserError, match=cure):
        Drive(**{"world": "proving-ground"} | options)


@given(st.text(), st.none() | st.text(), st.none() | st.tuples(st.floats(-90, 90), st.floats(-180, 180)))
def test_a_spec_survives_a_command_line(world, at, centre):
    spec = DriveSpec(world, at, centre=centre, task="braking", task_options={"seed": 3, "speed_kmh": 50.5})
    assert spec.to_json().isascii() and DriveSpec.from_json(spec.to_json()) == spec


@given(st.text() | st.sampled_from(["[]", '{"seed": -1}', '{"cls": 1}', "[" * 100_000]))
def test_any_text_is_a_spec_or_is_refused(text):
    try:
        assert DriveSpec.from_json(text).seed >= 0
    except UserError as error:
        assert "drive" in str(error)
