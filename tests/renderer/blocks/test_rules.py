"""Pieces move, turn, land and clear as the manual says."""

import random
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.scenes.blocks.game import Blocks, Phase, random_pieces
from anywheel_renderer.scenes.blocks.pieces import SIZE, Piece, outline
from anywheel_renderer.scenes.blocks.script import parse_pieces

ONE_ROW = "<2,1,1><2,1,4><1,1,7>"
TOWER = "<2,2,1>" * 4


def scripted(line, **options):
    return Blocks(script=parse_pieces(line), **options)


def run(game, seconds=1 / 60, held=(), **presses):
    game.receive(Reading(True, seats=[SeatState(status="live", held=held, presses=presses)]), {})
    for _ in range(round(seconds * game.step_hz)):
        game.step()
    return game


def played(line):
    game = scripted(line)
    while not game.ended:
        game.step()
    return game


def picture(game):
    return " ".join(row for row in game.stats()["leds"] if "#" in row)


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("<1,1,1>", "##...... ##......"),
        ("<2,1,2>", ".###...."),
        ("<3,1,3>", "..#..... ..#..... ..##...."),
        ("<3,2,5>", "....###. ....#..."),
        ("<4,1,4>", "...###.. ....#..."),
        ("<5,1,5>", ".....##. ....##.."),
        ("<2,2,8>", ".......# .......# .......#"),
        ("<2,1,8>", ".....###"),
    ],
)
def test_a_scripted_piece_lands_in_its_shape_rotation_and_column(line, rows):
    assert picture(played(line)) == rows


def test_random_pieces_come_in_all_five_shapes_and_none_is_over_three_cells_long():
    pieces = list(islice(random_pieces(random.Random(1)), 20))
    assert {piece.shape for piece in pieces} == {1, 2, 3, 4, 5}
    assert all(max(piece.width, piece.height) <= 3 for piece in pieces)
    assert pieces == list(islice(random_pieces(random.Random(1)), 20))
    assert pieces != list(islice(random_pieces(random.Random(2)), 20))


def test_each_press_moves_one_column_as_far_as_the_wall():
    game = scripted("<1,1,4>")
    assert run(game, left=1).piece.left == 2
    assert run(game, right=2).piece.left == 4
    assert run(game, right=9).piece.left == 6
    assert run(game, left=9).piece.left == 0


def test_a_held_direction_repeats_after_a_pause():
    game = scripted("<1,1,1>")
    assert run(game, 0.25, held=["right"], right=1).piece.left == 1
    assert run(game, 1, held=["right"]).piece.left == 6


def test_a_press_in_a_frame_with_no_step_is_kept():
    assert run(run(scripted("<1,1,4>"), 0, left=1)).piece.left == 2


@pytest.mark.parametrize("shape", range(1, 6))
def test_up_is_a_quarter_turn_clockwise_and_four_come_back(shape):
    game = run(scripted(f"<{shape},1,4>"), down=2)
    start = game.piece
    turned = run(game, up=1).piece
    assert outline(shape, turned.rotation) == {(start.height - 1 - y, x) for x, y in outline(shape, 1)}
    assert run(game, up=3).piece == start


def test_a_piece_turns_away_from_the_wall_but_not_in_a_shaft():
    assert run(scripted("<2,2,1>"), up=1).piece == Piece(2, 3, left=0, top=1)
    game = scripted("<2,2,1>")
    game.well.cells = frozenset((1, y) for y in range(SIZE))
    assert run(game, up=1, right=1).piece == Piece(2, 2)


def test_down_falls_faster():
    assert run(scripted("<2,1,1>"), 1).piece.top == 1
    assert run(scripted("<2,1,1>"), 1, held=["down"], down=1).landed == 1


def test_a_full_row_clears_and_what_was_above_comes_down():
    game = played(ONE_ROW)
    assert (game.rows_cleared, game.score, picture(game)) == (1, 10, "......##")
    assert game.stats()["leds"][-1] == "......##"


def test_rows_cleared_together_score_more():
    assert played("<1,1,1><1,1,3><1,1,5><1,1,7>").score == 30
    assert played("".join(f"<2,2,{column}>" for column in range(1, 9))).score == 60


def test_pieces_fall_faster_after_four_rows():
    game = scripted("<1,1,1><1,1,3><1,1,5><1,1,7>" * 2 + "<2,1,1>")
    while game.next_piece:
        game.step()
    assert game.level == 2
    assert run(game, 4).piece.top > run(scripted("<2,1,1>"), 4).piece.top


def test_a_full_tower_ends_the_game():
    game = played(TOWER)
    assert (game.phase, game.landed) == (Phase.OVER, 3)


def test_action_plays_again_and_keeps_the_best_score():
    game = run(played(ONE_ROW + TOWER), action=1)
    assert (game.ended, game.score, game.best, game.well.height) == (False, 0, 10, 0)


def test_rotate_plays_again_but_not_in_the_first_second():
    game = played(TOWER)
    assert run(game, 1, up=1).ended
    assert not run(game, up=1).ended


def test_each_new_picture_is_sent_once_as_the_set_up_and_eight_rows():
    frames = []
    run(scripted("<3,2,5>", send=frames.append), 1)
    assert [frame.hex(" ", 2) for frame in frames] == [
        "0f00 0900 0b07 0a02 0c01 010e 0208 0300 0400 0500 0600 0700 0800",
        "0f00 0900 0b07 0a02 0c01 0100 020e 0308 0400 0500 0600 0700 0800",
    ]


@settings(max_examples=30)
@given(st.integers(0, 2**32))
def test_no_play_loses_a_cell_or_pushes_a_piece_into_a_wall_or_another(seed):
    game, chance, dealt = Blocks(seed), random.Random(seed), 0
    while not game.ended:
        piece, landed = game.piece, game.landed
        run(game, **{chance.choice(("left", "right", "up", "down")): chance.randint(1, 3)})
        dealt += len(piece.cells) if game.landed > landed else 0
        assert game.piece is None or game.well.fits(game.piece)
        if game.phase is not Phase.CLEARING:
            assert len(game.well.cells) == dealt - SIZE * game.rows_cleared
