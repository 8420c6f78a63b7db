"""Resolves the pinned packages, wheels only, for each system and Python, and compares the README's table.

With --write it rewrites that table. It also installs the hub alone, as pip does, and weighs it.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.systems import GLIBC, MACOS, SYSTEMS, versions

PROJECT = Path(__file__).resolve().parents[1]
README = PROJECT / "README.md"
MINORS = (11, 12, 13, 14, 15)
PARTS = {
    "simulator": ("pyproject.toml", "--extra=maps", "--extra=phone", "--extra=study", "--extra=vr"),
    "hub": ("hub/pyproject.toml", "--extra=microbit", "--extra=monitor"),
}
MOST_HUB_MB = 60
_TABLE = re.compile(r"(?m)^\| System \|.*\n(?:\|.*\n)+")


def table():
    rows = ["| System | Python for the simulator | For the hub alone |", "|---|---|---|"]
    for key, system in SYSTEMS.items():
        oldest = {"darwin": f" ({MACOS} or newer)", "linux": f" (glibc {GLIBC} or newer)"}.get(
            key.split()[0], ""
        )
        simulator = versions(system.simulator) if system.simulator else "None: use an x64 Python, or the zip"
        simulator += "".join(f", and a C++ compiler for {name}" for name in system.compiled)
        rows.append(f"| {system.name}{oldest} | {simulator} | {versions(system.hub)} |")
    return "\n".join(rows) + "\n"


def table_in_readme():
    return _TABLE.search(README.read_text("utf-8"))[0]


def resolve(system, part, minor):
    """The packages with their versions, or None."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"]
    command += [*PARTS[part], "--constraints=constraints.txt", "--only-binary=:all:"]
    command += [f"--no-binary={name}" for name in system.compiled]
    command += [f"--python-platform={system.target}", f"--python-version=3.{minor}"]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    done = subprocess.run(command, cwd=PROJECT, env=env, capture_output=True, text=True)
    if done.returncode and "No solution found" not in done.stderr:
        raise SystemExit(done.stderr)
    return None if done.returncode else set(done.stdout.split())


def check_systems():
    pins = {line.partition(";")[0] for line in (PROJECT / "constraints.txt").read_text("utf-8").splitlines()}
    faults, unpinned = 0, set()
    for system in SYSTEMS.values():
        for part in PARTS:
            with ThreadPoolExecutor() as pool:
                found = list(pool.map(resolve, [system] * len(MINORS), [part] * len(MINORS), MINORS))
            minors = tuple(minor for minor, packages in zip(MINORS, found, strict=True) if packages)
            unpinned = unpinned.union(*filter(None, found)) - pins
            agrees = minors == getattr(system, part)
            faults += not agrees
            print(
                f"{'ok' if agrees else 'FAILED':6} {system.name}, {part}: Python 3.x for x in {minors}",
                flush=True,
            )
    if unpinned:
        print(f"FAILED constraints.txt lacks: {' '.join(sorted(unpinned))}")
    return faults + len(unpinned)


def check_hub_size():
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--target",
            folder,
            "-c",
            "constraints.txt",
            "./hub",
        ]
        subprocess.run(command, cwd=PROJECT, check=True, capture_output=True)
        size_mb = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()) / 1e6
        packages = len(list(Path(folder).glob("*.dist-info")))
    fits = size_mb < MOST_HUB_MB
    print(
        f"{'ok' if fits else 'FAILED':6} the hub alone: {packages} packages, {size_mb:.0f} MB with bytecode"
    )
    return not fits


def main():
    faults = check_systems() + check_hub_size()
    if not faults and "--write" in sys.argv:
        README.write_text(README.read_text("utf-8").replace(table_in_readme(), table()), "utf-8")
    if table_in_readme() != table():
        faults += 1
        print("FAILED the README's table differs. Mend scripts/systems.py, then run this with --write.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
