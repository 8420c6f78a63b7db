"""Runs every benchmark, or those named, one after another: `python -m benchmarks [NAME...]`.

With `--against COMMIT`, it takes turns with an installed copy of that commit, and prints ratios.
"""

import argparse
import subprocess
import sys

from benchmarks.against import table

NAMES = (
    *("hub_delay", "hub_outputs", "hub_crowd", "hub_idle", "hub_silence", "added_delay"),
    *("physics", "actors", "frame", "weather", "byte_to_frame", "vr", "maps", "long_replay", "study_report"),
    *("circuits", "traffic", "vehicle_report"),
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Runs benchmarks, one at a time.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the benchmarks to run; all by default")
    parser.add_argument("--against", metavar="COMMIT", help="compare with this commit, such as 899e77d")
    parser.add_argument("--rounds", type=int, default=2, choices=range(1, 10), help="turns that each takes")
    asked = parser.parse_args()
    known = tuple(table.PARTS) if asked.against else NAMES
    names = asked.names or known
    if unknown := set(names) - set(known):
        raise SystemExit(f"There is no benchmark called {', '.join(unknown)}. Use: {', '.join(known)}.")
    if asked.against:
        return table.compare(asked.against, names, asked.rounds)
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"\nThese did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
