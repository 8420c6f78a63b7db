"""However it is stopped, the simulator saves its files and ends its hub. A hub that dies comes back."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from anywheel_protocol import Address, Client, Reading
from anywheel_renderer.shell.hub_watch import HubWatch
from tests.rigs.availability import require
from tests.rigs.desktop import Desktop
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, read_telemetry, run_anywheel

SWALLOWING = {
    "handler": "with contextlib.suppress(BaseException): signal.raise_signal(signal.SIGINT)",
    "callback": "weakref.finalize(set(), signal.raise_signal, signal.SIGINT)",
}
IMPORTING = """
import sys, time
from anywheel_plumbing.command import as_command

try:
    with as_command("anywheel"):
        import library
        while True:
            time.sleep(0.01)
except KeyboardInterrupt:
    sys.exit(130)
"""


@contextlib.contextmanager
def driving(folder, *options, prefix=(), env=None, **streams):
    require(sys.platform == "linux", "signals and setsid")
    port = free_port()
    command = [*prefix, *ANYWHEEL, "--world=proving-ground", f"--port={port}", "--bind=127.0.0.1", *SMALL]
    command += ["--telemetry=a.csv", "--stats=a.json", *options]
    process = psutil.Popen(command, cwd=folder, env=isolated_env(folder) | (env or {}), **streams)
    try:
        yield process, Address("127.0.0.1", port)
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def rows(folder):
    return read_telemetry(folder / "a.csv")


def test_closing_the_terminal_keeps_the_stats_and_the_whole_recording(tmp_path):
    require(sys.platform == "linux", "a pseudo-terminal")
    window, terminal = os.openpty()
    options = ("--headless", "--autopilot", "--record=a.awr")
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with driving(tmp_path, *options, prefix=("setsid", "--ctty"), **streams) as (process, _):
        os.close(terminal)
        wait_until(lambda: rows(tmp_path), 90, "the drive")
        (hub,) = process.children()
        os.close(window)
        assert process.wait(30) == 0 and not hub.is_running()
    done = run_anywheel(tmp_path, "replay", "a.awr", "--fast", "--stats", "b.json")
    driven, watched = (json.loads((tmp_path / name).read_text()) for name in ("a.json", "b.json"))
    assert "cut" not in done.stdout and watched["distance_m"] == driven["distance_m"] > 0


def test_nohup_outlives_the_terminal(tmp_path):
    with driving(tmp_path, "--headless", prefix=("nohup",), stdout=subprocess.DEVNULL) as (process, _):
        seen = len(wait_until(lambda: rows(tmp_path), 90, "the drive"))
        process.send_signal(signal.SIGHUP)
        wait_until(lambda: len(rows(tmp_path)) > seen + 60, 30, "the drive to go on")


@pytest.mark.parametrize("library", ["msgspec", "numpy", "mujoco"])
def test_ctrl_c_while_it_starts_prints_no_traceback(tmp_path, library):
    """The keys reach every process of the terminal's group, just as that library loads."""
    with driving(tmp_path, "--headless", stderr=subprocess.PIPE, start_new_session=True) as (process, _):
        maps = f"/proc/{process.pid}/maps"
        wait_until(lambda: subprocess.call(["grep", "-qE", f"{library}|libEGL", maps]) == 0, 60, library)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("where", SWALLOWING)
def test_a_ctrl_c_that_a_library_swallows_comes_again(tmp_path, where):
    (tmp_path / "library.py").write_text(f"import contextlib, signal, weakref\n{SWALLOWING[where]}")
    done = run_anywheel(tmp_path, command=[sys.executable, "-c", IMPORTING], timeout_s=30)
    assert (done.stderr, done.returncode) == ("", 130)


def test_a_hub_that_dies_comes_back_with_its_code_and_the_keys_drive_again(tmp_path):
    def amber_pixels():
        red, green, blue = desktop.picture((0, 0, 320, 90)).transpose(2, 0, 1)
        return ((red > 170) & (green > 120) & (green < 210) & (blue < 110)).sum()

    with (
        Desktop() as desktop,
        driving(tmp_path, env=desktop.env, stdout=subprocess.DEVNULL) as (process, address),
        Client(address) as client,
    ):
        desktop.focus("Anywheel")
        wait_for_seat(client, timeout_s=60, kind="keyboard", status="live")
        code, before = client.command("info", 10)["join"]["code"], amber_pixels()
        for _ in range(2):
            run = client.latest().hub
            process.children()[0].kill()
            wait_until(lambda run=run: client.latest().hub != run, 60, "another hub")
            assert client.command("info", 10)["join"]["code"] == code
        wait_until(lambda: amber_pixels() > before + 30, what="the notice")
        desktop.xdotool("keydown", "Up")
        wait_until(lambda: rows(tmp_path)[-1]["throttle"] == 1, 30, "the keyboard's throttle")
        (hub,) = process.children()
        process.terminate()
        assert process.wait(30) == 0 and not hub.is_running()


def test_the_screen_tells_a_restart_from_a_pause_and_ignores_a_hiccup():
    news = HubWatch()
    story = [
        (False, "", 5),
        (True, "a", 0),
        (False, "a", 0.3),
        (True, "a", 0),
        (False, "a", 1),
        (True, "a", 0),
    ]
    story += [(False, "a", 0.3), (True, "b", 0), (True, "b", 0)]
    said = [news.follow(Reading(connected, hub), seconds) for connected, hub, seconds in story]
    assert said == [None, None, None, None, "hub.gone", "hub.back", None, "hub.restarted", None]


def test_the_parents_pipe_is_not_the_standard_input_while_it_is_watched():
    """On Windows a read of that one would hold up every library that loads."""
    program = (
        "import os, threading; from anywheel_plumbing.stopping import watch_parent; gone = threading.Event();"
        "watch_parent(gone.set); print(os.read(0, 1), gone.is_set(), flush=True); gone.wait()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"b'' False"
        child.stdin.close()
        assert child.wait(30) == 0
