"""Several remotes on one serial line."""

from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.links.serial_sources import MAX_REMOTES, SerialSources
from anywheel_hub.settings import Settings
from anywheel_hub.sources.serial_lines import Greeting
from anywheel_hub.switchboard import Switchboard

GREETING = b"#anywheel,1,bridge,7\n"
SECOND_NS = 1_000_000_000


def opened(board, port="a", greeted=lambda _: None):
    line = SerialSources(board, f"microbit:{port}", greeted, 0)
    line.feed(b"\n" + GREETING, 0)
    return line


def test_a_bridge_is_announced_once_and_is_no_source_until_it_is_a_wheel_again():
    board, greetings = Switchboard(Settings()), []
    line = opened(board, greeted=greetings.append)
    line.feed(GREETING + b"@K47\n" + GREETING, 0)
    assert (greetings, board.sources, board.dropped) == ([Greeting("bridge", 7, "")], {}, 1)
    line.feed(b"1024,0\n", 0)
    assert board.snapshot(0).seats[0].steer == 1.0


def test_a_silent_remote_is_lost_alone():
    board = Switchboard(Settings(), seats=2)
    line = opened(board)
    line.feed(b"@K472,1024,1,0,0\n@A001,-1024,0,0,0\n", 0)
    line.feed(b"@A001,-1024,0,0,0\n", 3 * SECOND_NS)
    board.tick(3 * SECOND_NS)
    seats = board.snapshot(3 * SECOND_NS).seats
    assert [(seat.status, seat.steer) for seat in seats] == [("lost", 0.0), ("live", -1.0)]


def test_remotes_stop_with_their_bridge_and_keep_their_seats_through_another():
    board = Switchboard(Settings(), seats=2)
    line = opened(board)
    line.feed(b"@K472,1024,1,0,0\n@A001,-1024,0,0,0\n", 0)
    line.unplug(0)
    assert [seat.status for seat in board.snapshot(0).seats] == ["lost", "lost"]
    opened(board, "b").feed(b"@a001,-1024,0\n", SECOND_NS)
    seat = board.snapshot(SECOND_NS).seats[1]
    assert (seat.status, seat.name, seat.source) == ("live", "micro:bit A001", "microbit:radio:A001")


def test_a_line_full_of_names_leaves_room_for_others():
    board = Switchboard(Settings())
    opened(board).feed(b"".join(b"@N%d,0,0\n" % number for number in range(200)), 0)
    assert len(board.sources) == MAX_REMOTES


@given(
    st.lists(st.sampled_from([b"@K4,", b"@", b"512", b",", b"-1", b"\n", GREETING]) | st.binary(max_size=3))
)
def test_any_bytes_give_controls_in_range(pieces):
    board = Switchboard(Settings())
    line = opened(board)
    for piece in pieces:
        line.feed(piece, 0)
    assert -1 <= board.snapshot(0).seats[0].steer <= 1
