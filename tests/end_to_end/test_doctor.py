"""`anywheel doctor` finds what is wrong, and gives the cure."""

import socket
import sys

from tests.rigs.availability import require
from tests.rigs.processes import free_port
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
