"""The cache of built worlds, when it is damaged, full or left half written."""

import os

import numpy as np
import pytest

from anywheel_renderer.world.cache import cache_file, cached, read_ahead
from tests.rigs.disks import contents, small_disk


@pytest.fixture
def load(proving_ground, tmp_path, monkeypatch):
    """Gives the world, and whether it had to be built."""
    monkeypatch.setenv("ANYWHEEL_CACHE_DIR", str(tmp_path / "cache"))

    def load():
        builds = []
        return cached("test", lambda: builds.append(1) or proving_ground), bool(builds)

    return load


def damaged_places(data):
    """The fields of the first entry in the zip's directory and of its end record, and an array's shape."""
    entry, shape = data.find(b"PK\x01\x02", -10_000), data.index(b"'shape': (", data.index(b"paving.npy"))
    return [*range(entry, entry + 48, 2), *range(len(data) - 14, len(data) - 2, 2), shape + 10, shape + 11]


def test_one_flipped_bit_gives_the_right_world_and_a_sound_cache(load, proving_ground):
    load()
    sound, rebuilt = cache_file("test").read_bytes(), 0
    for place in damaged_places(sound):
        data = bytearray(sound)
        data[place] ^= 1
        cache_file("test").write_bytes(data)
        world, built = load()
        rebuilt += built
        assert np.array_equal(world.ground.paving, proving_ground.ground.paving)
    assert rebuilt > 10 and not load()[1]


def test_drafts_that_a_kill_left_go_at_the_next_start_even_if_nothing_is_built(load):
    load()
    cache_file("another world").with_suffix(".npz.4242.part").write_bytes(b"half")
    assert not load()[1]
    assert list(cache_file("test").parent.iterdir()) == [cache_file("test")]


def test_the_world_that_makes_room_is_the_one_that_has_gone_unused_for_longest(load, proving_ground):
    load()
    others = [cache_file(f"other {number}") for number in range(7)]
    for built_s, path in enumerate([cache_file("test"), *others]):
        path.touch()
        os.utime(path, (built_s, built_s))
    load()
    cached("ninth", lambda: proving_ground)
    assert set(others[0].parent.iterdir()) == {cache_file("test"), cache_file("ninth"), *others[1:]}


def test_a_world_that_was_built_ahead_is_stored_and_not_built_again(load, proving_ground):
    read_ahead("test", lambda: proving_ground)
    world, built = load()
    assert not built and np.array_equal(world.ground.paving, proving_ground.ground.paving)
    assert list(cache_file("test").parent.iterdir()) == [cache_file("test")]


def test_reading_ahead_in_vain_leaves_the_world_to_be_built(load):
    read_ahead("test")
    assert load()[1] and not load()[1]


def test_a_full_cache_gives_the_world_and_keeps_no_part_of_it(load, tmp_path):
    with small_disk(tmp_path / "cache") as disk:
        assert load()[1] and contents(disk) == {}
