"""Gives `anywheel` each oversized map, under a memory cap, and measures the refusal. It needs Linux."""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.rigs.oversized import OVERSIZED
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env

MOST_S, MOST_MB = 5.0, 500
_PACKED_BYTES, _PLAIN_BYTES = 2**30, 2**27
_STOPPED_S = 60


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MB * 2**20, MOST_MB * 2**20))
    resource.setrlimit(resource.RLIMIT_CPU, (_STOPPED_S, _STOPPED_S))


def _is_refused(name: str, folder: Path) -> bool:
    write, message = OVERSIZED[name]
    path = folder / name
    write(path, _PACKED_BYTES if path.suffix in (".gz", ".bz2", ".pbf") else _PLAIN_BYTES)
    command = [
        *ANYWHEEL,
        "--world",
        str(path),
        "--fast",
        "--seconds",
        "1",
        "--hub",
        f"127.0.0.1:{free_port()}",
    ]
    began = time.perf_counter()
    with subprocess.Popen(
        command, env=isolated_env(folder), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=_cap
    ) as process:
        assert process.stdout
        said = " ".join(process.stdout.read().decode().split())
        _, status, usage = os.wait4(process.pid, 0)
    seconds, megabytes = time.perf_counter() - began, usage.ru_maxrss / 1024
    refused = os.waitstatus_to_exitcode(status) == 2 and bool(re.search(message, said))
    good = refused and seconds < MOST_S and megabytes < MOST_MB
    verdict = "ok" if good else f"FAILED: {said[-200:]}"
    print(f"{name:16} {path.stat().st_size / 1e6:7.2f} MB {seconds:5.1f} s {megabytes:4.0f} MB  {verdict}")
    path.unlink()
    return good


def main() -> int:
    print(f"{'File':16} {'Size':>10} {'Time':>7} {'Memory':>7}")
    with tempfile.TemporaryDirectory() as folder:
        results = [_is_refused(name, Path(folder)) for name in OVERSIZED]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
