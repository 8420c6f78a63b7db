"""Rehearses the example studies through to a report: `python -m checks.studies [NAME...] [--keep FOLDER]`.

Each must be under 40 lines, give every participant the measures that it is about, and replay exactly.
"""

import argparse
import csv
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel

EXAMPLES = Path(__file__).parents[1] / "examples" / "studies"
LONGEST = 39
MEASURES = {
    "car-following-under-load.toml": ("time_headway", "min_ttc", "drt_hit_rate", "drt_reaction_time"),
    "pedestrian-in-fog.toml": ("reaction_time", "min_ttc", "peak_deceleration", "collisions"),
    "take-over-between-groups.toml": ("take_over_time", "min_ttc"),
    "three-delays.toml": ("sdlp", "tlx_raw"),
    "own-scenario/study.toml": ("closest_gap", "reaction_time"),
}


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def faults_in(name: str, results: Path, participants: int | None) -> Iterator[str]:
    study, folder = EXAMPLES / name, results.parent
    if (lines := len(study.read_text("utf-8").splitlines())) > LONGEST:
        yield f"it has {lines} lines"
    flags = ["--simulate", "--results", results, "--bind", "127.0.0.1", "--port", free_port()]
    flags += ["--participants", participants] if participants else []
    for command in (("run", study, *flags), ("report", results)):
        done = run_anywheel(folder, "study", *command, timeout_s=3600)
        if done.returncode or "Warning" in done.stdout or "Left out" in done.stderr:
            yield f"study {command[0]} said:\n{done.stdout}{done.stderr}"
            return
    rows = rows_of(results / "measures.csv")
    cells = {(row["participant"], row["condition"]) for row in rows}
    for measure in MEASURES[name]:
        valued = {
            (row["participant"], row["condition"])
            for row in rows
            if row["measure"] == measure and row["value"]
        }
        if valued != cells:
            yield f"{measure} is missing for {sorted(cells - valued)}"
    if raised := {row["flags"] for row in rows} - {""}:
        yield f"trials were flagged: {sorted(raised)}"
    trials = sorted(results.glob("P*/[0-9]*"))
    yield from (f"{trial.relative_to(results)} replays differently" for trial in trials if not replays(trial))
    print(f"{name}: {lines} lines, {len(trials)} trials, {len(rows_of(results / 'tests.csv'))} tests")


def replays(trial: Path) -> bool:
    """The physics, run again from the controls, must meet every checkpoint and end as the trial did."""
    with tempfile.TemporaryDirectory() as folder:
        if run_anywheel(
            Path(folder), "replay", trial / "drive.awr", "--fast", "--stats", "s.json"
        ).returncode:
            return False
        again, first = (
            json.loads(path.read_bytes()) for path in (Path(folder, "s.json"), trial / "stats.json")
        )
    same = all(again[key] == first[key] for key in ("seconds", "distance_m", "collisions"))
    return same and again["replay"]["agrees"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Part of an example's name. Default: all of them.")
    parser.add_argument("--keep", type=Path, help="A folder for the results and reports.")
    parser.add_argument("--participants", type=int, help="Two or more. Default: one for each order.")
    given, faults = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as temporary:
        folder = (given.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        for name in MEASURES:
            if any(part in name for part in given.names or [""]):
                began_s = time.monotonic()
                results = folder / Path(name).parts[0].removesuffix(".toml")
                faults += [f"{name}: {fault}" for fault in faults_in(name, results, given.participants)]
                print(f"  in {time.monotonic() - began_s:.0f} s", flush=True)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
