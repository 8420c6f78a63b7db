from collections.abc import Callable
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from anywheel_hub.shaping.axis import shape_axis
from anywheel_hub.shaping.chord import Chord
from anywheel_hub.shaping.ramp import Ramp
from anywheel_protocol import Sample
from tests.rigs.bench import Bench

dead_zones = st.floats(0, 0.9)
curves = st.floats(0.2, 5)


@given(st.floats(), dead_zones, curves)
def test_an_axis_is_bounded_and_symmetric(value: float, dead_zone: float, curve: float) -> None:
    shaped = shape_axis(value, dead_zone, curve)
    assert -1 <= shaped <= 1
    assert shape_axis(-value, dead_zone, curve) == -shaped


@given(st.floats(-2, 2), st.floats(0, 1), dead_zones)
def test_an_axis_rises_without_a_step(value: float, more: float, dead_zone: float) -> None:
    rise = shape_axis(value + more, dead_zone) - shape_axis(value, dead_zone)
    assert 0 <= rise <= more / (1 - dead_zone) + 1e-9


@given(st.lists(st.tuples(st.floats(-1, 1), st.integers(0, 500)), max_size=8), st.floats(0.1, 10))
def test_a_ramp_keeps_to_its_rate_and_arrives(moves: list[tuple[float, int]], rate: float) -> None:
    ramp, now_ms, values = Ramp(), 0, [0.0]
    for target, hold_ms in moves:
        ramp.aim(target, now_ms * 10**6, rate, rate)
        values += [ramp.at((now_ms + ms) * 10**6) for ms in range(1, hold_ms + 1)]
        now_ms += hold_ms
    assert all(abs(after - before) <= rate / 1000 + 1e-6 for before, after in pairwise(values))
    assert ramp.at((now_ms + 21_000) * 10**6) == (moves[-1][0] if moves else 0)


@given(st.lists(st.tuples(st.integers(-1, 1), st.booleans(), st.integers(1, 40)), max_size=8))
def test_chords_are_the_same_at_any_line_rate(moves: list[tuple[int, bool, int]]) -> None:
    def presses(repeat: bool) -> list[str]:
        chord, line, pressed = Chord(), 0, []
        for ab, both, lines in [*moves, (0, False, 1)]:
            for offset in range(lines if repeat else 1):
                pressed += chord.update(ab, both, (line + offset) * 20_000_000, 0.12, 0.6)[1]
            line += lines
        return pressed

    assert presses(repeat=True) == presses(repeat=False)


@pytest.mark.parametrize("rate_hz", [5, 25, 150, 1000])
def test_keys_ramp_at_three_a_second_at_any_rate(rate_hz: int) -> None:
    bench = Bench()
    bench.run(0.2, lambda: bench.keys("w", "left"), step_s=1 / rate_hz)
    assert (bench.seat().throttle, bench.seat().steer) == approx((0.6, -0.6))
    bench.run(0.3, lambda: bench.keys("d"), step_s=1 / rate_hz)
    assert (bench.seat().throttle, bench.seat().steer) == approx((0.0, 0.3))


def test_key_taps_are_presses_and_a_heartbeat_is_not() -> None:
    bench = Bench()
    for keys in (["enter"], ["enter"], [], ["enter", "m", "space", "q"]):
        bench.keys(*keys)
    assert bench.seat().presses == {"action": 2, "mode": 1, "handbrake": 1}
    assert bench.seat().held == ("action", "mode", "handbrake")
    assert bench.seat().raw == {"keys": ["enter", "m", "space", "q"]}


def test_keys_can_be_rebound() -> None:
    bench = Bench(keyboard={"keys": {"up": ["Z"], "left": "q"}})
    bench.run(1, lambda: bench.keys("z", "q"))
    assert (bench.seat().throttle, bench.seat().steer) == (1, -1)
    assert bench.command("info").result["keys"]["up"] == ["z"]


@pytest.mark.parametrize(("x", "steer"), [(0, 0), (102, 0), (512, 0.4444), (-1024, -1), (2040, 1)])
def test_microbit_tilt_steers(x: int, steer: float) -> None:
    bench = Bench()
    bench.serial(b"%d,0\n" % x)
    assert bench.seat().steer == approx(steer, abs=1e-4)
    assert bench.seat().tilt is None


def test_microbit_tilt_needs_y() -> None:
    bench = Bench()
    bench.serial(b"512,0,-256\n")
    assert bench.seat().tilt == (0.5, -0.25)


def test_curve_and_invert_shape_the_steering() -> None:
    bench = Bench(script={"curve": 2, "invert": True})
    bench.script(x=0.5, y=-3.0)
    assert (bench.seat().steer, bench.seat().throttle, bench.seat().brake) == (-0.25, 0, 1)


@pytest.mark.parametrize(("release_per_s", "left"), [(0, 0.0), (2, 0.7)])
def test_microbit_pedals_rise_slowly_and_release_as_set(release_per_s: float, left: float) -> None:
    bench = Bench(microbit={"pedal_release_per_s": release_per_s})
    bench.run(0.5, lambda: bench.serial(b"0,1\n"))
    assert bench.seat().throttle == approx(0.9)
    bench.run(0.1, lambda: bench.serial(b"0,-1\n"))
    assert (bench.seat().throttle, bench.seat().brake) == approx((left, 0.18))


@pytest.mark.parametrize(
    ("moves", "presses"),
    [
        ([(b"0,1,0,0", 0.04), (b"0,0,0,1", 0.2), (b"0,-1,0,0", 0.3)], {"action": 1}),
        ([(b"0,-1,0,0", 0.04), (b"0,0,0,1", 0.8)], {"mode": 1}),
        ([(b"0,1,0,0", 0.04)], {"up": 1}),
        ([(b"0,-1,0,0", 1.0)], {"down": 1}),
        ([(b"0,1", 0.04), (b"0,-1", 0.04)], {"up": 1, "down": 1}),
    ],
)
def test_microbit_buttons(moves: list[tuple[bytes, float]], presses: dict[str, int]) -> None:
    bench = Bench()
    for line, seconds in [*moves, (b"0,0,0,0", 0.1)]:
        bench.run(seconds, lambda line=line: bench.serial(line + b"\n"))  # type: ignore[misc]
    assert bench.seat().presses == presses


def test_an_axis_presses_with_hysteresis() -> None:
    bench = Bench()
    for x in (0.39, 0.4, 0.3, 0.45, 0.25, 0.5, -0.5):
        bench.script(x=x)
    assert bench.seat().presses == {"right": 2, "left": 1}


def test_a_button_with_a_total_is_not_counted_twice() -> None:
    bench = Bench()
    bench.script(held=["action", "horn"], presses={"action": 1, "horn": 1})
    bench.script(presses={"action": 3})
    assert bench.seat().presses == {"action": 3}


def test_presses_from_before_the_hub_started_are_not_counted() -> None:
    bench = Bench()
    bench.board.forward(Sample("keyboard", "w", 900, keys=["enter"], presses={"mode": 7}), bench.now_ns)
    assert bench.seat().presses == {}


@pytest.mark.parametrize(
    ("kind", "lost_after_s"), [("keyboard", 0.4), ("script", 0.4), ("phone", 0.4), ("microbit", 0.3)]
)
def test_silence_at_full_throttle_is_neutral_in_time(kind: str, lost_after_s: float) -> None:
    bench = Bench()
    send: Callable[[], object] = {
        "keyboard": lambda: bench.keys("up", "left", "space"),
        "script": lambda: bench.script(x=1.0, y=1.0),
        "phone": lambda: bench.phone("Blue", x=1, y=1, tilt=[1, 0]),
        "microbit": lambda: bench.serial(b"900,1\n"),
    }[kind]
    bench.run(1, send, step_s=0.02)
    send()
    bench.run(lost_after_s - 0.01)
    assert (bench.seat().status, bench.seat().throttle) == ("live", 1)
    bench.run(0.04)
    seat = bench.seat()
    assert (seat.status, seat.steer, seat.throttle, seat.held, seat.tilt) == ("lost", 0, 0, (), None)
