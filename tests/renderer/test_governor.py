"""The picture's governor, against modelled machines."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import pytest

from anywheel_renderer.shell.governor import STEPS, Governor
from anywheel_renderer.shell.pacing import LONGEST_FRAME_S


@dataclass(frozen=True)
class Machine:
    python_ms: float
    pixels_ms: float
    """At full scale, and at the same time as Python's work."""
    stretch_ms: float = 0.0
    hz: float = 60
    vsync: bool = True
    noise: float = 0.03

    def interval_s(self, step, random):
        scale = STEPS[step][0]
        drawing_ms = self.pixels_ms * scale**2 + self.stretch_ms * (scale < 1)
        seconds = max(self.python_ms, drawing_ms) * random.gauss(1, self.noise) / 1e3
        if self.vsync:
            seconds = math.ceil(seconds * self.hz) / self.hz + random.gauss(0, 0.0003)
        return min(seconds, LONGEST_FRAME_S)


class Run:
    def __init__(self, hz=60):
        self.governor, self._random = Governor(1 / hz), Random(1)

    def on(self, machine, seconds):
        """Keeps the step and the length of each frame."""
        self.frames = []
        while seconds > 0:
            self.frames.append((self.governor.step, machine.interval_s(self.governor.step, self._random)))
            self.governor.frame(self.frames[-1][1])
            seconds -= self.frames[-1][1]
        return self

    @property
    def changes(self):
        return sum(before[0] != after[0] for before, after in pairwise(self.frames))

    @property
    def fps(self):
        return len(self.frames) / sum(length for _, length in self.frames)

    def share_at(self, step):
        return sum(length for at, length in self.frames if at == step) * self.fps / len(self.frames)


@pytest.mark.parametrize("hz", [30, 59.94, 60, 144])
def test_a_machine_that_holds_the_rate_is_left_alone(hz):
    assert Run(hz).on(Machine(4, 5, hz=hz), 120).share_at(0) == pytest.approx(1)


@pytest.mark.parametrize(("pixels_ms", "step"), [(19, 1), (28, 2), (42, 3), (70, 4)])
def test_it_finds_the_best_step_that_holds_the_rate_though_vsync_hides_what_each_gains(pixels_ms, step):
    run = Run().on(Machine(6, pixels_ms), 8)
    assert run.governor.step == step
    assert run.on(Machine(6, pixels_ms), 600).fps > 59.5


def test_with_no_time_to_spare_it_tries_a_better_step_ever_more_seldom():
    run = Run().on(Machine(6, 28), 300).on(Machine(6, 28), 1200)
    assert run.changes <= 10
    assert run.share_at(2) > 0.995


def test_a_load_that_comes_and_goes_does_not_make_it_pump():
    run, changes = Run(), []
    for _ in range(30):
        changes.append(run.on(Machine(6, 19), 10).changes + run.on(Machine(6, 12), 30).changes)
    assert sum(changes[10:]) <= 8


def test_a_fast_display_gets_its_rate_for_one_step_but_no_more_is_spent_on_it():
    assert Run(144).on(Machine(5, 8, hz=144), 60).fps > 135
    run = Run(144).on(Machine(5, 12.5, hz=144), 300)
    assert max(step for step, _ in run.frames) == 1
    assert run.share_at(0) > 0.98


def test_a_fast_display_on_a_slow_machine_still_gets_sixty():
    assert Run(144).on(Machine(5, 24, hz=144), 10).on(Machine(5, 24, hz=144), 120).fps > 60


def test_a_laptop_keeps_its_rate_on_battery_and_gets_its_picture_back_on_mains():
    mains, battery = Machine(6, 13), Machine(11, 40)
    run = Run().on(mains, 30).on(battery, 7)
    assert run.on(battery, 900).fps > 59.5
    assert run.on(mains, 260).governor.step == 0
    assert run.fps > 59.9


def test_a_few_stalls_change_nothing():
    run, machine = Run(), Machine(6, 13)
    for _ in range(20):
        run.on(replace(machine, python_ms=900), 0.4)
        assert run.changes == run.on(machine, 1.3).changes == run.governor.step == 0


@pytest.mark.parametrize(
    "machine",
    [Machine(24, 8), Machine(24, 8, vsync=False), Machine(6, 8, hz=30), Machine(300, 8)],
    ids=["bound by Python", "with no vsync", "capped to save power", "crawling"],
)
def test_a_scale_that_gains_nothing_is_given_back(machine):
    run = Run().on(machine, 20)
    assert run.changes and run.governor.step == 0
    assert run.on(machine, 3600).share_at(0) > 0.98


def test_after_a_vain_search_it_still_answers_a_new_load_at_once():
    run = Run().on(Machine(24, 8), 30).on(Machine(24, 60), 10)
    assert run.governor.step == 2


def test_on_software_gl_it_looks_past_a_step_that_costs_more_than_it_saves():
    machine = Machine(8, 19, stretch_ms=6, vsync=False)
    run = Run().on(machine, 10).on(machine, 600)
    assert run.share_at(2) > 0.98


def test_where_no_step_holds_the_rate_it_settles_on_the_fastest():
    machine = Machine(8, 90, stretch_ms=6, vsync=False, noise=0.15)
    run = Run().on(machine, 300).on(machine, 600)
    assert run.share_at(len(STEPS) - 1) > 0.99
