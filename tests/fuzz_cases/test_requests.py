"""Requests that once raised in the hub instead of being answered."""

import sys

from tests.rigs.bench import Bench


def test_a_key_that_is_not_text_is_refused_by_name():
    reply = Bench().command("set_shaping", kind="keyboard", keys={1: 2})
    assert reply.error.startswith("keys.1 is not a known key.")


def test_a_value_nested_as_deep_as_the_decoder_allows_is_refused():
    value = 0
    for _ in range(sys.getrecursionlimit() - 5):
        value = [value]
    bench = Bench()
    reply = bench.command("set_shaping", kind="phone", curve=value)
    assert not reply.ok and reply.error
    assert bench.board.settings.phone.curve == 1.0
