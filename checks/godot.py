"""Runs examples/arrow.gd in Godot 4, in a window, against a real hub: `python -m checks.godot`."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.end_to_end.test_examples import EXAMPLES, drive_forward_and_right
from tests.rigs.desktop import Desktop
from tests.rigs.processes import Hub, Phone, free_port, wait_until

PROJECT = """config_version=5
[application]
config/name="Arrow"
run/main_scene="res://arrow.tscn"
[display]
window/size/viewport_width=800
window/size/viewport_height=600
[rendering]
renderer/rendering_method="gl_compatibility"
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://arrow.gd" id="1"]
[node name="Arrow" type="Node2D"]
script = ExtResource("1")
hub = "127.0.0.1:{port}"
"""


def godot_command() -> list[str]:
    """It runs with its own C library, and this computer's OpenGL."""
    script = EXAMPLES.parent / "scripts/godot_engine.sh"
    root = Path(subprocess.check_output([script], text=True).strip())
    loader = next(root.glob("usr/lib/*-linux-gnu/ld-linux*"))
    libraries = f"{loader.parent}:{loader.parent / 'pulseaudio'}"
    return [str(loader), "--library-path", libraries, str(root / "usr/bin/godot")]


@contextmanager
def running_example(desktop: Desktop, port: int, folder: Path) -> Iterator[subprocess.Popen]:
    (folder / "project.godot").write_text(PROJECT)
    (folder / "arrow.tscn").write_text(SCENE.format(port=port))
    (folder / "arrow.gd").write_bytes((EXAMPLES / "arrow.gd").read_bytes())
    command = [*godot_command(), "--path", folder, "--audio-driver", "Dummy", "--max-fps", "30"]
    env = os.environ | desktop.env | {f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "CACHE")}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as godot,
    ):
        try:
            desktop.focus("Arrow")
            yield godot
        finally:
            godot.kill()
            print((folder / "log").read_text())


def main() -> int:
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        Desktop() as desktop,
        running_example(desktop, port, Path(folder)) as godot,
    ):

        def arrow_at():
            rows, columns = np.nonzero((desktop.picture((0, 0, 800, 600)) == (255, 190, 60)).all(axis=2))
            return (columns.mean(), rows.mean()) if len(rows) > 300 else None

        def is_still():
            before = arrow_at()
            time.sleep(0.5)
            return before == arrow_at()

        wait_until(arrow_at, 60, "the arrow")
        with Hub(port=port) as hub:
            drive_forward_and_right(hub, arrow_at)
            print("With a hub that started later, a phone drove the arrow, turned it and put it back.")
        with Hub(port=port) as hub, Phone(hub) as phone:
            phone.hold(x=0.5, y=0.3)
            wait_until(lambda: not is_still(), 20, "the arrow to move with a restarted hub")
            print("It found a restarted hub.")
            for name, process in (("The hub", hub.process), ("Godot", godot)):
                process.send_signal(signal.SIGSTOP)
                try:
                    wait_until(is_still, 5, "the arrow to stop")
                    time.sleep(4)
                finally:
                    process.send_signal(signal.SIGCONT)
                wait_until(lambda: not is_still(), 20, "the arrow to move again")
                print(f"{name} was frozen: the arrow stood, and then went on.")
            hub.kill()
            wait_until(is_still, 5, "the arrow to stop")
            print("It stopped when the hub was killed.")
        return int("ERROR" in Path(folder, "log").read_text())


if __name__ == "__main__":
    sys.exit(main())
