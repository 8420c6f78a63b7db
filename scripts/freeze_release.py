"""Writes tests/data/released. The note in that folder says when and how to run it."""

import ast
import importlib
import inspect
import json
import math
import pkgutil
import re
import shutil
import tarfile
import tempfile
import tomllib
from contextlib import ExitStack, closing
from pathlib import Path

import msgspec
import numpy as np
from anywheel_renderer.shell.best_laps import BestLaps

import anywheel_protocol
from anywheel_hub.gamepads.layout import Button, Layout, Pedal, Steering
from anywheel_hub.gamepads.wheel_file import WheelFile
from anywheel_phone import memory
from anywheel_protocol import Client, Sample
from anywheel_protocol.recording import Reader, Writer
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.catalogue import load_world
from tests.released import observations
from tests.released.frozen import DATA, unpack
from tests.released.interface import describe_name
from tests.released.observations import run
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until

WORLDS = ("valley", "proving-ground")
IN_THE_DOCS = {"anywheel_hub.recording.export": ["export_csv"]}  # the others are anywheel_protocol's
DRIVES = {  # the hub's seats, the phones that drive, and the options
    "free.awr": (1, ["Blue"], "--seconds 2 --at forest --car rally.toml --no-abs --camera cockpit"),
    "open-day.awr": (3, ["Blue", "Begoña"], "--seconds 2 --world proving-ground --seats 3"),
    "town.awr": (1, [], "--seconds 2 --world town.osm --at Middle --left-hand --autopilot"),
    "task.awr": (1, [], "--seconds 7 --task obstacle --task-option runs=1 --simulate 0.02,0.1 --caption Go"),
}


def store_settings(folder: Path) -> dict:
    """Each file is written by the code that writes it for a user."""
    settings = folder / "settings"
    run(folder, "keys")
    with Hub(env={"ANYWHEEL_CONFIG_DIR": str(settings)}) as hub, Client(hub.address) as client:
        client.command("tune", kind="microbit", dead_zone=0.2, invert=True, full_lock_mg=700)
        client.command("tune", kind="keyboard", steer_ramp_per_s=2.0, keys={"left": ["left", "q"]})
        client.command("tune", kind="gamepad", wheel_range_deg=540)
        client.command("set_turn", seconds=90)
        wait_until(lambda: not client.command("info")["settings_file"]["saving"])
    with Hub("--record", folder / "header.awr", env={"ANYWHEEL_CONFIG_DIR": str(settings)}):
        pass
    understood = Reader(folder / "header.awr", "hub").header["settings"]
    (folder / "header.awr").unlink()

    wheels = WheelFile(settings)
    pedals = Pedal("pedals-1", 1, 1.0, -1.0), Pedal("pedals-1", 2, -0.9, 0.8)
    steering, buttons = Steering("wheel-1", 0, -1.0, 0.02, 0.98), (Button("handbrake", "wheel-1", 4),)
    wheels.change("wheel-1", Layout("A wheel", steering, *pedals, buttons))
    wheels.close()

    BestLaps(settings / "best-laps.json", "valley/1/Sport").clear_once("5f0c1e9a77b2:1")
    for course, name, seconds in (
        ("valley/1/Sport", "Blue", 251.32),
        ("valley/1/Sport", "Begoña", 249.001),
        ("proving-ground/1/Sport", "Red", 88.5),
    ):
        BestLaps(settings / "best-laps.json", course).add(name, seconds)
    memory.save(
        memory.Memory("0123456789abcdef01234567", "192.0.2.7:8890", "482913", "es"), settings / "phone.json"
    )
    return {"hub": understood, "host_key": tomllib.loads((settings / "host_key.toml").read_text())["key"]}


def store_recordings(folder: Path) -> None:
    with Hub("--record", folder / "hub.awr") as hub, Client(hub.address) as client, Phone(hub) as phone:
        phone.hold(0.5, 1.0, presses={"action": 1})
        wait_for_seat(client, status="live")
        for seq in range(1, 6):
            client.send(Sample(kind="keyboard", id="w1", seq=seq, keys=["up", "a"]))
            client.send(Sample(kind="script", id="s1", seq=seq, x=seq / 10, y=-0.5))
            wait_until(lambda last=phone.seq: phone.seq > last + 2)
    for name, (seats, phones, options) in DRIVES.items():
        with Hub("--seats", seats) as hub, ExitStack() as stack:
            for number, nickname in enumerate(phones):
                stack.enter_context(Phone(hub, nickname)).hold(0.1 - 0.3 * number, 1.0)
            run(folder, "drive", "--fast", "--hub", hub.address, "--record", name, *options.split())
    shutil.copy(DATA.parent / "recordings" / "drive-version-1.awr", folder / "crash.awr")
    run(folder, "study", "run", "study.toml", "--simulate", "--bind", "127.0.0.1", "--port", free_port())


def hide_folder(folder: Path) -> None:
    """Where a file names the temporary folder, it names an invented one instead, as if it had been moved."""

    def hidden(text: str) -> str:
        return text.replace(str(folder), "/moved")

    for path in folder.rglob("*.*"):
        if str(folder).encode() not in path.read_bytes():
            continue
        if path.suffix == ".awr":
            reader = Reader(path, "drive")
            header, records = reader.header, list(reader)
            header["options"] = json.loads(hidden(json.dumps(header["options"])))
            path.unlink()
            with closing(Writer(path, "drive", header, print)) as writer:
                for record in records:
                    writer.write(record)
        else:
            path.write_text(hidden(path.read_text()))
        print(f"Changed the folder in {path.relative_to(folder)}")


def archive(folder: Path) -> None:
    """All but the inputs, with no owner or date."""
    with tarfile.open(DATA / "stored.tar.xz", "w:xz") as packed:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.is_file() and not (DATA / "inputs" / name).exists():
                assert tempfile.gettempdir().encode() not in path.read_bytes(), f"{name} holds a path"
                entry = tarfile.TarInfo(name)
                entry.size, entry.mode = path.stat().st_size, path.stat().st_mode
                with path.open("rb") as file:
                    packed.addfile(entry, file)


def offered_names() -> dict:
    names = {"anywheel_protocol": anywheel_protocol.__all__, **IN_THE_DOCS}
    for found in pkgutil.iter_modules(anywheel_protocol.__path__, "anywheel_protocol."):
        names[found.name] = []
        for node in ast.parse(inspect.getsource(importlib.import_module(found.name))).body:
            for target in getattr(node, "targets", [getattr(node, "target", node)]):
                name = getattr(target, "id", getattr(target, "name", "_"))
                names[found.name] += [] if name.startswith("_") else [name]
    return {
        module: {name: describe_name(getattr(importlib.import_module(module), name)) for name in listed}
        for module, listed in names.items()
    }


def sample_world(name: str) -> dict:
    world, points = load_world(name), []
    for road in world.roads:
        for s in np.arange(min(11.0, road.length / 2), road.length, 50.0):
            points += cross_section(world.ground, road, s)
    obstacles = world.obstacles
    starts = {place: world.start_at(place) for place in world.places}
    return {
        "ground": points,
        "boxes": thinned(obstacles.boxes, 500),
        "posts": thinned(obstacles.posts, 100),
        "cones": thinned(obstacles.cones, 100),
        "starts": {
            place: [round(it, 4) for it in (at.x, at.y, at.z, at.yaw)] for place, at in starts.items()
        },
    }


def cross_section(ground, road, s: float) -> list:
    """The middle, and a point 2 cm to either side of where its surface first ends on the left and right."""

    def point(offset: float) -> list:
        x, y, z = (round(float(it), 3) for it in road.to_world(s, offset))
        height, *_, surface = ground.under(x, y, z + 1.0)
        return [x, y, round(height, 3), surface]

    points = [point(0.0)]
    for side in (-1, 1):
        offsets = side * np.arange(0.0, road.width(s), 0.002)
        if edge := next((offset for offset in offsets if point(offset)[3] != points[0][3]), None):
            points += [point(edge - 0.02), point(edge + 0.02)]
    return points


def thinned(rows, most: int) -> list:
    return np.round(rows[:: math.ceil(len(rows) / most) or 1], 4).tolist()


def observe(folder: Path) -> dict:
    recordings = [*DRIVES, "crash.awr", "study-simulated/P01/02-phone-lane-keeping/drive.awr"]
    cars = {"sport": "sport", "hatch": "hatch", "rally.toml": str(folder / "rally.toml")}
    with Hub() as hub:
        return {
            "commands": observations.commands(folder),
            "names": offered_names(),
            "worlds": {name: sample_world(name) for name in WORLDS},
            "cars": {name: msgspec.to_builtins(load_car(car)) for name, car in cars.items()},
            "replays": {name: observations.replay(folder, name) for name in recordings},
            "exported": observations.exported(folder),
            "report": observations.report(folder),
            "autopilot": {name: observations.autopilot(folder, hub, name) for name in WORLDS},
            "scenes": {name: observations.outputs(folder, hub, name) for name in ("crane", "ball", "blocks")},
            "task": observations.task(folder, hub),
            "rover": observations.rover(folder, hub),
        }


def save(name: str, value: dict) -> None:
    """With each innermost list or table on one line."""
    text = re.sub(r"[\[{][^\[\]{}]*[\]}]", lambda it: re.sub(r"\n *", "", it[0]), json.dumps(value, indent=1))
    (DATA / "expected").mkdir(exist_ok=True)
    (DATA / "expected" / f"{name}.json").write_text(text + "\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as made, tempfile.TemporaryDirectory() as opened:
        shutil.copytree(DATA / "inputs", made, dirs_exist_ok=True)
        settings = store_settings(Path(made))
        store_recordings(Path(made))
        hide_folder(Path(made))
        archive(Path(made))
        folder = unpack(Path(opened))
        expected = observe(folder) | {"settings": settings}
        with Hub(env={"ANYWHEEL_CONFIG_DIR": str(folder / "settings")}) as hub:
            expected["pages"] = observations.pages(hub, settings["host_key"])
            expected["messages"] = observations.messages(hub)
    for name, value in expected.items():
        save(name, value)


if __name__ == "__main__":
    main()
