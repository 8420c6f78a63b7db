"""The C# reader for Unity, compiled as C# 7 and run in Mono against a real hub."""

import itertools
import json
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from anywheel_protocol import Client, Sample, Vehicle
from tests.rigs.availability import require
from tests.rigs.processes import Hub, free_port, wait_for_seat, wait_until

ROOT = Path(__file__).parents[2]
SEQ = itertools.count(1)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    require(all(map(shutil.which, ("mcs", "mono"))), "Mono")
    path = tmp_path_factory.mktemp("csharp") / "frames.exe"
    sources = [*ROOT.glob("examples/unity/*.cs"), *ROOT.glob("tests/rigs/csharp/*.cs")]
    libraries = "-r:System.Runtime.Serialization,System.Xml.Linq"
    subprocess.run(["mcs", "-langversion:7", "-warnaserror", libraries, f"-out:{path}", *sources], check=True)
    return path


@contextmanager
def frames(program, address, seat=0):
    """Yields the call that takes a frame."""
    command = ["mono", program, str(address), str(seat)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:

        def frame(line=""):
            print(line, file=game.stdin, flush=True)
            return json.loads(game.stdout.readline())

        frame.process = psutil.Process(game.pid)
        yield frame
    assert game.returncode == 0


def until(frame, wanted, each_time=lambda: None):
    def matching():
        each_time()
        return seen if wanted(seen := frame()) else None

    return wait_until(matching, 20, "the frame")


def sender(client, **fields):
    return lambda: client.send(Sample("script", "maker", next(SEQ), **fields))


def test_it_reads_controls_and_channels_in_a_culture_of_decimal_commas(program, hub, client):
    channels = {"dist": 37.5, "1/fader": -1e-7, "presión": 1e22, "item": 2.0}
    name = 'Ñ "\\<&😀'
    send = sender(
        client,
        x=-0.5,
        throttle=0.25,
        brake=0.75,
        tilt=(0.5, -0.25),
        held=["handbrake"],
        channels=channels,
        name=name,
    )
    with frames(program, hub.address) as frame, frames(program, hub.address, seat=5) as other:
        seen = until(frame, lambda it: it["controls"] == [-0.5, 0.25, 0.75] and it["turned"], send)
        assert (seen["channels"], seen["dist"], seen["tilt"]) == (channels, 37.5, [0.5, -0.25])
        assert (seen["name"], seen["kind"], seen["live"], seen["held"]) == (name, "script", True, True)
        assert seen["turned"] < 0 and seen["moved"] < 0 and seen["vehicle"] is None
        assert not until(other, lambda it: it["connected"], send)["live"]

        report = Vehicle(speed_mps=12.5, off_road=True)
        vehicle = until(frame, lambda it: it["vehicle"], lambda: client.send(report))["vehicle"]
        assert (vehicle["speed_mps"], vehicle["off_road"]) == (12.5, 1) and "gap_ahead_m" not in vehicle

        seen = until(frame, lambda it: it["connected"] and not it["live"] and not it["vehicle"])
        assert (seen["controls"], seen["held"], seen["channels"], seen["dist"]) == ([0, 0, 0], False, {}, -1)


def test_each_press_is_handed_out_once_however_rare_the_frames(program, hub, client):
    def press_up_to(total, x):
        send = sender(client, x=x, presses={"action": total})
        wait_until(lambda: send() or client.latest().seat(0).steer == x)
        return send

    press_up_to(0, 0.25)
    send = press_up_to(3, 0.5)
    with frames(program, hub.address) as frame:
        counts = []
        until(frame, lambda it: counts.append(it["presses"]) or it["connected"], send)
        assert sum(counts) == 0  # they were before its time
        for total in range(4, 11):
            send = press_up_to(total, total / 16)
        until(frame, lambda it: counts.append(it["presses"]) or it["controls"][0] == 10 / 16, send)
        assert sum(counts) == 7 and frame()["presses"] == 0


@pytest.mark.long
def test_it_waits_for_a_hub_and_outlasts_a_frozen_and_a_restarted_one(program):
    port = free_port()
    with frames(program, f"127.0.0.1:{port}") as frame:
        assert "anywheel hub" in until(frame, lambda it: it["problem"])["problem"]
        for total in (5, 1):
            with Hub(port=port) as hub, Client(hub.address) as client:
                wait_for_seat(client)
                until(frame, lambda it: it["live"], sender(client, x=0.5, presses={"action": 0}))
                send = sender(client, x=0.5, presses={"action": total})
                assert until(frame, lambda it: it["presses"], send)["presses"] == total
                hub.process.send_signal(signal.SIGSTOP)
                try:
                    assert until(frame, lambda it: not it["connected"])["controls"] == [0, 0, 0]
                    until(frame, lambda it: it["problem"])
                finally:
                    hub.process.send_signal(signal.SIGCONT)
                seen = until(frame, lambda it: it["controls"][0] == 0.5 and not it["problem"], send)
                assert seen["presses"] == 0
                if total == 1:
                    assert not frame("dispose")["connected"]
                    wait_until(lambda: not frame.process.net_connections(), what="its sockets to close")
                hub.kill()
            until(frame, lambda it: not it["connected"])  # the next hub can be up before this one is missed


@pytest.mark.parametrize("address", ["", "localhost", "http://127.0.0.1:8890", "127.0.0.1:port"])
def test_a_wrong_address_is_refused_with_the_right_form(program, address):
    done = subprocess.run(["mono", program, address, "0"], capture_output=True, text=True, input="")
    assert done.returncode and "HOST:PORT, such as 127.0.0.1:8890" in done.stderr
