"""A program's choices, on their way to the dashboard and back."""

import pytest

from anywheel_hub.offers import Offers
from tests.rigs.bench import Bench

OFFER = {"chosen": {"size": "s"}, "buttons": [{"key": "go", "label": {"en": "Go"}}]}
SIZE = {
    "key": "size",
    "group": {"en": "Shirt"},
    "label": {"en": "Size"},
    "options": [{"key": key, "label": {"en": key}} for key in "sm"],
}


@pytest.fixture
def bench():
    bench = Bench()
    bench.offers = Offers(bench.commands)
    assert bench.command("offer", **OFFER).result == {"requests": [], "missing": ["size"]}
    assert bench.command("describe_choice", **SIZE).ok
    return bench


def test_only_what_is_on_offer_can_be_chosen_and_each_request_arrives_once(bench):
    assert bench.command("info").result["offer"]["choices"] == [SIZE]
    asked = [{"key": "size", "option": "m"}, {"key": "go", "option": None}]
    wrong = [{"key": "size", "option": "xl"}, {"key": "size"}, {"key": "go", "option": "s"}, {}]
    assert [bench.command("choose", b"host", **it).ok for it in asked + wrong] == [True] * 2 + [False] * 4
    assert bench.command("offer", **OFFER).result == {"requests": asked, "missing": []}
    assert bench.command("offer", **OFFER).result["requests"] == []


def test_a_second_program_waits_until_the_first_has_gone_and_inherits_nothing(bench):
    bench.command("choose", b"host", key="go")
    assert not bench.command("offer", b"two", **OFFER).ok
    assert not bench.command("describe_choice", b"two", **SIZE).ok
    bench.run(5.1, lambda: bench.offers.tick(bench.now_ns))
    assert bench.command("info").result["offer"] is None
    assert bench.command("offer", b"two", **OFFER).result == {"requests": [], "missing": ["size"]}
