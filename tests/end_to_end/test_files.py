"""Every command's files: none destroys another, `-` is standard output, and a full disk loses nothing."""

import csv
import io
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from anywheel import app
from anywheel_hub.cli.hub import hub as hub_command
from anywheel_protocol import UserError
from anywheel_protocol.recording import Reader
from anywheel_renderer.scenes.replay.tape import Tape
from tests.rigs.availability import require_opengl
from tests.rigs.disks import contents, fill, small_disk
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env
from tests.rigs.recorded_drive import edited_copy

DRIVE = Path(__file__).parents[1] / "data" / "recordings" / "drive-version-1.awr"
PICTURE = ("--headless", "--size", "160x90", "--quality", "low", "--seconds", "0.1")
NO_HUB = ("--hub", "127.0.0.1:1")


def run(folder, *args, status=0):
    """What it wrote to standard output, and to standard error."""
    done = subprocess.run(
        [*ANYWHEEL, *map(str, args)],
        cwd=folder,
        env=isolated_env(folder),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert done.returncode == status, done.stderr
    assert not (folder / "-").exists()
    return done.stdout, done.stderr.decode()


@pytest.mark.parametrize(
    "command",
    [
        "drive --world t.csv --telemetry t.csv",
        "drive --car c.toml --stats c.toml",
        "drive --task lane-keeping --world t.csv --stats t.csv",
        "drive --telemetry new.csv --stats new.csv",
        "drive --record new.png --screenshot new.png",
        "drive --task braking --trial new.csv --record new.csv",
        "crane --settings c.toml --stats c.toml",
        "ball --apk t.csv --telemetry t.csv",
        "blocks --terminal --serial t.csv --telemetry t.csv",
        "rover --program t.csv --stats t.csv",
        "replay a.awr --telemetry t.csv",
        "replay a.awr --world c.toml --stats c.toml",
        "replay a.awr --telemetry new.csv --stats new.csv",
        "hub --settings new.toml --record new.toml",
        "hub --play a.awr --export a.awr",
        "doctor --report hub.toml",
        "microbit hex a.awr",
        "microbit hex hub.toml",
        "study new c.toml",
    ],
)
def test_an_output_that_would_destroy_a_file_is_refused(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for name, value in isolated_env(tmp_path).items():
        monkeypatch.setenv(name, value)
    for name in ("t.csv", "c.toml", "hub.toml"):
        (tmp_path / name).write_text("# mine\n")
    edited_copy(DRIVE, tmp_path / "a.awr", lambda header: header["options"].update(world="t.csv"))
    before = contents(tmp_path)
    with pytest.raises(UserError, match=r"overwrit|two outputs"):
        name, *words = command.split()
        hub_command.main(words) if name == "hub" else app.run([name, *words])
    assert contents(tmp_path) == before


def test_two_outputs_cannot_share_standard_output(tmp_path):
    out, said = run(tmp_path, "crane", "--fast", "--telemetry", "-", "--stats", "-", status=2)
    assert out == b"" and "two outputs" in said


def test_telemetry_has_standard_output_to_itself_beside_a_hub_that_starts_here(tmp_path):
    hub = ("--port", free_port(), "--bind", "127.0.0.1")
    out, said = run(tmp_path, "--world", "proving-ground", *hub, "--fast", "--seconds", 1, "--telemetry", "-")
    title, *rows = csv.reader(io.StringIO(out.decode()))
    assert title[0] == "time_s" and [len(row) for row in rows] == [len(title)] * 60
    assert "dashboard" in said


def test_a_reader_that_leaves_ends_the_run(tmp_path):
    command = [*ANYWHEEL, "blocks", "--terminal", *NO_HUB, "--fast", "--telemetry", "-", "--stats", "s.json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=tmp_path, env=isolated_env(tmp_path), **pipes) as process:
        try:
            assert process.stdout.readline().startswith(b"time_s,")
            process.stdout.close()
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert (tmp_path / "s.json").exists()


def test_statistics_a_picture_and_a_recording_go_to_standard_output(tmp_path):
    require_opengl()
    drive = ("--world", "proving-ground", *NO_HUB, "--fast", "--seconds", 0.5)
    (tmp_path / "a.awr").write_bytes(run(tmp_path, *drive, "--record", "-")[0])
    assert (Tape(tmp_path / "a.awr").length_s, Tape(tmp_path / "a.awr").cut) == (0.5, False)
    out, said = run(tmp_path, "replay", "a.awr", "--fast", "--stats", "-")
    assert json.loads(out)["replay"]["agrees"] and "agrees" in said
    picture = Image.open(io.BytesIO(run(tmp_path, "ball", *NO_HUB, *PICTURE, "--screenshot", "-")[0]))
    assert (picture.format, picture.size) == ("PNG", (160, 90))


def test_a_hubs_recording_and_its_export_go_to_standard_output(tmp_path):
    hub = ("hub", "--child", "--port", free_port(), "--bind", "127.0.0.1")
    (tmp_path / "a.awr").write_bytes(run(tmp_path, *hub, "--record", "-")[0])
    reader = Reader(tmp_path / "a.awr", "hub")
    assert all("type" in record for record in reader) and not reader.cut
    out, said = run(tmp_path, "hub", "--play", "a.awr", "--export", "-")
    assert out.startswith(b"time_s,source,") and out.count(b"\n") == 1 and "standard output" in said


def test_a_study_file_and_a_hex_go_to_standard_output(tmp_path):
    assert tomllib.loads(run(tmp_path, "study", "new", "-")[0].decode())["condition"]
    assert all(line.startswith(b":") for line in run(tmp_path, "microbit", "hex", "-")[0].split())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_picture_is_not_poured_into_a_terminal(tmp_path):
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb"), os.fdopen(theirs, "wb") as terminal:
        command = [*ANYWHEEL, "ball", *NO_HUB, *PICTURE, "--screenshot", "-"]
        done = subprocess.run(command, env=isolated_env(tmp_path), stdout=terminal, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"is a terminal" in done.stderr


@pytest.mark.parametrize(("flag", "room_bytes"), [("--screenshot", 4096), ("--stats", 0), ("--telemetry", 0)])
def test_on_a_full_disk_the_old_file_stays(tmp_path, flag, room_bytes):
    with small_disk(tmp_path / "disk") as disk:
        (disk / "old.png").write_bytes(b"old")
        fill(disk, room_bytes)
        _, said = run(tmp_path, "ball", *NO_HUB, *PICTURE, flag, disk / "old.png", status=2)
        assert "No space left" in said and "Traceback" not in said
        assert contents(disk) == {"old.png": b"old"}
