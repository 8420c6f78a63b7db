"""Runs every benchmark, or those named, one after another: `python -m benchmarks [NAME...]`."""

import subprocess
import sys

NAMES = (
    *("hub_delay", "hub_crowd", "hub_idle", "hub_silence", "added_delay"),
    *("physics", "actors", "frame", "weather", "byte_to_frame", "vr", "maps", "long_replay", "study_report"),
    *("circuits", "traffic"),
)


def main() -> None:
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - set(NAMES):
        raise SystemExit(f"There is no benchmark called {', '.join(unknown)}. Use: {', '.join(NAMES)}.")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"\nThese did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
