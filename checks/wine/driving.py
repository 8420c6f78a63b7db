"""The starters, the window and the inputs. Each step returns what it saw."""

import contextlib
import json
import re
import shutil
import socket
import ssl
import time
import types
import urllib.request

import numpy as np
from PIL import Image

from anywheel_protocol import Address, Client
from anywheel_protocol.address import DEFAULT_PORT
from checks.wine.computer import PATIENCE_S
from tests.rigs.processes import Phone, wait_for_seat, wait_until
from tests.rigs.simulator import read_telemetry

HUB = types.SimpleNamespace(port=DEFAULT_PORT, code="123456")
WINDOW = ("--size", "640x360", "--quality", "low")


@contextlib.contextmanager
def window_of(computer, starter, *arguments, picture):
    """Yields the program once it draws. Then it keeps a picture, and closes the window as a user would."""
    program = computer.start(
        starter, *arguments, *WINDOW, "--code", HUB.code, "--telemetry", f"{picture}.csv"
    )
    program.rows = lambda: read_telemetry(computer.documents / f"{picture}.csv")
    program.wait_for(program.rows, "its first frames")
    computer.desktop.focus("Anywheel")
    yield program
    pixels = computer.desktop.picture((0, 0, 640, 360)).astype(np.uint8)
    Image.fromarray(pixels).save(computer.pictures / f"{picture}.png")
    assert len(np.unique(pixels.reshape(-1, 3), axis=0)) > 1000, "The window shows no picture"
    computer.desktop.xdotool("key", "alt+F4")
    program.finish()


def _fetch(path, scheme="http", port=HUB.port, key=""):
    own_certificate = ssl.create_default_context()
    own_certificate.check_hostname, own_certificate.verify_mode = False, ssl.CERT_NONE
    request = urllib.request.Request(f"{scheme}://127.0.0.1:{port}{path}")
    request.add_header("Authorization", f"Bearer {key}")
    direct = urllib.request.ProxyHandler({})
    opener = urllib.request.build_opener(direct, urllib.request.HTTPSHandler(context=own_certificate))
    with opener.open(request, timeout=PATIENCE_S) as answer:
        return answer.headers.get_content_type(), answer.read()


def drive(computer):
    computer.serial_line.hold(b"\r\n")  # Wine takes a read that times out for a lost port
    began_s = time.perf_counter()
    options = ("--serial", "COM9", "--stats", "drive.json", "--record", "año.awr")
    with (
        window_of(computer, "Start Anywheel.cmd", *options, picture="drive") as program,
        Client(Address("127.0.0.1", HUB.port)) as client,
    ):
        start_s = time.perf_counter() - began_s
        assert len(computer.pythons()) == 2, "The hub and the simulator should be two processes"
        computer.desktop.xdotool("keydown", "Up")
        wait_for_seat(client, timeout_s=60, kind="keyboard", throttle=1)
        program.wait_for(lambda: program.rows()[-1]["speed_mps"] > 3, "the car to move")
        computer.desktop.xdotool("keyup", "Up")
        with Phone(HUB) as phone:
            phone.hold(y=1)
            wait_for_seat(client, timeout_s=60, kind="phone", throttle=1)
            program.wait_for(lambda: program.rows()[-1]["throttle"] == 1, "the phone's throttle")
        computer.serial_line.hold(b"0,0\r\n")
        wait_until(lambda: any(one["kind"] == "microbit" for one in client.command("info")["sources"]), 60)
        computer.serial_line.hold(b"1200,1\r\n")
        wait_for_seat(client, timeout_s=60, kind="microbit", throttle=1)
        program.wait_for(lambda: program.rows()[-1]["steer"] > 0.9, "the micro:bit's steering")
    computer.serial_line.hold(b"")
    stats = json.loads((computer.documents / "drive.json").read_text("utf-8"))
    return (
        f"keys, a phone and COM9 drove; {start_s:.0f} s to a first start's frames; {stats['frames']} frames"
    )


def open_day(computer):
    with (
        window_of(computer, "Open day.cmd", picture="open-day"),
        Client(Address("127.0.0.1", HUB.port)) as client,
        Phone(HUB, "Stays") as staying,
    ):
        assert client.command("info", timeout_s=30)["seats"] == 4
        staying.hold(y=1)
        with Phone(HUB, "Leaves") as leaving:
            leaving.send()
        seat = wait_until(lambda: [one.seat for one in client.latest().seats if one.name == "Stays"], 60)[0]
        for y in (1, 0, 1):  # meanwhile, the hub's statuses find the other phone's port closed
            staying.hold(y=y)
            wait_for_seat(client, seat, 60, kind="phone", throttle=y)
            staying.receive("status")
    return "four seats; a phone drove on after another left"


def pages(computer):
    spanish = {"ANYWHEEL_LANG": "es"}
    hub = computer.start("anywheel.cmd", "hub", "--child", env=spanish)
    key = hub.wait_for(lambda: re.search(r"#key=(\w{32})", hub.output), "the dashboard's link")[1]
    wanted = dict.fromkeys(("/", "/dashboard", "/lesson"), "text/html")
    wanted |= {"/static/phrases.js": "text/javascript", "/static/theme.css": "text/css"}
    wanted |= {"/static/icon.svg": "image/svg+xml", "/static/lesson/es.json": "application/json"}
    assert (found := {path: _fetch(path)[0] for path in wanted}) == wanted, found
    assert _fetch("/", "https", HUB.port + 3)[0] == "text/html"
    assert _fetch("/dashboard/microbit.hex", key=key)[1].startswith(b":")
    assert "código" in hub.finish(), hub.output
    return f"{len(wanted)} content types with .js as text/plain in the registry; HTTPS; a hex; cp1252"


def blocked_console(computer):
    """The hub's output goes to a socket that is full, as a console is after a click."""
    ours, theirs = socket.socketpair()
    with ours, theirs, Client(Address("127.0.0.1", HUB.port)) as client:
        with contextlib.suppress(BlockingIOError):
            while True:
                theirs.send(bytes(1024), socket.MSG_DONTWAIT)
        arguments = ("-m", "anywheel", "hub", "--child", "--code", HUB.code)
        hub = computer.start("runtime/python.exe", *arguments, console=theirs)
        wait_for_seat(client, timeout_s=PATIENCE_S)
        with Phone(HUB) as phone:
            phone.hold(y=1)
            wait_for_seat(client, timeout_s=60, kind="phone", throttle=1)
    hub.finish()
    return "the hub published while it could not print"


def mistakes(computer):
    alone = shutil.copy(computer.folder / "Start Anywheel.cmd", computer.documents)
    said = computer.start(alone).finish(2)
    assert "Unzip Anywheel first" in said and "press" in said.lower(), said
    (computer.documents / "not a map.txt").write_text("hello")
    said = computer.start("Start Anywheel.cmd", computer.documents / "not a map.txt").finish(2)
    assert "not a map.txt" in said and "press" in said.lower(), said
    said = computer.start("Flash micro-bit.cmd").finish(2)
    assert "micro:bit" in said and "press" in said.lower(), said
    return "no unzipping, a wrong file and no board each said why, and waited for a key"
