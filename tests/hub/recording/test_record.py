"""`anywheel hub --record`, and the export of what it recorded."""

import csv
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from anywheel_hub.recording.export import export_csv
from anywheel_hub.recording.records import Configured, Heard, HubRecording, Published
from anywheel_protocol import KINDS, Client, HandPose, Sample, UserError
from tests.rigs.availability import require
from tests.rigs.gamepads import GamepadHub
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.simulator import run_anywheel

CODE = "482913570246"
WITH_4_KB_OF_DISK = """
import resource, runpy, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
runpy.run_module("anywheel", run_name="__main__")
"""


def records(path, shape):
    return [record for record in HubRecording(path) if isinstance(record, shape)]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """One recording with every kind of source in it."""
    folder = tmp_path_factory.mktemp("recorded")
    path = folder / "all.awr"
    with (
        SerialLine(folder / "port") as board,
        SerialLine(folder / "other") as sensor,
        GamepadHub("--record", path, "--code", CODE, "--serial", board.path, "--serial", sensor.path) as hub,
        Phone(hub, name="=1+1", phone_id="the-phones-own-id") as phone,
    ):
        for step in range(1, 21):
            phone.send(x=step / 20, y=0.5, tilt=[0.25, -0.5], presses={"action": 2})
        wait_for_seat(hub.client, sample_seq=20)
        hub.ask("lock", host=True)  # or the silent phone's seat would pass on after five seconds
        seen = hub.client.next_snapshot(10)
        board.hold(b"-512,1\n")
        sensor.hold(b"dist:37\n")
        hub.client.send(Sample("keyboard", "k", 1, keys=["left", "w"]))
        hub.client.send(Sample("script", "s", 1, x=-0.75))
        hub.client.send(Sample("xr", "v", 1, left=HandPose((0.125, 0.25, 0.5), tracked=True, grip=0.75)))
        hub.pad()
        hub.ask("set_shaping", kind="phone", curve=2.0)
        wait_until(lambda: {s["kind"] for s in hub.ask("info")["sources"] if s["samples"]} == set(KINDS))
    return SimpleNamespace(path=path, token=phone.token, seen=seen)


def test_every_sample_of_every_kind_is_kept(recorded):
    samples = records(recorded.path, Heard)
    assert {sample.kind for sample in samples} == set(KINDS)
    assert [s.raw["x"] for s in samples if s.kind == "phone"] == [step / 20 for step in range(1, 21)]


def test_every_snapshot_is_kept_as_it_was_published(recorded):
    snapshots = [record.snapshot for record in records(recorded.path, Published)]
    assert [snapshot.seq for snapshot in snapshots] == list(range(1, len(snapshots) + 1))
    assert recorded.seen in snapshots


def test_the_settings_and_their_changes_are_kept(recorded):
    assert HubRecording(recorded.path).header.settings.phone.curve == 1.0
    assert records(recorded.path, Configured)[0].settings.phone.curve == 2.0


def test_no_secret_is_kept(recorded):
    data = recorded.path.read_bytes()
    assert not [secret for secret in (CODE, recorded.token, "the-phones-own-id") if secret.encode() in data]


def test_the_export_has_a_tidy_row_for_each_sample(recorded, tmp_path):
    done = run_anywheel(tmp_path, "hub", "--play", recorded.path, "--export", "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(records(recorded.path, Heard))
    assert (done.returncode, done.stdout) == (0, f"Wrote {len(rows)} samples to all.csv.\n")
    wanted = {
        "phone": {"name": "'=1+1", "seat": "0", "raw_tilt_y": "-0.5", "raw_presses_action": "2"},
        "microbit": {"raw_x": "-512", "raw_ab": "1", "raw_y": "", "seat": ""},
        "board": {"channel_dist": "37.0", "raw_x": ""},
        "keyboard": {"raw_keys": "left w"},
        "script": {"raw_x": "-0.75", "steer": "-0.75"},
        "xr": {"raw_left_position_y": "0.25", "raw_left_tracked": "1", "raw_right_grip": ""},
        "gamepad": {"raw_throttle": "0.0"},
    }
    last = {row["kind"]: row for row in rows}
    assert {kind: {name: last[kind][name] for name in wanted[kind]} for kind in wanted} == wanted


def test_the_export_overwrites_nothing(recorded):
    with pytest.raises(UserError, match="already exists"):
        export_csv(recorded.path, recorded.path)
    assert records(recorded.path, Heard)


def test_the_manuals_program_reads_a_recording(recorded):
    manual = (Path(__file__).parents[3] / "docs/reference/recording-format.md").read_text("utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", program, recorded.path], text=True)
    assert len(printed.splitlines()) == 1 + len(list(HubRecording(recorded.path)))


def test_a_killed_hub_loses_at_most_its_last_second(tmp_path):
    path = tmp_path / "killed.awr"
    with Hub("--record", path) as hub, Client(hub.address) as client, Phone(hub) as phone:
        phone.hold(x=0.5)
        first_ns = wait_for_seat(client, steer=0.5).sample_time_ns
        wait_until(lambda: client.latest().time_ns > first_ns + 1e9)
        last_ns = client.latest().time_ns
        hub.kill()
    assert records(path, Heard)[-1].time_ns > last_ns - 1e9
    assert export_csv(path, tmp_path / "killed.csv").cut


def test_a_full_disk_gives_one_warning_and_the_hub_goes_on(tmp_path):
    require(sys.platform != "win32", "a limit on the size of files")
    hub = Hub("--record", tmp_path / "full.awr")
    hub.command = [sys.executable, "-c", WITH_4_KB_OF_DISK]
    with hub, Client(hub.address) as client, Phone(hub) as phone:
        phone.hold(x=0.5)
        wait_until(lambda: client.command("info", timeout_s=10)["recording"] == "failed")
        phone.hold(x=-0.5)
        wait_for_seat(client, steer=-0.5)
        assert hub.stop() == 0
    assert hub.output.count("has stopped") == 1 and "Traceback" not in hub.output
    assert records(tmp_path / "full.awr", Published)
