"""`anywheel doctor` finds what is wrong, and gives the cure."""

import platform
import re
import socket
import sys
from pathlib import Path

import pytest

from anywheel.bug_report import anonymous, try_scene
from anywheel_renderer.scenes import SCENES
from tests.rigs.availability import require
from tests.rigs.processes import Phone, free_port, isolated_env
from tests.rigs.simulator import run_anywheel


def doctor(folder, port, *args, env=None):
    done = run_anywheel(folder, "doctor", "--bind", "127.0.0.1", "--port", port, *args, env=env)
    assert "Traceback" not in done.stderr
    return (
        done.returncode,
        [line for line in done.stdout.splitlines() if line.startswith("FAIL")],
        done.stdout,
    )


def test_a_sound_computer_passes_with_or_without_a_hub(tmp_path, hub):
    status, failures, report = doctor(tmp_path, free_port())
    assert (status, failures) == (0, [])
    assert all(topic in report for topic in ("OpenGL", "micro:bit", "VR", "Ports", "Network"))
    assert "A hub is running" in doctor(tmp_path, hub.port)[2]
    assert "está listo" in doctor(tmp_path, hub.port, env={"ANYWHEEL_LANG": "es", "PYTHONUTF8": "1"})[2]


def test_each_failure_comes_with_its_cure(tmp_path):
    require(sys.platform == "linux", "Mesa")
    port = free_port()
    with socket.create_server(("127.0.0.1", port + 1)):
        old_driver = {"MESA_GL_VERSION_OVERRIDE": "2.1"}
        status, (opengl, serial, ports), _ = doctor(
            tmp_path, port, "--serial", "no-such-port", env=old_driver
        )
    assert status == 2
    assert "Install" in opengl
    assert serial.endswith("Plug the board in, or check the name.")
    assert f"Port {port + 1} is in use" in ports
    assert "--port" in ports


@pytest.mark.long
def test_the_report_has_every_scene_and_nothing_private(tmp_path, hub):
    with Phone(hub, name="Rosalind") as phone:
        phone.hold(x=0.5)
        status, _, said = doctor(tmp_path, hub.port, "--report", "report.txt", env={"DISPLAY": ""})
    report = (tmp_path / "report.txt").read_text("utf-8")
    assert status == 0 and "report.txt" in said
    assert re.findall(r"(\w+) draws \d+ frames a second", report) == list(SCENES)
    assert all(
        fact in report for fact in (platform.python_version(), "moderngl 5.", "Version", "phone: live")
    )
    private = (hub.code, "Rosalind", "key=", str(tmp_path), str(Path.home()))
    assert [word for word in private if word in report] == []


def test_a_scenes_last_messages_are_reported_without_their_folders(tmp_path, monkeypatch):
    require(sys.platform == "linux", "Mesa")
    for name, value in (isolated_env(tmp_path) | {"MESA_GL_VERSION_OVERRIDE": "2.1", "DISPLAY": ""}).items():
        monkeypatch.setenv(name, value)
    finding = try_scene("ball")
    assert finding.verdict == "fail" and "OpenGL 3.3 is not available" in finding.public


@pytest.mark.parametrize(
    ("text", "public"),
    [
        (
            r'File "C:\Users\Ana Ruiz\anywheel\renderer\anywheel_renderer\shell\loop.py", line 3',
            r'File "anywheel_renderer\shell\loop.py", line 3',
        ),
        ('File "/home/ana/env/site-packages/pyglet/app.py", line 9', 'File "pyglet/app.py", line 9'),
        ("Cannot read /Users/Ana Ruiz/Library/wheels.toml: denied", "Cannot read .../wheels.toml: denied"),
        (r"Cannot read C:\Users\Ana\hub.toml.", "Cannot read .../hub.toml."),
        ("open http://192.168.1.20:8890/?code=123456", "open http://<address>:8890/?code=<hidden>"),
        ("dashboard#key=09c5184b1046dac5", "dashboard#key=<hidden>"),
        ("Ana on ANAS-LAPTOP", "<name> on <name>"),
        ("4.6.0 - Build 31.0.101.2111 on /dev/ttyACM0", "4.6.0 - Build 31.0.101.2111 on /dev/ttyACM0"),
    ],
)
def test_names_addresses_and_codes_are_taken_out(monkeypatch, text, public):
    monkeypatch.setenv("LOGNAME", "ana")
    monkeypatch.setattr(platform, "node", lambda: "anas-laptop.local")
    assert anonymous(text) == public
