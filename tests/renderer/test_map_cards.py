"""An import's summary does not stay over the game."""

import dataclasses
from types import SimpleNamespace

import pytest

from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.map_cards import MapCards
from anywheel_renderer.world.world import Note


@pytest.fixture
def town(proving_ground):
    return dataclasses.replace(proving_ground, notes=[Note("osm.streets_skipped", {"count": 3})])


@pytest.fixture(scope="module")
def shows(gpu):
    hud, target = Hud(gpu), Target(gpu, (320, 180))

    def draw(cards, elapsed_s, *, under_way=False):
        target.begin()
        blank = target.resolved.read()
        hud.begin(target.size)
        cards.draw(hud, elapsed_s, under_way=under_way)
        hud.flush()
        return target.resolved.read() != blank

    return draw


def test_the_summary_goes_away_by_itself(town, shows):
    cards = MapCards(town, None, greets=True)
    assert [shows(cards, seconds) for seconds in (1, 10, 2)] == [True, True, False]


def test_the_summary_goes_for_good_when_a_car_sets_off(town, shows):
    cards = MapCards(town, None, greets=True)
    assert [shows(cards, 0.1, under_way=it) for it in (False, True, False)] == [True, False, False]


def test_a_drop_that_failed_is_explained_even_to_a_driver(town, shows):
    cards = MapCards(town, SimpleNamespace(trouble="Not a map.", progress=None), greets=True)
    assert [shows(cards, seconds, under_way=True) for seconds in (1, 5, 7)] == [True, True, False]
