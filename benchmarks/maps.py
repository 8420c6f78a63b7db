"""What a town costs to import, start and draw: `python -m benchmarks.maps [FILE]`. Not on Windows."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tiled_map import tile
from tests.rigs.processes import ANYWHEEL, Hub, isolated_env

HELSINKI = Path(__file__).parents[2] / "shared/data/maps/helsinki.osm.pbf"
COPIES = 10
MAXRSS_A_MB = 1e6 if sys.platform == "darwin" else 1e3


def run(folder: Path, hub: Hub, *args: object) -> tuple[float, float, dict]:
    """The whole command's seconds and peak megabytes, and its statistics."""
    command = [
        *ANYWHEEL,
        "--hub",
        hub.address,
        "--autopilot",
        "--quality",
        "low",
        "--stats",
        "stats.json",
        *args,
    ]
    env = isolated_env(folder) | {"ANYWHEEL_CACHE_DIR": str(folder)}
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=folder, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The drive failed.")
    stats = json.loads((folder / "stats.json").read_text())
    return time.perf_counter() - began, usage.ru_maxrss / MAXRSS_A_MB, stats


def main() -> None:
    town = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else HELSINKI
    if not town.exists():
        print(f"Skipped: it needs a town, such as {town.name}. Give its file.")
        return
    drive = ("--headless", "--size", "1280x720", "--seconds", 20)
    with tempfile.TemporaryDirectory() as name, Hub() as hub:
        folder = Path(name)
        tile(town, COPIES, folder / "tiled.osm.pbf")
        city = run(folder, hub, "--at", "city", *drive)[2]
        print(f"The valley's city: {city['fps']:.1f} frames a second")
        print("map               import s    MB  first frame s    fps  of city  cpu p50  draws")
        for label, path in ((town.name, town), (f"{COPIES} copies", folder / "tiled.osm.pbf")):
            import_s, megabytes, _ = run(folder, hub, "--world", path, "--fast", "--seconds", 0.01)
            start_s = run(folder, hub, "--world", path, "--headless", "--seconds", 0.01, "--frame-rate", 60)[
                0
            ]
            drawn = run(folder, hub, "--world", path, *drive)[2]
            print(
                f"{label:17} {import_s:8.1f} {megabytes:5.0f} {start_s:14.2f} {drawn['fps']:6.1f}"
                f" {drawn['fps'] / city['fps']:8.2f} {drawn['frame_cpu_ms_p50']:8.2f} {drawn['draw_calls']:6}"
            )


if __name__ == "__main__":
    main()
