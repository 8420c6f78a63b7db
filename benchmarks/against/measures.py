"""One run of each measure, on either copy. The checkout's rigs drive both, so only the product differs."""

import json
import os
import subprocess
import tempfile
import time

import psutil

from benchmarks import hub_delay, vr
from benchmarks.against.copies import Copy
from benchmarks.maps import HELSINKI
from tests.rigs.gamepads import GamepadHub
from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel

PICTURE = ("--headless", "--quality", "low", "--size", "1280x720")

# The physics is called as a library, whose names may differ, so each copy sets the case up for itself.
_PHYSICS = """
from benchmarks.physics import crowded, run, twisty_road
road = twisty_road()
print(run(road, crowded(road, 3.0), {cars})[1])
"""


def drive(copy: Copy, *args: object, env: dict[str, str] | None = None) -> dict:
    """The statistics of the whole command, with a hub of its own, and its time as `command_s`."""
    flags = ("--port", free_port(), "--bind", "127.0.0.1", "--autopilot", "--stats", "stats.json")
    began = time.perf_counter()
    done = run_anywheel(copy.folder, "drive", *flags, *args, env=copy.env | (env or {}), command=copy.command)
    command_s = time.perf_counter() - began
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads((copy.folder / "stats.json").read_text()) | {"command_s": command_s}


def frames_a_second(copy: Copy, *args: object) -> float:
    return drive(copy, *PICTURE, "--seconds", 6, *args)["fps"]


def frame_cpu_ms(copy: Copy, *args: object) -> float:
    return drive(copy, *PICTURE, "--seconds", 3, "--frame-rate", 60, *args)["frame_cpu_ms_p50"]


def race_cpu_ms(copy: Copy, *args: object) -> float:
    """Long enough that most frames come after the lights."""
    return drive(copy, *PICTURE, "--seconds", 12, "--frame-rate", 60, *args)["frame_cpu_ms_p50"]


def start_s(copy: Copy) -> float:
    return drive(copy, *PICTURE, "--seconds", 0.001, "--frame-rate", 60)["command_s"]


def import_s(copy: Copy) -> float:
    with tempfile.TemporaryDirectory() as empty:
        flags = ("--world", HELSINKI, "--fast", "--seconds", 0.01)
        return drive(copy, *flags, env={"ANYWHEEL_CACHE_DIR": empty})["command_s"]


def physics_speed(copy: Copy, cars: int, compiled: bool) -> float:
    """In times real time. A copy whose physics nobody has compiled runs its source either way."""
    env = os.environ | copy.env | {"ANYWHEEL_COMPILED": str(int(compiled))}
    program = [copy.python, "-c", _PHYSICS.format(cars=cars)]
    return 30 / float(subprocess.check_output(program, cwd=copy.root, env=env))


def in_vr(copy: Copy, *args: object) -> dict:
    return vr.steer(copy.hub(), "--at", "city", "--quality", "low", *args, command=copy.command, env=copy.env)


def delay_over_relay(copy: Copy) -> float:
    with copy.hub() as hub, hub_delay.paths_to_compare(hub) as paths:
        hub_delay.take_turns(11, *paths)
    return hub_delay.ratio_of_medians(*paths)


def idle_percent(copy: Copy) -> float:
    """Of a core, with a reader and a gamepad."""
    hub = GamepadHub("--usb", env=copy.env)
    hub.command = (copy.python, "-P", str(copy.root / "tests/rigs/gamepad_driver.py"))
    with hub:
        hub.pad()
        time.sleep(6)  # being plugged in counts as use for 5 s
        return psutil.Process(hub.process.pid).cpu_percent(10)
