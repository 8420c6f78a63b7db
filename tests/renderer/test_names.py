"""Visitors' names in any script, as the HUD draws them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_renderer.graphics import glyphs
from anywheel_renderer.graphics.glyphs import Atlas, can_draw
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.shell.names import drawable_name, shown_name
from tests.rigs.availability import require


@pytest.fixture(scope="module")
def hud(gpu):
    return Hud(gpu)


def ink_of(atlas, character):
    glyph = atlas.glyph(character, "text", 24)
    pixels = atlas.texture.read()
    rows = range(glyph.y * atlas.side, (glyph.y + glyph.height) * atlas.side, atlas.side)
    return b"".join(pixels[row + glyph.x : row + glyph.x + glyph.width] for row in rows)


@pytest.mark.parametrize("name", ["李雷", "علي", "😀😎", "Zoë"])
def test_a_name_is_drawn_in_its_own_letters_or_else_is_the_short_name(gpu, hud, name):
    shown, atlas = shown_name(hud, name, "Panda", 24, 500), Atlas(gpu, 256)
    assert (shown == "Panda") == (not all(map(can_draw, name)))
    inks = [ink_of(atlas, letter) for letter in dict.fromkeys(shown)]
    assert len({*inks, ink_of(atlas, "\U0010fffd")}) == len(inks) + 1, "a letter is an empty box"
    assert all(max(ink) > 100 for ink in inks)


def test_arabic_is_joined_up_and_runs_from_the_right(hud):
    require(can_draw("ع"), "a font with Arabic (apt install fonts-dejavu-core)")
    final_yeh, medial_lam, initial_ain = "\ufef2", "\ufee0", "\ufecb"
    assert shown_name(hud, "علي", "Panda", 24, 500) == final_yeh + medial_lam + initial_ain
    assert shown_name(hud, "علي" * 10, "Panda", 24, 100).endswith(medial_lam + initial_ain)


def test_with_no_system_font_only_the_names_that_the_huds_own_can_draw_are_kept(monkeypatch):
    monkeypatch.setattr(glyphs, "system_font_for", lambda _: None)
    names = ["李雷", "علي", "Ana 😀", "\u200d", "Jose\u0301", "Ñu\ufe0f"]
    assert [drawable_name.__wrapped__(name, "Panda") for name in names] == ["Panda"] * 4 + ["José", "Ñu"]


@given(st.text(max_size=32))
def test_any_name_comes_out_as_letters_that_can_be_drawn(hud, name):
    shown = shown_name(hud, name, "Panda", 20, 140)
    assert all(map(can_draw, shown))
