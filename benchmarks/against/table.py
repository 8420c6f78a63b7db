"""The rows of the comparison, with their targets, and the taking of turns."""

import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from anywheel_renderer import compiled
from benchmarks import physics
from benchmarks.against import measures
from benchmarks.against.copies import Copy, checkout, installed
from benchmarks.frame import PLACES

Measure = Callable[[Copy], float]


@dataclass(frozen=True)
class Row:
    title: str
    theirs: Measure
    ours: Measure
    target: float
    at_least: bool = False
    is_ratio: bool = True
    """Otherwise the target is for our own figure."""

    def line(self, theirs: float, ours: float) -> str:
        judged = ours / theirs if self.is_ratio else ours
        met = judged >= self.target if self.at_least else judged <= self.target
        ratio = f"{ours / theirs:6.2f}" if self.is_ratio else " " * 6
        target = f"{'at least' if self.at_least else 'at most'} {self.target}"
        return f"{self.title:52} {theirs:7.2f} {ours:7.2f} {ratio}  {target}{'' if met else '  MISSED'}"


def _with(measure: Callable[..., float], *args: object) -> Measure:
    return lambda copy: measure(copy, *args)


def _frame() -> Iterator[Row]:
    for camera, place in product(("chase", "cockpit"), PLACES):
        view = ("--camera", camera, "--at", place)
        empty = _with(measures.frames_a_second, *view)
        yield Row(f"Frames a second, {camera}, {place}", empty, empty, 1.4, at_least=True)
        busy = _with(measures.frames_a_second, *view, "--traffic", "busy")
        yield Row("  with busy traffic, against its empty world", empty, busy, 1.1, at_least=True)


def _frame_cpu() -> Iterator[Row]:
    one, four = _with(measures.frame_cpu_ms), _with(measures.frame_cpu_ms, "--seats", 4)
    yield Row("CPU ms a frame, one seat", one, one, 0.65)
    yield Row("CPU ms a frame, four seats", four, four, 0.5)
    eight = _with(measures.race_cpu_ms, "--seats", 8, "--race", 1, "--shared-camera")
    yield Row("CPU ms a frame, eight in one view, against its four", four, eight, 0.6)


def _physics() -> Iterator[Row]:
    for cars, title, target in ((1, "one car", 1.5), (4, "four cars", 2.0)):
        plain, fast = (_with(measures.physics_speed, cars, is_compiled) for is_compiled in (False, True))
        if compiled.is_in_use():
            yield Row(f"Physics, times real time, {title}, compiled", fast, fast, target, at_least=True)
        yield Row(f"Physics, times real time, {title}, plain Python", plain, plain, target, at_least=True)


def _vr() -> Iterator[Row]:
    runs: dict[Copy, list[dict]] = {}

    def cost_ms(copy: Copy, *args: object) -> float:
        runs.setdefault(copy, []).append(measures.in_vr(copy, *args))
        return runs[copy][-1]["frame_cpu_xr_ms_p50"]

    def fresh_percent(copy: Copy) -> float:
        return 100 * runs[copy].pop()["xr_fresh_fraction"]

    yield Row("VR, CPU and XR ms, with light traffic", cost_ms, _with(cost_ms, "--traffic", "light"), 0.8)
    same = partial(Row, theirs=fresh_percent, ours=fresh_percent, at_least=True, is_ratio=False)
    yield same("VR, % of wheels from the same frame's poses", target=95)


def _start() -> Iterator[Row]:
    yield Row("Second start to first frame, s", measures.start_s, measures.start_s, 0.7)


def _maps() -> Iterator[Row]:
    if measures.HELSINKI.exists():
        yield Row("Importing Helsinki, s", measures.import_s, measures.import_s, 0.7)
    else:
        print(f"Skipped: the import needs {measures.HELSINKI.name}.")


def _hub_delay() -> Iterator[Row]:
    delay = measures.delay_over_relay
    yield Row("The hub's delay, over the bare relay's", delay, delay, 1.25, is_ratio=False)


def _hub_idle() -> Iterator[Row]:
    idle = measures.idle_percent
    yield Row("The hub idle with a gamepad, % of a core", idle, idle, 2.0, is_ratio=False)


PARTS = {
    "frame": _frame,
    "frame_cpu": _frame_cpu,
    "physics": _physics,
    "vr": _vr,
    "start": _start,
    "maps": _maps,
    "hub_delay": _hub_delay,
    "hub_idle": _hub_idle,
}


def compare(commit: str, names: Sequence[str], rounds: int) -> None:
    """Prints the median of each figure. The two copies swap places in each round."""
    with tempfile.TemporaryDirectory() as their_folder, tempfile.TemporaryDirectory() as our_folder:
        other, this = installed(commit, Path(their_folder)), checkout(Path(our_folder))
        for copy in (other, this):
            measures.start_s(copy)  # builds the valley, and fills the caches
        print(f"The checkout's physics is {physics.FORM}.")
        print(f"{'':52} {commit[:7]:>7} {'now':>7} {'ratio':>6}  target")
        for row in (row for name in names for row in PARTS[name]()):
            theirs, ours = [], []
            turns = [(theirs, row.theirs, other), (ours, row.ours, this)]
            for _ in range(rounds):
                for figures, measure, copy in turns:
                    figures.append(measure(copy))
                turns.reverse()
            print(row.line(statistics.median(theirs), statistics.median(ours)), flush=True)
