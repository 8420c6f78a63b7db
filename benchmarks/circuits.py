"""What the circuits cost beside the valley, and eight cars beside one: `python -m benchmarks.circuits`."""

import tempfile
import time
from importlib import import_module
from pathlib import Path

from anywheel_renderer.world.catalogue import CIRCUITS, WORLDS
from benchmarks.frame import SECONDS, drive
from tests.rigs.processes import Hub

PACE = ("--quality", "low", "--size", "1280x720", "--seconds", SECONDS)


def build_s(name: str) -> float:
    builder, began = import_module(f"anywheel_renderer.world.{WORLDS[name]}"), time.process_time()
    builder.build(1)
    return time.process_time() - began


def show(name: str, run: dict, beside: dict, note: str = "") -> None:
    print(
        f"{name:22} {run['fps']:5.1f} {run['fps'] / beside['fps']:6.2f} {run['frame_cpu_ms_p50']:8.2f}"
        f" {run['frame_gl_ms_p50']:7.2f} {run['draw_calls']:6} {run['triangles']:10} {note}"
    )


def main() -> None:
    print("                         fps  ratio  cpu p50  gl p50  draws  triangles")
    with tempfile.TemporaryDirectory() as name, Hub("--seats", 1) as hub, Hub("--seats", 8) as crowded:
        folder = Path(name)
        runs = {it: drive(folder, "--hub", hub.address, "--world", it, *PACE) for it in ("valley", *CIRCUITS)}
        for world, run in runs.items():
            show(world, run, runs["valley"], f"built in {build_s(world):.1f} s")
        race = ("--hub", crowded.address, "--world", "sprint", "--race", 3, "--seats", 8, "--frame-rate", 15)
        flags = ("--split-screen", "--shared-camera")
        runs = {flag: drive(folder, *race, flag, *PACE) for flag in flags}
        for flag, run in runs.items():
            show(f"eight, {flag}", run, runs[flags[0]])


if __name__ == "__main__":
    main()
