"""What a frame costs, and how long the first one takes: `python -m benchmarks.frame [QUALITY]`."""

import json
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from tests.rigs.processes import Hub, free_port
from tests.rigs.simulator import run_anywheel

SECONDS = 12
PLACES = ("city", "forest", "mountain")
TRAFFIC = ("none", "busy")


def drive(folder: Path, *args: object, autopilot: bool = True) -> dict:
    done = run_anywheel(folder, "--headless", *["--autopilot"] * autopilot, "--stats", "stats.json", *args)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads((folder / "stats.json").read_text())


def first_frame_s(folder: Path, quality: str) -> float:
    """The whole command, from starting Python and the hub to their exit after one frame."""
    began = time.perf_counter()
    drive(
        folder,
        "--port",
        free_port(),
        "--bind",
        "127.0.0.1",
        "--quality",
        quality,
        "--seconds",
        0.001,
        "--frame-rate",
        60,
    )
    return time.perf_counter() - began


def compare_traffic(folder: Path, *common: object) -> None:
    """Traffic holds the autopilot up, so only a car that stands sees the same street in both runs."""
    print("camera   car       traffic     fps  of empty  cpu p50  draws  triangles")
    for camera, car in product(("chase", "cockpit"), ("standing", "driving")):
        runs = {
            it: drive(folder, *common, "--camera", camera, "--traffic", it, autopilot=car == "driving")
            for it in TRAFFIC
        }
        for traffic, run in runs.items():
            print(
                f"{camera:8} {car:9} {traffic:9} {run['fps']:5.1f} {run['fps'] / runs['none']['fps']:9.2f}"
                f" {run['frame_cpu_ms_p50']:8.2f} {run['draw_calls']:6} {run['triangles']:10}"
            )


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "low"
    with tempfile.TemporaryDirectory() as name, Hub() as hub:
        folder = Path(name)
        first_frame_s(folder, quality)
        print(f"First frame on a second start: {first_frame_s(folder, quality):.2f} s")
        # Above `low`, software GL is so slow that following the clock would pile steps into each frame.
        pace = ("--size", "1280x720", "--seconds", SECONDS)
        if quality != "low" and "llvmpipe" in json.loads((folder / "stats.json").read_text())["renderer"]:
            pace = ("--size", "320x180", "--seconds", 3, "--frame-rate", 60)
        print(f"{quality}, {pace[1]}")
        print("camera   place       fps  of city  cpu p50  cpu p99  gl p50  draws  triangles")
        for camera in ("chase", "cockpit"):
            common = ("--hub", hub.address, "--quality", quality, "--camera", camera, *pace)
            runs = {place: drive(folder, *common, "--at", place) for place in PLACES}
            for place, run in runs.items():
                print(
                    f"{camera:8} {place:9} {run['fps']:5.1f} {run['fps'] / runs['city']['fps']:8.2f}"
                    f" {run['frame_cpu_ms_p50']:8.2f} {run['frame_cpu_ms_p99']:8.2f}"
                    f" {run['frame_gl_ms_p50']:7.2f} {run['draw_calls']:6} {run['triangles']:10}"
                )
        compare_traffic(folder, "--hub", hub.address, "--quality", quality, "--at", "city", *pace)
        with Hub("--seats", 4) as shared:
            run = drive(folder, "--hub", shared.address, "--seats", 4, "--quality", quality, *pace)
        print(
            f"Four seats: {run['fps']:.1f} fps, cpu p50 {run['frame_cpu_ms_p50']:.2f},"
            f" {run['draw_calls']} draws"
        )


if __name__ == "__main__":
    main()
