"""Recordings with good checksums and values that no hub or drive would write."""

import json
import math
from contextlib import closing

import pytest
from msgspec import msgpack, structs

from anywheel_hub.recording.played_board import PlayedBoard
from anywheel_hub.recording.records import Header, Heard, Published
from anywheel_hub.settings import Network, Settings
from anywheel_protocol import SeatState, Snapshot, UserError, codec
from anywheel_protocol.messages import Waiting
from anywheel_protocol.recording import Reader, Writer

LIVE = SeatState(0, "live", "phone", "phone:1", "Blue", 0.25, 0.5, 0.0, (0.1, -0.3), ["up"], raw={"x": 0.25})


def board():
    return PlayedBoard(Header("0", "", 0, 1, Settings()), Network())


def played(on=None, queue=(), **changes):
    """The snapshot, as a page reads it, of a recorded seat with these changes."""
    on = on or board()
    on.play(Published(0, Snapshot("recorded", 1, 0, [structs.replace(LIVE, **changes)], list(queue))), 0)
    return json.loads(codec.encode_json(codec.decode_snapshot(codec.encode(on.snapshot(0)))))


def test_a_sound_seat_is_played_to_the_last_digit():
    assert played()["seats"] == [json.loads(codec.encode_json(LIVE))]


@pytest.mark.parametrize(
    ("field", "recorded", "shown"),
    [
        ("steer", math.nan, 0.0),
        ("steer", -math.inf, -1.0),
        ("throttle", 1.00003, 1.0),
        ("brake", -1.0, 0.0),
        ("tilt", (math.nan, 1e300), [0.0, 16.0]),
        ("name", "\x1b[2J", "?[2J"),
        ("presses", {"up": 2**64 - 1, "down": -1}, {"up": 100}),
        ("raw", {"x": 1, "odd": msgpack.Ext(1, b"x"), "deep": [[[[[]]]]]}, {"x": 1}),
    ],
)
def test_a_wild_value_is_played_within_the_streams_limits(field, recorded, shown):
    assert played(**{field: recorded})["seats"][0][field] == shown


def test_a_seat_that_is_not_live_is_played_at_rest():
    seat = played(status="lost")["seats"][0]
    assert (seat["steer"], seat["throttle"], seat["held"]) == (0.0, 0.0, [])


def test_a_name_in_the_queue_cannot_work_a_terminal():
    assert played(queue=[Waiting("phone:2", "\x1b[2J")])["queue"][0]["name"] == "?[2J"


def test_the_largest_total_survives_a_second_pass():
    looping = board()
    played(looping, presses={"up": 2**64 - 1})
    looping.end_pass()
    assert played(looping, presses={"up": 2**64 - 1})["seats"][0]["presses"] == {"up": 200}


def test_a_samples_controls_are_in_range_too():
    playing = board()
    playing.play(Heard(0, "phone:1", "phone", "Blue", 1, 0, {}, math.nan, 9.0, 0.0, ()), 0)
    source = playing.sources["phone:1"]
    assert (source.steer_at(0), source.throttle.at(0)) == (0.0, 1.0)


@pytest.mark.parametrize("key", [None, (1,)])
def test_a_header_with_a_key_that_json_cannot_hold_is_damaged(tmp_path, key):
    Writer(tmp_path / "a.awr", "drive", {"options": {"later": {key: 0}}}, pytest.fail).close()
    with pytest.raises(UserError, match="damaged"):
        Reader(tmp_path / "a.awr", "drive")


def test_a_record_with_such_a_key_is_a_cut(tmp_path):
    with closing(Writer(tmp_path / "a.awr", "drive", {}, pytest.fail)) as writer:
        writer.write({1: b"fine"})
        writer.write(["shaping", 0, {"phone": {"curve": {None: 0}}}])
    reader = Reader(tmp_path / "a.awr", "drive")
    assert (list(reader), reader.cut) == ([{1: b"fine"}], True)
