"""The fuzzers' targets still fit the product. This needs no atheris."""

import importlib

import pytest

from checks.fuzz import TARGETS
from checks.fuzz.mutation import Dice


@pytest.mark.parametrize("name", TARGETS)
def test_a_targets_seeds_keep_its_promises_and_can_be_changed(name, tmp_path):
    target = importlib.import_module(f"checks.fuzz.{name}")
    seeds = target.seeds(tmp_path)
    for seed in seeds:
        target.run(seed, tmp_path)
    dice = Dice(1, target.WORDS, lambda data: data + b"?")
    assert len({target.mutate(seeds[0], dice) for _ in range(20)}) > 10
