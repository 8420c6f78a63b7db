"""The line given to `--pieces`, and the keys typed at a terminal."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.scenes.blocks.script import parse_pieces
from anywheel_renderer.scenes.blocks.terminal_keys import KeyDecoder
from anywheel_renderer.scenes.blocks.well import Well

ENTRIES = st.lists(st.tuples(st.integers(1, 5), st.integers(1, 4), st.integers(1, 8)), min_size=1)
KEYS = {"\x1b[A": "up", "\x1bOB": "down", "\x1b[1;5C": "right", "\x1b[D": "left", "\r": "enter", "Q": "q"}


@given(ENTRIES, st.sampled_from(["", " ", ", ", ";", "\r\n"]), st.sampled_from([",", " , "]))
def test_any_line_of_pieces_is_read_in_order(entries, between, comma):
    pieces = parse_pieces(between.join(f"<{comma.join(map(str, entry))}>" for entry in entries))
    for piece, (shape, rotation, column) in zip(pieces, entries, strict=True):
        assert (piece.shape, piece.rotation) == (shape, rotation)
        assert piece.left + 1 == min(column, 9 - piece.width)


@given(st.text() | st.lists(st.sampled_from([*"<>,0159 -²\x1b", "<1,1,1>", "<3,2,"])).map("".join))
def test_any_text_gives_pieces_that_fit_or_a_message(line):
    try:
        pieces = parse_pieces(line)
    except UserError as error:
        assert str(error).startswith("--pieces") and "\x1b" not in str(error)
    else:
        assert len(pieces) == line.count("<") and all(map(Well().fits, pieces))


@pytest.mark.parametrize("line", ["'<3,2,5>'", "\ufeff<3,2,5>\r\n", "<03,2,5>,"])
def test_what_shells_and_editors_add_is_ignored(line):
    assert parse_pieces(line) == parse_pieces("<3,2,5>")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (" ", "has no pieces"),
        ("<6,1,1>", "shape must be a number from 1 to 5"),
        ("<1,1,1><1,0,1>", "piece 2, <1,0,1>, has rotation 0"),
        ("<1,1,9>", "column must be a number from 1 to 8"),
        ("<1,,1>", "has no rotation"),
        ("<1,1>", "not three numbers"),
        ("<1,1,1", "not three numbers"),
        ("3,2,5", "not three numbers"),
    ],
)
def test_a_mistake_is_named(line, words):
    with pytest.raises(UserError, match=words):
        parse_pieces(line)


@given(st.lists(st.sampled_from(list(KEYS))), st.integers(1, 7))
def test_keys_are_read_however_their_bytes_are_cut(typed, size):
    text, decoder = "".join(typed), KeyDecoder()
    names = [name for at in range(0, len(text), size) for name in decoder.feed(text[at : at + size])]
    assert names == [KEYS[key] for key in typed]


@given(st.text())
def test_nothing_typed_blocks_the_next_arrow(text):
    assert KeyDecoder().feed(text + "\x1b[D")[-1] == "left"
