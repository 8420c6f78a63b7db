"""What a recording keeps, and what a replay makes of it."""

import json
import math
import random
import tracemalloc
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import Address, Client, UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.physics import wheel
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.drive.recording.records import Seats, TaskChange
from anywheel_renderer.scenes.replay import section
from anywheel_renderer.scenes.replay import tape as tape_module
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.playhead import Playhead
from anywheel_renderer.scenes.replay.start import replay
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.world.ground import Surface
from tests.rigs.recorded_drive import RecordedDrive, edited_copy, lengthened_copy, record_crash
from tests.rigs.simulator import read_telemetry

VERSION_1 = Path(__file__).parents[1] / "data" / "recordings" / "drive-version-1.awr"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    return record_crash(tmp_path_factory.mktemp("crash") / "crash.awr")


@pytest.fixture
def slippery(monkeypatch):
    """Another release's physics."""
    monkeypatch.setitem(wheel.SURFACES, Surface.ASPHALT, (0.3, 0.0, 0.0))


@pytest.fixture
def short_sections(monkeypatch):
    """So that three seconds are read as a long drive is."""
    monkeypatch.setattr(section, "CHECKPOINTS", 3)
    monkeypatch.setattr(tape_module, "_SECTIONS_AT_START", 2)


def play(path, folder, *, shell=None, **options):
    """The telemetry and the statistics."""
    files = {"telemetry": folder / "replay.csv", "stats": folder / "replay.json"}
    replay(ShellOptions(Address("127.0.0.1", 1), **files | (shell or {"fast": True})), path, **options)
    return files["telemetry"].read_bytes(), json.loads(files["stats"].read_text())


def live_telemetry(path):
    return path.with_suffix(".csv").read_bytes()


def played(path):
    tape = Tape(path)
    return Playback(tape, Drive.from_spec(stored_spec(tape.header), *stored_cars(tape.header, path)))


def test_cones_a_wall_and_resets_replay_exactly(crash, tmp_path):
    telemetry, stats = play(crash, tmp_path)
    assert telemetry == live_telemetry(crash)
    assert (stats["replay"]["agrees"], stats["collisions"], stats["resets"]) == (True, 1, 2)
    assert [(change["time_s"], change["kinds"]["phone"]) for change in stats["replay"]["shaping"]] == [
        (0.0, {"dead_zone": 0.05}),
        (1.0, {"dead_zone": 0.2}),
    ]


def test_a_replay_that_is_drawn_from_the_middle_logs_every_row_and_calls_no_hub(crash, tmp_path, monkeypatch):
    monkeypatch.setattr(Client, "__init__", lambda *_: pytest.fail("A replay connected to a hub"))
    shell = {"headless": True, "size": (64, 36), "quality": "low", "frame_rate": 4}
    telemetry, stats = play(crash, tmp_path, shell=shell, from_s=2.0, camera="cockpit")
    assert (telemetry, stats["frames"]) == (live_telemetry(crash), 4)


def test_an_open_day_with_its_autopilots_and_newcomers_replays_exactly(tmp_path):
    with closing(RecordedDrive(path := tmp_path / "day.awr", seats=2, clear_laps=True)) as live:
        live.hold(0.5)
        live.hold(0.5, {"throttle": 1.0})
        live.hold(0.52, {"throttle": 1.0}, {"throttle": 0.5, "steer": 0.2})
    (tmp_path / "best-laps.json").unlink()
    telemetry, stats = play(path, tmp_path)
    assert telemetry == live_telemetry(path)
    assert stats["replay"]["agrees"] and stats["further_seats"][0]["resets"] == 2
    assert not (tmp_path / "best-laps.json").exists()


def test_a_task_replays_exactly_and_any_moment_shows_its_cards(tmp_path, monkeypatch):
    options = {"world": "course", "task": "braking", "task_options": {"signals": 1, "speed_kmh": 100.0}}
    seen = {}
    with closing(RecordedDrive(path := tmp_path / "task.awr", **options)) as live:
        task = live.drive.mode
        while not task.over:
            presses = {"action": 1} if seen else {}
            live.hold(0.25, {"brake": float(task.course.stop_wanted), "presses": presses})
            seen[live.drive.steps] = live.drive.state().display
    assert {"Braking", "3", "STOP"} <= {display.card.title for display in seen.values() if display.card}
    assert play(path, tmp_path)[0] == live_telemetry(path)
    monkeypatch.setattr(section, "CHECKPOINTS", 7)
    playback = played(path)
    for step in reversed(seen):
        assert playback.state_at(step).display == seen[step]


def test_the_car_is_in_the_recording_so_its_file_may_go(tmp_path):
    (car := tmp_path / "van.toml").write_text('version = 1\nname = "Van"\n[body]\nmass_kg = 1400\n')
    with closing(RecordedDrive(path := tmp_path / "van.awr", car=str(car), anti_lock=False)) as live:
        live.hold(0.3, {"throttle": 1.0})
    car.unlink()
    telemetry, stats = play(path, tmp_path)
    assert (telemetry, stats["car"], stats["assists"]["abs"]) == (live_telemetry(path), "Van", False)


def test_other_physics_is_reported_once_and_the_drive_stays_as_it_was(crash, tmp_path, slippery, capsys):
    _, stats = play(crash, tmp_path)
    assert capsys.readouterr().out.count("The physics disagrees") == 1
    assert not stats["replay"]["agrees"] and stats["replay"]["disagrees_at_s"] <= 0.05
    was, now = read_telemetry(crash.with_suffix(".csv")), read_telemetry(tmp_path / "replay.csv")
    assert now[2::3] == was[2::3]
    gaps_m = [math.hypot(a["x_m"] - b["x_m"], a["y_m"] - b["y_m"]) for a, b in zip(was, now, strict=True)]
    assert max(gaps_m) < 1 and np.median(gaps_m) < 0.002


def test_checkpoints_hold_the_wheels_the_cones_and_the_seats_label(crash):
    playback = played(crash)
    standing = playback.state.cones
    playback.show(350, seeks=1)
    front = playback.state.cars[0].motion.wheels[0]
    assert front.spin > 30 and front.steer < 0
    assert np.linalg.norm(playback.state.cones[:, :3] - standing[:, :3], axis=1).max() > 3
    assert (playback.reading.seat(0).name, playback.reading.seat(0).steer) == ("Blue", 0.1)
    assert np.array_equal(playback.state_at(1000).cones, standing)


@pytest.mark.parametrize("physics_differs", [False, True])
def test_a_recording_of_version_1_still_plays(tmp_path, request, physics_differs):
    if physics_differs:
        request.getfixturevalue("slippery")
    _, stats = play(VERSION_1, tmp_path)
    rows = read_telemetry(tmp_path / "replay.csv")
    assert (len(rows), stats["collisions"], stats["resets"], stats["replay"]["cut"]) == (180, 1, 2, False)
    assert 25 < max(row["x_m"] for row in rows) < 28  # the wall stops it


def test_a_later_releases_options_and_records_are_passed_over(crash, tmp_path):
    def header(header):
        header["options"]["weather"] = header["car"]["body"]["spoiler"] = "large"
        del header["options"]["vignette"]

    later = edited_copy(crash, tmp_path / "later.awr", header, lambda all: all.insert(3, ["rain", 1]))
    assert play(later, tmp_path)[0] == live_telemetry(crash)


def test_a_later_version_asks_for_an_update(crash, tmp_path):
    with pytest.raises(UserError, match=r"version 2.*Update"):
        Tape(edited_copy(crash, tmp_path / "2.awr", lambda header: header.update(drive_version=2)))


def test_a_world_that_has_moved_can_be_named(crash, tmp_path):
    moved = edited_copy(crash, tmp_path / "m.awr", lambda header: header["options"].update(world="gone.osm"))
    with pytest.raises(UserError, match="--world FILE"):
        play(moved, tmp_path)
    assert play(moved, tmp_path, world="proving-ground")[0] == live_telemetry(crash)


def test_a_cut_file_plays_up_to_the_cut_and_says_so(crash, tmp_path, capsys):
    (cut := tmp_path / "cut.awr").write_bytes(crash.read_bytes()[: crash.stat().st_size * 3 // 4])
    telemetry, stats = play(cut, tmp_path)
    assert live_telemetry(crash).startswith(telemetry)
    assert stats["replay"]["cut"] and 1 < stats["seconds"] < 3 and "cut short" in capsys.readouterr().out


def test_a_drive_in_many_sections_replays_exactly(crash, tmp_path, short_sections):
    telemetry, stats = play(crash, tmp_path)
    assert telemetry == live_telemetry(crash)
    assert (stats["replay"]["agrees"], stats["replay"]["cut"]) == (True, False)
    early = play(crash, tmp_path, shell={"fast": True, "seconds": 0.1})[1]["replay"]
    assert (early["length_s"], early["shaping"]) == (3, stats["replay"]["shaping"])


def test_any_moment_is_the_same_whichever_section_holds_it(request):
    def at(tape, step):
        moment = tape.motion(step)
        looked_up = [tape.controls(step, 0), tape.asked(step, 0), tape.moves(step), tape.checkpoint(step)]
        return (
            moment.cars,
            moment.cones.tolist(),
            looked_up,
            tape.note(Seats, step),
            tape.note(TaskChange, step),
        )

    whole = Tape(VERSION_1)
    expected = [at(whole, step) for step in range(whole.steps + 1)]
    request.getfixturevalue("short_sections")
    parted = Tape(VERSION_1)
    for step in random.Random(1).sample(range(parted.steps + 1), parted.steps + 1):
        assert at(parted, step) == expected[step]
    for _ in range(30):
        parted.read_on()
    assert parted.blows == whole.blows != []


@pytest.mark.parametrize("shell", [{"fast": True}, {"headless": True, "size": (64, 36), "frame_rate": 2}])
def test_damage_far_into_a_long_file_ends_it_there(crash, tmp_path, short_sections, capsys, shell):
    data = bytearray(crash.read_bytes())
    data[len(data) // 2] ^= 1
    (damaged := tmp_path / "damaged.awr").write_bytes(data)
    telemetry, stats = play(damaged, tmp_path, shell=shell)
    assert live_telemetry(crash).startswith(telemetry)
    assert stats["replay"]["cut"] and 1 < stats["seconds"] == stats["replay"]["length_s"] < 2
    said = capsys.readouterr().out
    assert said.count("cut short") == 1 and said.count("\n") == 1 + ("fast" in shell)


@pytest.mark.parametrize("spoilt", range(20, 23))
def test_a_wrong_value_that_a_seek_passed_over_ends_the_drive_once_read(tmp_path, short_sections, spoilt):
    def records(listed):
        steps = [record for record in listed if record[0] == "steps"]
        steps[spoilt][3][1][0][0][0] = math.nan  # the first car's x

    tape = Tape(edited_copy(VERSION_1, tmp_path / "a.awr", records=records))
    tape.motion(tape.steps)
    last = max(tape.reach(step) for step in range(1080))
    assert (last, tape.steps, tape.cut) == ((spoilt - 2) * 18, last, True)


@pytest.mark.parametrize("tail", [b"", bytes(100_000)], ids=["a kill", "a power cut"])
def test_a_long_file_that_is_cut_has_its_length_from_the_start(crash, tmp_path, short_sections, tail):
    (cut := tmp_path / "cut.awr").write_bytes(crash.read_bytes()[:-2000] + tail)
    tape = Tape(cut)
    assert (tape.cut, tape.steps) == (True, tape.reach(10**9))


def test_a_long_drive_takes_little_more_memory_than_a_short_one(tmp_path):
    def peak_bytes(seconds):
        path = lengthened_copy(VERSION_1, tmp_path / f"{seconds}.awr", seconds)
        tracemalloc.start()
        tape = Tape(path)
        assert tape.length_s == seconds
        for step in range(0, tape.steps, tape.steps // 6):
            tape.motion(step)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(360) < 1.5 * peak_bytes(60)


def test_no_output_overwrites_a_recording(crash, tmp_path):
    before = crash.read_bytes()
    with pytest.raises(UserError, match="is a recording"):
        play(crash, tmp_path, shell={"fast": True, "telemetry": crash})
    assert crash.read_bytes() == before


@pytest.mark.parametrize("from_s", [-1.0, 3.5, math.nan])
def test_a_start_outside_the_drive_is_refused(crash, tmp_path, from_s):
    with pytest.raises(UserError, match="from 0 to 3 seconds"):
        play(crash, tmp_path, from_s=from_s)


def test_the_playhead_stays_within_the_drive_and_plays_again_from_its_end():
    head = Playhead(10.0)
    head.change_speed(99)
    head.advance(2.0)
    assert (head.time_s, head.speed, head.playing) == (10.0, 8.0, False)
    head.toggle()
    head.skip(-5.0)
    assert (head.time_s, head.playing) == (0.0, True)


SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text() | st.binary()
VALUES = SCALARS | st.lists(SCALARS, max_size=4) | st.dictionaries(st.text(max_size=3), SCALARS, max_size=2)


@settings(max_examples=40)
@given(st.data(), st.booleans(), VALUES)
def test_any_wrong_value_gives_a_replay_or_a_message(tmp_path_factory, data, in_header, value):
    def spoil(parent):
        while True:
            key = data.draw(st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent)))))
            if not (isinstance(parent[key], list | dict) and parent[key] and data.draw(st.integers(0, 5))):
                parent[key] = value
                return
            parent = parent[key]

    def records(listed):
        del listed[6:]
        if not in_header:
            spoil(listed)

    def header(header):
        if in_header:
            spoil(header)
            if isinstance(header["options"], dict):
                header["options"]["seed"] = 1  # another would build a world

    folder = tmp_path_factory.mktemp("spoilt")
    try:
        _, stats = play(edited_copy(VERSION_1, folder / "a.awr", header, records), folder)
    except UserError as error:
        assert "a.awr" in str(error)
    else:
        assert 0 < stats["seconds"] <= 3


@settings(max_examples=40)
@given(st.integers(0, 20_000))
def test_a_file_cut_anywhere_gives_its_beginning_or_a_message(tmp_path_factory, size):
    (path := tmp_path_factory.getbasetemp() / "cut.awr").write_bytes(VERSION_1.read_bytes()[:size])
    try:
        tape = Tape(path)
    except UserError as error:
        assert "cut" in str(error)
    else:
        steps = range(tape.steps + 1)
        assert tape.cut and [*map(tape.checkpoint, steps)] == [*map(Tape(VERSION_1).checkpoint, steps)]
