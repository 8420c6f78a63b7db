"""What a recording's length costs its replay: `python -m benchmarks.long_replay [HOURS]`. Not on Windows."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import psutil

from anywheel_hub.recording.records import Header, Published
from anywheel_hub.settings import Settings
from anywheel_protocol import Address, Client, SeatState, Snapshot
from benchmarks.maps import MAXRSS_A_MB
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env, wait_for_seat
from tests.rigs.recorded_drive import lengthened_copy, write_at_once

RELEASED_DRIVE = Path(__file__).parents[1] / "tests/data/recordings/drive-version-1.awr"
SHORT_S = 60
REPEATS = 3
_SNAPSHOT_NS = 20_000_000


def replay(path: Path, *args: object) -> tuple[float, float]:
    """The whole command's seconds and peak megabytes."""
    command = [*ANYWHEEL, "replay", str(path), *map(str, args)]
    began = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=path.parent, env=isolated_env(path.parent), stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The replay failed.")
    return time.perf_counter() - began, usage.ru_maxrss / MAXRSS_A_MB


def play(path: Path) -> tuple[float, float]:
    """The seconds until a reader has the first recorded controls, and the hub's megabytes by then."""
    port = free_port()
    command = [*ANYWHEEL, "hub", "--child", "--port", str(port), "--play", path]
    began = time.perf_counter()
    with (
        subprocess.Popen(
            command, env=isolated_env(path.parent), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        ) as hub,
        Client(Address("127.0.0.1", port)) as client,
    ):
        wait_for_seat(client, timeout_s=120, status="live")
        return time.perf_counter() - began, psutil.Process(hub.pid).memory_info().rss / 1e6


def hub_recording(path: Path, seconds: int) -> Path:
    seats = [SeatState(0, "live", "phone", "phone:1", "Blue", 0.5, 1.0)]
    times_ns = range(0, seconds * 10**9, _SNAPSHOT_NS)
    records = (
        Published(at_ns, Snapshot("recorded", seq, at_ns, seats)) for seq, at_ns in enumerate(times_ns)
    )
    return write_at_once(path, "hub", msgspec.to_builtins(Header("0", "", 0, 1, Settings())), records)


def main() -> None:
    hours = float(sys.argv[1]) if len(sys.argv) > 1 else 10
    lengths_s = (SHORT_S, round(hours * 3600))
    frame = ("--headless", "--size", "320x180", "--quality", "low", "--frame-rate", 10, "--seconds", 0.1)
    with tempfile.TemporaryDirectory() as name:
        drives = {s: lengthened_copy(RELEASED_DRIVE, Path(name, f"drive-{s}.awr"), s) for s in lengths_s}
        hubs = {s: hub_recording(Path(name, f"hub-{s}.awr"), s) for s in lengths_s}
        cases = {
            "replay, first frame": lambda s: replay(drives[s], *frame),
            "replay, 1 s with --stats": lambda s: replay(
                drives[s], "--fast", "--seconds", 1, "--stats", "s.json"
            ),
            "replay, --from its end": lambda s: replay(drives[s], *frame, "--from", s - 1),
            "hub --play": lambda s: play(hubs[s]),
        }
        megabytes = drives[lengths_s[1]].stat().st_size / 1e6
        print(f"A minute against {hours:g} hours, whose drive has {megabytes:.0f} MB")
        print(f"{'':26} minute s  hours s  ratio   minute MB  hours MB  ratio")
        for label, measure in cases.items():
            rounds = [[measure(s) for s in lengths_s] for _ in range(REPEATS)]
            (short_s, short_mb), (long_s, long_mb) = map(min, zip(*rounds, strict=True))
            print(
                f"{label:26} {short_s:8.2f} {long_s:8.2f} {long_s / short_s:6.2f}"
                f" {short_mb:11.0f} {long_mb:9.0f} {long_mb / short_mb:6.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
