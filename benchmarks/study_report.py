"""How the report's time and memory grow with a study: `python -m benchmarks.study_report`.

It writes 24 participants' 12 three-minute trials (about 700 MB) to a temporary folder, and a tenth as many,
and runs the real command on each. Both have every task and condition, so both draw the same plots.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import islice, product
from pathlib import Path

from anywheel_protocol.trial import TASKS
from tests.rigs.study_results import add_questionnaire, add_trial, trial_csv

PARTICIPANTS = 24
CONDITIONS = ("gamepad", "microbit", "phone")
TRIALS = PARTICIPANTS * len(CONDITIONS) * len(TASKS)


@cache
def three_minutes(task: str, skill: int) -> str:
    return trial_csv(task, 180, sway_m=0.2 + 0.1 * skill, reaction_s=0.4 + 0.05 * skill, cones=skill)


def write_study(folder: Path, trials: int) -> None:
    for person, condition, task in islice(product(range(PARTICIPANTS), CONDITIONS, TASKS), trials):
        code, skill = f"P{person + 1:02}", (person + CONDITIONS.index(condition)) % 4
        add_trial(folder, code, condition, three_minutes(task, skill), task)
        add_questionnaire(folder, code, condition, "before")
        add_questionnaire(folder, code, condition, "after", nausea=skill)


def report(folder: Path) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of CPU, and the most memory in MB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "anywheel", "study", "report", str(folder)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    _, status, usage = os.wait4(process.pid, 0)
    taken_s = time.perf_counter() - began
    assert status == 0 and "Unreadable: 0" in process.communicate()[0]
    return (
        taken_s,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    )


def main() -> None:
    print("trials  CSV MB  seconds  CPU seconds  memory MB")
    runs = []
    for trials in (round(TRIALS / 10), TRIALS):
        with tempfile.TemporaryDirectory() as name:
            write_study(Path(name), trials)
            three_minutes.cache_clear()
            size_mb = sum(path.stat().st_size for path in Path(name).rglob("trial.csv")) / 1e6
            runs.append(run := report(Path(name)))
        print(f"{trials:6} {size_mb:7.0f} {run[0]:8.1f} {run[1]:12.1f} {run[2]:10.0f}", flush=True)
    clock, cpu, memory = (whole / tenth for tenth, whole in zip(*runs, strict=True))
    print(f"{'ratio':14} {clock:8.1f} {cpu:12.1f} {memory:10.2f}")
    print("targets: under 60 s, about 10 times the tenth's time at most, and at most 2 times its memory")


if __name__ == "__main__":
    main()
