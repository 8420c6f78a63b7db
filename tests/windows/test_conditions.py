"""What Windows does differently, done to the real programs on any system.

`python -m checks.wine` meets the same conditions under Wine. The registry's wrong type for .js is in
tests/hub/web/test_server.py.
"""

import contextlib
import os
import socket
import subprocess
import sys
import types
from pathlib import Path

import psutil
import pytest
from PIL import ImageFont

from anywheel_protocol import Address, Client, Sample
from anywheel_renderer.graphics import glyphs
from tests.rigs.availability import require
from tests.rigs.bench import Bench
from tests.rigs.processes import ANYWHEEL, Hub, Phone, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import run_anywheel

TICK_NS = 15_625_000
AS_WINDOWS = {"PYTHONPATH": str(Path(__file__).with_name("quirks"))}


@pytest.fixture(scope="module")
def hub():
    with Hub("--seats", "3", env=AS_WINDOWS) as running:
        yield running


def test_a_reply_to_a_phone_that_left_does_not_stop_the_others(hub, client):
    with Phone(hub, "Stays") as staying:
        staying.hold(y=1)
        wait_for_seat(client, name="Stays", throttle=1)
        with Phone(hub, "Leaves") as leaving:
            leaving.send()
        wait_until(lambda: "a phone has left" in hub.output, what="a reply to come back undelivered")
        staying.hold(x=1)
        wait_for_seat(client, name="Stays", status="live", steer=1, throttle=0)
    assert "Traceback" not in hub.output


def test_a_scene_starts_its_hub_and_stops_it_cleanly_with_no_add_reader_ipc_or_sigterm(tmp_path):
    port = free_port()
    arguments = ("ball", "--fast", "--seconds", 0.1, "--bind", "127.0.0.1", "--port", port)
    done = run_anywheel(tmp_path, *arguments, env=AS_WINDOWS)
    assert done.returncode == 0, done.stderr
    assert "hub ended tidily" in done.stderr
    assert not [one for one in psutil.process_iter(["cmdline"]) if str(port) in (one.info["cmdline"] or ())]


def test_the_hub_publishes_while_a_cp1252_console_is_blocked_and_then_prints(tmp_path):
    require(sys.platform != "win32", "a socket as a standard output")
    hub = types.SimpleNamespace(port=free_port(), code="123456")
    env = isolated_env(tmp_path) | {"PYTHONIOENCODING": "cp1252", "ANYWHEEL_LANG": "es"}
    command = [*ANYWHEEL, "hub", "--bind=127.0.0.1", f"--port={hub.port}", f"--code={hub.code}"]
    screen, console = socket.socketpair()
    with screen, console, Client(Address("127.0.0.1", hub.port)) as client:
        console.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            while True:
                console.send(b" " * 64)
        console.setblocking(True)
        with subprocess.Popen(command, stdout=console, env=env) as process, contextlib.ExitStack() as stack:
            stack.callback(process.terminate)
            wait_for_seat(client, timeout_s=30)
            with Phone(hub, "Ñu \U0001f697") as phone:
                phone.hold(y=1)
                wait_for_seat(client, throttle=1)
            screen.settimeout(10)
            printed = b""
            while "Ñu ?" not in printed.decode("cp1252"):
                printed += screen.recv(1 << 20)
    assert process.returncode == 0


def test_vr_starts_although_pyopenxr_cannot_load_its_debug_library():
    require(sys.platform != "darwin", "pyopenxr")
    program = "from anywheel_renderer.shell.xr.library import load_library; load_library(); import xr"
    env = os.environ | AS_WINDOWS | {"XR_RUNTIME_JSON": "absent.json"}
    plain, ours = (
        subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
        for code in ("import xr", program)
    )
    assert "ucrtbased.dll" in plain.stderr
    assert ours.returncode == 0, ours.stderr


def test_the_hud_asks_the_system_for_no_font(monkeypatch):
    opened, real = [], ImageFont.FreeTypeFont.__init__

    def open_font(self, font, *more, **options):
        opened.append(font)
        real(self, font, *more, **options)

    monkeypatch.setattr(ImageFont.FreeTypeFont, "__init__", open_font)
    for face in glyphs._FILES:
        assert glyphs._font(face, 37).getmask("ñ").getbbox()
    assert opened and not [font for font in opened if isinstance(font, str | Path)]


def test_samples_are_timed_finely_although_the_usual_clocks_are_coarse(client):
    client.send(Sample("script", "s", 1, y=1))
    seat = wait_until(lambda: next((one for one in client.latest().seats if one.kind == "script"), None))
    assert seat.sample_time_ns % TICK_NS and client.latest().time_ns % TICK_NS


def test_samples_with_no_time_between_them_are_harmless():
    bench = Bench()
    for _ in range(50):
        bench.keys("up")
        bench.serial(b"0,0\n")
        bench.board.tick(bench.now_ns)
    assert bench.seat().throttle == 0
    assert bench.command("info").ok
    bench.run(1, lambda: bench.keys("up"))
    assert bench.seat().throttle == 1
