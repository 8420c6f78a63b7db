"""python -m checks.fuzz [TARGET...] [--seconds 120]"""

import argparse
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from checks.fuzz import TARGETS

ROW = "{:<10} {:>8} {:>11} {:>11} {:>6} {:>10} {:>8} {:>9}"
_ROOT = Path(__file__).parents[2]
_KEEP = Path.home() / ".cache" / "anywheel-tests" / "fuzz"
_FINDINGS = ("finding-*[0-9a-f]", "crash-*", "timeout-*", "oom-*")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m checks.fuzz", description="Fuzzes one target at a time.")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=int, default=120, help="for each target (default: 120)")
    parser.add_argument("--keep", type=Path, default=_KEEP, help="for inputs and logs")
    parser.add_argument("--again", type=Path, metavar="FILE", help="only run this input through the target")
    args = parser.parse_args()
    if unknown := [name for name in args.targets if name not in TARGETS]:
        parser.error(f"there is no target {unknown[0]!r}. Use {', '.join(TARGETS)}.")
    if args.seconds < 1:
        parser.error("--seconds must be 1 or more.")
    if args.again and not (len(args.targets) == 1 and args.again.is_file()):
        parser.error("--again takes a file that exists, and one target.")
    if args.again:
        return _engine(args.targets[0], args.again.resolve())
    if importlib.util.find_spec("atheris") is None:
        parser.error(f"this needs atheris, on Linux or macOS: {sys.executable} -m pip install atheris")

    print(
        ROW.format("target", "CPU s", "executions", "seed edges", "edges", "slowest s", "peak MB", "findings")
    )
    results = [_fuzz(name, args.seconds, args.keep.resolve() / name) for name in args.targets or TARGETS]
    return 0 if all(results) else 1


def _fuzz(name: str, seconds: int, folder: Path) -> bool:
    """True for a clean run. It starts from what earlier runs left in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in _findings(folder):
        old.replace(folder / "corpus" / old.name)  # so that it is found again, unless it has been mended
        old.with_suffix(".txt").unlink(missing_ok=True)
    log = folder / "log.txt"
    with log.open("wb") as file:
        status = _engine(name, folder, seconds, stdout=file, stderr=file)
    text, findings = log.read_text("utf-8", "replace"), _findings(folder)
    patterns = (
        r"cpu: (\d+)",
        r"number_of_executed_units: (\d+)",
        r"INITED cov: (\d+)",
        r"cov: (\d+)",
        r"slowest: ([\d.]+)",
        r"peak_rss_mb: +(\d+)",
    )
    figures = [(re.findall(pattern, text) or ["-"])[-1] for pattern in patterns]
    print(ROW.format(name, *figures, len(findings)), flush=True)
    for path in findings:
        print(f"  python -m checks.fuzz {name} --again {path}")
    if status:
        print(f"  It stopped early. See {log}")
    return not status and not findings


def _findings(folder: Path) -> list[Path]:
    return sorted(path for pattern in _FINDINGS for path in folder.glob(pattern))


def _engine(*arguments: object, **streams) -> int:
    """libFuzzer ends its process, so each target has its own. It cannot touch the user's settings."""
    with tempfile.TemporaryDirectory() as scratch:
        private = dict.fromkeys(("ANYWHEEL_CONFIG_DIR", "ANYWHEEL_CACHE_DIR"), scratch)
        env = os.environ | private | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(_ROOT)}
        command = [sys.executable, "-m", "checks.fuzz.engine", scratch, *map(str, arguments)]
        return subprocess.run(command, cwd=scratch, env=env, **streams).returncode


if __name__ == "__main__":
    sys.exit(main())
