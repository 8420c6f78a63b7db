import random
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import Feedback, codec
from anywheel_protocol.phone_messages import Refused, Welcome
from tests.rigs.bench import CODE, Bench

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["action", "x"]), inner),
    max_leaves=4,
)


def test_a_wrong_code_or_token_gets_no_seat() -> None:
    bench = Bench()
    assert bench.hello("A", code="000000") == Refused("wrong code")
    assert bench.datagram(type="sample", token="made up", seq=1, x=1, y=1) == Refused("unknown token")
    assert bench.seat().status == "waiting"


def test_wrong_guesses_are_rate_limited_without_locking_others_out() -> None:
    bench = Bench()
    bench.hello("Known")
    answers = [bench.hello("Guesser", code=f"{guess:06d}") for guess in range(50)]
    assert answers.count(Refused("wrong code")) == 5
    assert bench.hello("Guesser") == Refused("too many tries")
    assert isinstance(bench.hello("Known"), Welcome)
    assert isinstance(bench.hello("Elsewhere", host="127.0.0.2"), Welcome)
    bench.run(2)
    assert isinstance(bench.hello("Guesser"), Welcome)


def test_guessing_from_many_addresses_is_limited_too() -> None:
    bench = Bench()
    answers = [bench.hello("Guesser", code="000000", host=f"127.0.0.{n}") for n in range(1, 200)]
    assert answers.count(Refused("wrong code")) == 60


def test_loss_and_reordering_lose_no_press_and_the_newest_wins() -> None:
    bench, chance = Bench(), random.Random(1)
    bench.phone("A")
    late = [seq for seq in range(2, 100) if chance.random() > 0.3] + [100]
    chance.shuffle(late)
    for seq in late:
        bench.phone("A", seq=seq, x=seq / 400, presses={"action": seq // 10})
    assert (bench.seat().steer, bench.seat().presses) == (0.25, {"action": 10})


def test_a_known_phone_keeps_its_token_and_seat_and_restarts_its_counts() -> None:
    bench = Bench()
    bench.phone("A", y=1)
    bench.phone("A", seq=500, presses={"action": 4})
    token, source = bench.tokens["A"], bench.seat().source
    assert bench.hello("A") == Welcome(token)
    bench.phone("A", seq=1, x=0.25)
    bench.phone("A", seq=2, x=0.25, presses={"action": 1})
    assert (bench.seat().source, bench.seat().steer, bench.seat().presses["action"]) == (source, 0.25, 5)


@pytest.mark.parametrize(
    "fields",
    [
        {"x": float("nan")},
        {"y": float("inf")},
        {"x": "0,5"},
        {"x": None},
        {"x": True},
        {"tilt": [1]},
        {"v": 2},
        {"pad": "x" * 4096},
    ],
)
def test_a_bad_sample_is_counted_and_does_not_keep_its_phone_alive(fields: dict[str, Any]) -> None:
    bench = Bench()
    bench.phone("A", y=1)
    bench.run(0.48, lambda: bench.phone("A", **fields))
    assert (bench.seat().status, bench.board.sources["phone:1"].dropped) == ("lost", 12)


def test_secrets_stay_out_of_the_stream_and_names_are_harmless() -> None:
    bench = Bench()
    names = ["\x1b[2J<b>x</b>\n" + "y" * 50, "B"]
    for name in names:
        bench.phone(name)
    published = codec.encode(bench.board.snapshot(0))
    assert not any(secret.encode() in published for secret in (CODE, "id-of", *bench.tokens.values()))
    assert bench.seat().name == "?[2J<b>x</b>?" + "y" * 19


def test_status_gives_the_seat_the_place_and_feedback_that_lapses() -> None:
    bench = Bench()
    bench.phone("A")
    bench.phone("B")
    bench.board.take_feedback(Feedback(seat=0, speed_mps=12.5), bench.now_ns)
    statuses = [(s.seat, s.queue_place, s.speed_mps) for s, _ in bench.pairing.statuses(bench.now_ns)]
    assert statuses == [(0, None, 12.5), (None, 1, 0)]
    bench.run(0.25)
    assert [status.speed_mps for status, _ in bench.pairing.statuses(bench.now_ns)] == [0, 0]


@given(st.dictionaries(st.sampled_from(["x", "y", "seq", "tilt", "held", "presses", "token", "v"]), values))
def test_any_sample_leaves_a_snapshot_in_range(fields: dict[str, Any]) -> None:
    bench = Bench()
    bench.phone("A", **fields)
    seat = codec.decode_snapshot(codec.encode(bench.board.snapshot(bench.now_ns))).seats[0]
    assert -1 <= seat.steer <= 1 and 0 <= seat.throttle <= 1 and 0 <= seat.brake <= 1


@given(
    st.sampled_from(["assign", "pin", "lock", "set_shaping", "release_port"]),
    st.dictionaries(
        st.sampled_from(["seat", "source", "kind", "curve", "keys", "seconds"]), values | st.just("keyboard")
    ),
)
def test_any_command_gets_a_reply(name: str, args: dict[str, Any]) -> None:
    reply = Bench().command(name, b"one", **args)
    assert reply.ok or reply.error
