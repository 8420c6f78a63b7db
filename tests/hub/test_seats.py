from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.switchboard import MAX_SOURCES
from tests.rigs.bench import Bench


def test_empty_seats_go_to_the_first_sources_that_send() -> None:
    bench = Bench(seats=3)
    bench.serial(b"0,0\n")
    bench.keys()
    assert [bench.seat(n).kind for n in range(3)] == ["microbit", "keyboard", None]
    assert bench.seat(2).status == "waiting"


def test_a_lost_holder_keeps_its_seat_for_five_seconds() -> None:
    bench = Bench()
    bench.script(y=1.0)
    bench.run(5.3, lambda: bench.keys("up"))
    assert (bench.seat().kind, bench.seat().status) == ("script", "lost")
    bench.run(0.2, lambda: bench.keys("up"))
    assert bench.seat().kind == "keyboard"


@pytest.mark.parametrize(
    ("line", "kind"), [(b"200,0\n", "keyboard"), (b"320,0\n", "microbit"), (b"0,1\n", "microbit")]
)
def test_a_holder_that_never_acted_yields_to_a_deliberate_act(line: bytes, kind: str) -> None:
    bench = Bench()
    bench.keys("lalt")
    bench.serial(b"0,0\n" + line)
    assert bench.seat().kind == kind


def test_the_press_that_takes_a_seat_counts_and_totals_never_fall() -> None:
    bench = Bench()
    bench.serial(b"900,0\n")
    bench.keys("enter")
    assert (bench.seat().kind, bench.seat().presses) == ("keyboard", {"right": 1, "action": 1})


@pytest.mark.parametrize(("kind", "patience_s"), [("script", 3), ("phone", 10)])
def test_a_holder_that_has_acted_yields_only_when_idle(kind: str, patience_s: float) -> None:
    bench = Bench()
    newcomer = partial(bench.script if kind == "script" else bench.phone, "Blue", y=1.0)
    bench.run(12, lambda: bench.keys("up"), newcomer)
    bench.run(patience_s - 0.1, bench.keys, newcomer)
    assert bench.seat().kind == "keyboard"
    bench.run(0.2, bench.keys, newcomer)
    assert bench.seat().kind == kind


def test_a_holder_that_has_acted_never_yields_to_tilt() -> None:
    bench = Bench()
    bench.keys("up")
    bench.run(20, bench.keys, lambda: bench.serial(b"-900,0\n900,0\n"))
    assert bench.seat().kind == "keyboard"


def test_the_head_of_the_queue_goes_first_and_has_time_to_start() -> None:
    bench = Bench()
    bench.phone("A", y=1)
    others = (partial(bench.phone, "B"), partial(bench.phone, "C", y=1), partial(bench.keys, "up"))
    bench.run(1, *others)
    assert bench.queue() == ["B", "C"]
    bench.run(5, *others)
    assert (bench.seat().name, bench.queue()) == ("B", ["C"])


def test_a_phone_that_leaves_loses_its_place_after_five_minutes() -> None:
    bench = Bench()
    driver = partial(bench.phone, "A", y=1)
    bench.run(1, driver, partial(bench.phone, "B"), partial(bench.phone, "C"))
    bench.run(299, driver, partial(bench.phone, "C"), step_s=0.3)
    assert bench.queue() == ["B", "C"]
    bench.run(2, driver, partial(bench.phone, "C"))
    assert bench.queue() == ["C"]


def test_turns_run_only_while_somebody_waits() -> None:
    bench = Bench(rules={"turn_s": 30})
    first, second = partial(bench.phone, "A", y=1), partial(bench.phone, "B", y=1)
    bench.run(40, first)
    assert bench.seat().turn_left_s is None
    bench.run(10, first, second)
    assert bench.seat().turn_left_s == pytest.approx(20, abs=0.1)
    bench.run(20.1, first, second)
    assert (bench.seat().name, bench.queue()) == ("B", ["A"])


def test_pinning_cycles_through_the_kinds_connected_or_not() -> None:
    bench = Bench()
    seen = []
    for _ in range(6):
        bench.run(0.1, lambda: bench.keys("up"), lambda: bench.serial(b"0,0\n"))
        bench.command("pin", cycle=True)
        seen.append((bench.seat().pinned, bench.seat().kind, bench.seat().status))
    assert seen == [
        ("keyboard", "keyboard", "live"),
        ("xr", "xr", "waiting"),
        ("microbit", "microbit", "live"),
        ("phone", "phone", "waiting"),
        ("gamepad", "gamepad", "waiting"),
        (None, None, "waiting"),
    ]


def test_pinning_fetches_the_source_from_another_seat() -> None:
    bench = Bench(seats=2)
    bench.keys()
    bench.serial(b"0,0\n")
    bench.command("pin", kind="microbit")
    bench.keys()
    assert [bench.seat(n).kind for n in range(2)] == ["microbit", "keyboard"]


def test_assign_moves_a_source_into_a_seat() -> None:
    bench = Bench()
    bench.phone("A", y=1)
    bench.script()
    assert bench.command("assign", source="script:s").ok
    bench.phone("A", y=1)
    assert (bench.seat().kind, bench.queue()) == ("script", ["A"])


def test_a_lock_overrides_every_rule_until_its_program_goes_silent() -> None:
    bench = Bench()
    bench.keys("up")
    bench.script()
    assert bench.command("lock", source="script:s").ok
    bench.run(20, lambda: bench.keys("up"), lambda: bench.commands.heard(b"one", bench.now_ns))
    for name, args in (("pin", {"cycle": True}), ("assign", {"source": None}), ("lock", {"locked": False})):
        assert "lock" in str(bench.command(name, b"other", **args).error)
    bench.run(4.8, lambda: bench.keys("up"))
    assert (bench.seat().kind, bench.seat().status, bench.seat().locked) == ("script", "lost", True)
    bench.run(0.4, lambda: bench.keys("up"))
    assert (bench.seat().kind, bench.seat().locked) == ("keyboard", False)


def test_a_shaping_override_lapses() -> None:
    bench = Bench()
    assert bench.command("set_shaping", kind="script", invert=True).result["invert"]
    bench.run(4.9, lambda: bench.script(x=0.5))
    assert bench.seat().steer == -0.5
    bench.run(0.2, lambda: bench.script(x=0.5))
    assert bench.seat().steer == 0.5


@pytest.mark.parametrize(
    ("name", "args", "words"),
    [
        ("fly", {}, "set_shaping"),
        ("pin", {"kind": "joystick"}, "microbit"),
        ("pin", {"seat": -1}, "from 0 to 0"),
        ("assign", {"source": "nobody"}, "no source"),
        ("lock", {"sate": 0}, "Did you mean seat"),
        ("set_shaping", {"kind": "phone", "dead_zone": float("nan")}, "from 0 to 0.9"),
    ],
)
def test_a_bad_command_is_explained(name: str, args: dict[str, object], words: str) -> None:
    reply = Bench().command(name, b"one", **args)
    assert not reply.ok
    assert words in str(reply.error)


def test_sources_beyond_the_limit_are_refused_until_some_are_lost() -> None:
    bench = Bench()
    for number in range(MAX_SOURCES + 6):
        bench.script(str(number))
    assert (len(bench.board.sources), bench.board.dropped) == (MAX_SOURCES, 6)
    bench.run(0.5)
    bench.keys("up")
    assert (len(bench.board.sources), bench.seat().kind) == (MAX_SOURCES, "keyboard")


ACTS = ["A", "B", "C", "keys", "board", "wait", "pin", "assign", "lock"]


@given(st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 1)), max_size=40))
def test_whatever_happens_nobody_has_two_places_and_silence_ends_in_neutral(
    acts: list[tuple[str, int]],
) -> None:
    bench = Bench(seats=2, rules={"turn_s": 1})
    for act, n in acts:
        if act == "keys":
            bench.keys(*["up"] * n)
        elif act == "board":
            bench.serial(b"0,%d\n" % n)
        elif act == "wait":
            bench.run(6 if n else 0.3, step_s=0.3)
        elif act == "pin":
            bench.command("pin", seat=n, cycle=True)
        elif act in ("assign", "lock"):
            bench.command(act, seat=n, source="phone:1")
        else:
            bench.phone(act, y=n)
        snapshot = bench.board.snapshot(bench.now_ns)
        places = [seat.source for seat in snapshot.seats if seat.source] + [w.source for w in snapshot.queue]
        assert len(places) == len(set(places))
        assert all(seat.pinned in (None, seat.kind) for seat in snapshot.seats)
    bench.run(2.6, step_s=0.5)
    assert [bench.seat(n).throttle for n in range(2)] == [0, 0]
