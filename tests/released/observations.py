"""What a user gets from each command. The release and today's code are both put through these functions."""

import csv
import json
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing

import msgpack
import websocket
import zmq

from anywheel_protocol import Client, HubError
from anywheel_protocol.recording import Reader
from tests.released import interface
from tests.released.frozen import outline
from tests.rigs.processes import ANYWHEEL, Phone, isolated_env, wait_for_seat

_TIMES = ("wall_s", "fps")
_PAGES = (
    "/",
    "/offers.json",
    "/static/theme.css",
    "/lesson",
    "/lesson/",
    "/lesson/live",
    "/dashboard",
    "/dashboard/",
    "/dashboard/state",
    "/dashboard/qr.svg",
    "/dashboard/microbit.hex?group=wrong",  # a refusal shows the route, and builds nothing
    "/anywheel.apk",
)
_COMMANDS = (
    ("info", {}),
    ("assign", {"source": "phone:1", "seat": 0}),
    ("pin", {"seat": 0, "kind": "phone"}),
    ("pin", {"cycle": True}),
    ("pin", {"kind": None}),
    ("lock", {"seat": 0, "source": "phone:1", "locked": True, "host": True}),
    ("lock", {"locked": False, "host": True}),
    ("set_shaping", {"kind": "phone", "dead_zone": 0.2}),
    ("set_shaping", {"kind": "phone"}),
    ("release_port", {"port": None, "seconds": 0}),
    ("tune", {"kind": "phone", "curve": 1.5}),
    ("set_turn", {"seconds": 60}),
    ("skip_turn", {"seat": 0}),
    ("remove", {"source": "phone:1", "removed": True}),
    ("set_code", {"code": "123456", "unpair": False}),
    ("choose_adapter", {"address": "127.0.0.1"}),
    ("calibrate", {"action": "cancel"}),
    ("forget_wheel", {"device": "wheel-1"}),
    ("clear_laps", {}),
)


def run(folder, *args, command=ANYWHEEL):
    """What it printed."""
    done = subprocess.run(
        [*command, *map(str, args)],
        cwd=folder,
        env=isolated_env(folder / "settings"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commands(folder):
    return json.loads(run(folder, interface.__file__, command=[sys.executable, "-P"]))


def table(path):
    """A CSV file by column, with numbers as numbers."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
    return {name: [_cell(row[place]) for row in rows] for place, name in enumerate(names)}


def _cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def scene(folder, *args, every_s=0.5):
    """The telemetry's columns in order, its rows at intervals, and the stats."""
    telemetry, stats = folder / "telemetry.csv", folder / "stats.json"
    run(folder, *args, "--fast", "--telemetry", telemetry, "--stats", stats)
    columns = table(telemetry)
    kept = [row for row, time_s in enumerate(columns["time_s"]) if time_s % every_s == 0]
    return {
        "columns": dict(zip(map(str, range(len(columns))), columns, strict=True)),
        "rows": len(columns["time_s"]),
        "telemetry": {name: [values[row] for row in kept] for name, values in columns.items()},
        "stats": json.loads(stats.read_text("utf-8")),
    }


def replay(folder, recording):
    """The rows that are kept fall on checkpoints, so they hold even if the physics no longer agrees."""
    moved_map = ("--world", "town.osm") if recording == "town.awr" else ()
    seen = scene(folder, "replay", recording, *moved_map)
    for key in _TIMES:
        del seen["stats"][key]
    for key in ("agrees", "disagrees_at_s", "gap_m"):
        del seen["stats"]["replay"][key]
    return seen


def autopilot(folder, hub, world):
    seen = scene(
        folder, "drive", "--world", world, "--autopilot", "--seconds", 12, "--hub", hub.address, every_s=1
    )
    path = {
        name: seen["telemetry"][name] for name in ("time_s", "x_m", "y_m", "z_m", "speed_mps", "off_road")
    }
    return seen | {"telemetry": path, "stats": outline(seen["stats"])}


def outputs(folder, hub, *args, seconds=0.5):
    """The names in a scene's telemetry and stats."""
    seen = scene(folder, *args, "--seconds", seconds, "--hub", hub.address)
    return {"columns": seen["columns"], "stats": outline(seen["stats"])}


def rover(folder, hub):
    seen = outputs(folder, hub, "rover", "--program", "robot.py.txt")
    return seen | {"program": json.loads((folder / "stats.json").read_text("utf-8"))["program"]}


def task(folder, hub):
    options = ("--task", "obstacle", "--simulate", "0,0", "--trial", "trial.csv")
    seen = outputs(folder, hub, "drive", *options, seconds=8)  # the log begins after the countdown
    return seen | {"trial": {str(place): name for place, name in enumerate(table(folder / "trial.csv"))}}


def report(folder):
    run(folder, "study", "report", "study-simulated")
    return table(folder / "study-simulated" / "measures.csv")


def exported(folder):
    run(folder, "hub", "--play", "hub.awr", "--export", "samples.csv")
    reader = Reader(folder / "hub.awr", "hub")
    return {"records": sum(1 for _ in reader), "samples": table(folder / "samples.csv")}


def pages(hub, key):
    """The status, type and fields of each route's answer."""
    hello = {"v": 1, "type": "hello", "code": "0", "id": "a phone"}
    posts = {
        "/phone": hello,
        "/dashboard/command": {"v": 1, "type": "command", "id": 1, "name": "clear_laps"},
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    seen = {}
    for path in (*_PAGES, *posts):
        body = json.dumps(posts[path]).encode() if path in posts else None
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        try:
            answer = opener.open(
                urllib.request.Request(f"http://{hub.address}{path}", body, headers), timeout=30
            )
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            kind = answer.headers.get_content_type()
            fields = outline(json.load(answer)) if kind == "application/json" else None
            seen[path] = {"status": answer.status, "type": kind, "fields": fields}
    for path in ("/stream", "/phone"):
        address = f"ws://{hub.address}{path}"
        with closing(websocket.create_connection(address, 30, http_no_proxy=["127.0.0.1"])) as socket:
            if path == "/phone":
                socket.send(json.dumps(hello))
            seen[f"WebSocket {path}"] = outline(json.loads(socket.recv()))
    return seen


def messages(hub):
    """With one phone driving and one waiting: the fields of a snapshot, a status and each reply."""
    with Client(hub.address) as client, Phone(hub, "Blue") as driving:
        driving.hold(0.5, 1.0, held=["action"], tilt=[0.5, 0.0])
        wait_for_seat(client, status="live")
        with Phone(hub, "Red") as waiting, zmq.Context() as context, context.socket(zmq.SUB) as stream:
            waiting.hold()
            stream.rcvtimeo = 30_000
            stream.subscribe(b"")
            stream.connect(f"tcp://127.0.0.1:{hub.port + 1}")
            while not (snapshot := msgpack.unpackb(stream.recv()))["queue"]:
                pass
            seen = {"snapshot": outline(snapshot), "status": dict.fromkeys(driving.receive("status"), True)}
            for name, args in _COMMANDS:
                try:
                    result = outline(client.command(name, timeout_s=30, **args))
                except HubError as error:
                    result = str(error)
                seen[f"{name} {json.dumps(args)}"] = result
    return seen
