from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from anywheel_hub.settings import Shaping
from anywheel_hub.shaping.delay import MOST_WAITING, DelayLine, delay_ns
from anywheel_protocol import HandPose, Sample
from tests.rigs.bench import Bench

MS = 10**6
shapings = st.builds(
    Shaping, delay_ms=st.floats(0, 2000), jitter_ms=st.floats(0, 1000), jitter_seed=st.integers(0, 2**32)
)


def due_times(shaping, times_ns):
    line, due = DelayLine(), []
    for number, time_ns in enumerate(times_ns):
        line.put(number, time_ns, shaping)
    while (due_ns := line.due_ns) is not None:
        assert line.release(due_ns - 1) == []
        due += [(number, due_ns) for number in line.release(due_ns)]
    return due


@given(shapings, st.lists(st.integers(0, 5000 * MS), max_size=30).map(sorted))
def test_samples_keep_their_order_and_stay_within_the_jitter(shaping, times_ns):
    due = due_times(shaping, times_ns)
    assert [number for number, _ in due] == [*range(len(times_ns))]
    for came_ns, (_, due_ns) in zip(times_ns, due, strict=True):
        assert due_ns >= came_ns
        assert abs((due_ns - came_ns) / MS - shaping.delay_ms) <= shaping.jitter_ms + 1e-3


@given(st.lists(st.tuples(shapings, st.integers(0, 50 * MS)), max_size=10))
def test_changing_the_settings_reorders_nothing(changes):
    line, now_ns, released = DelayLine(), 0, []
    for number, (shaping, gap_ns) in enumerate(changes):
        now_ns += gap_ns
        line.put(number, now_ns, shaping)
        released += line.release(now_ns)
    assert released + line.release(now_ns + 3001 * MS) == [*range(len(changes))]


@pytest.mark.parametrize("every_ms", [5, 50])
def test_jitter_leaves_the_mean_alone_at_any_rate(every_ms):
    times_ns = range(0, 20_000 * MS, every_ms * MS)
    due = due_times(Shaping(delay_ms=200, jitter_ms=40), times_ns)
    delays_ms = [(due_ns - times_ns[number]) / MS for number, due_ns in due]
    assert fmean(delays_ms) == approx(200, abs=4)
    assert min(delays_ms) < 170 and max(delays_ms) > 230


def test_the_seed_decides_the_jitter():
    def wander(seed):
        return [
            delay_ns(Shaping(delay_ms=200, jitter_ms=50, jitter_seed=seed), n * 70 * MS) for n in range(9)
        ]

    assert wander(1) == wander(1) != wander(2)


def test_a_flood_leaves_early():
    line = DelayLine()
    for number in range(MOST_WAITING + 2):
        line.put(number, 0, Shaping(delay_ms=100))
    assert line.release(0) == [0, 1]


def hands(bench, on):
    turned = HandPose((0.18, -0.05 * on, 0.0), tracked=True, grip=1.0, trigger=float(on))
    bench.board.forward(Sample("xr", "h", bench.now_ns, right=turned), bench.now_ns)


SENDERS = {
    "keyboard": lambda bench, on: bench.keys(*(("up", "right", "space") if on else ())),
    "microbit": lambda bench, on: bench.serial(b"600,1,300,0\n" if on else b"0,0,0,0\n"),
    "phone": lambda bench, on: bench.phone("Ana", x=0.5 * on, y=0.8 * on),
    "script": lambda bench, on: bench.script(x=0.5 * on, y=-0.7 * on, held=["action"] * on),
    "xr": hands,
}


def seen(kind, pattern, **shaping):
    bench, states = Bench(**{kind: shaping}), []
    assert bench.command("pin", kind=kind).ok
    for on in pattern:
        SENDERS[kind](bench, on)
        for _ in range(2):
            it = bench.seat()
            states.append((it.steer, it.throttle, it.brake, it.tilt, it.held, dict(it.presses), it.raw))
            bench.run(0.01)
    return states


@pytest.mark.parametrize("kind", SENDERS)
def test_every_kind_does_exactly_the_same_200_ms_later(kind):
    pattern = [False] * 3 + [True] * 12 + [False] * 5 + [True] * 2 + [False] * 25
    prompt, late = seen(kind, pattern), seen(kind, pattern, delay_ms=200)
    assert any(state[0] for state in prompt)
    assert late[20:] == prompt[:-20]
    assert all(state[:3] == (0, 0, 0) for state in late[:20])


@given(st.floats(1, 2000), st.floats(0, 1000), st.integers(1, 80))
def test_silence_ends_in_neutral_on_time_and_nothing_old_returns(delay_ms, jitter_ms, samples):
    bench = Bench(script={"delay_ms": delay_ms, "jitter_ms": jitter_ms})
    for total in range(1, samples + 1):
        bench.run(0.04)
        bench.script(x=1.0, y=1.0, presses={"action": total})
    bench.run(0.4)
    seat = bench.seat()
    assert (seat.status, seat.steer, seat.throttle, seat.presses["action"]) == ("lost", 0, 0, samples)
    for _ in range(16):
        bench.script()
        assert bench.seat().throttle == 0
        bench.run(0.2)


def test_a_delayed_press_keeps_the_time_at_which_it_came():
    bench = Bench(script={"delay_ms": 200})
    bench.script(held=["action"])
    came_ns = bench.now_ns
    assert bench.board.next_due_ns() == came_ns + 200 * MS
    bench.run(0.2)
    assert bench.seat().press_times_ns == {"action": (came_ns,)}
    assert bench.board.next_due_ns() is None


@pytest.mark.parametrize(("line", "button"), [(b"0,1,0,0\n", "up"), (b"0,0,0,1\n", "action")])
def test_a_microbit_press_is_timed_from_the_button_going_down(line, button):
    bench = Bench()
    down_ns = bench.now_ns
    bench.run(0.2, lambda: bench.serial(line), step_s=0.02)
    bench.serial(b"0,0,0,0\n")
    assert bench.seat().press_times_ns == {button: (down_ns,)}


def test_a_script_with_its_own_clock_is_ramped_and_delayed_by_that():
    bench = Bench(script={"delay_ms": 200, "steer_ramp_per_s": 2})
    for _ in range(2):  # a second run starts its clock again
        steering = []
        for frame in range(9):
            bench.script(x=1.0, clock_ns=frame * 100 * MS)
            bench.run(0.001)
            steering.append(bench.seat().steer)
        assert steering == approx([0, 0, 0, 0.2, 0.4, 0.6, 0.8, 1, 1])
    assert (bench.seat().sample_seq, bench.board.next_due_ns()) == (18, None)


def test_a_ramp_under_jitter_never_turns_back():
    steering = [state[0] for state in seen("keyboard", [True] * 40, delay_ms=100, jitter_ms=80)]
    assert all(after >= before for before, after in pairwise(steering)) and steering[-1] == 1


@given(st.lists(st.tuples(st.none() | st.integers(0, 2**63 - 1), st.floats(-1, 1)), max_size=8), shapings)
def test_no_clock_that_a_script_gives_takes_its_controls_out_of_range(samples, shaping):
    bench = Bench(
        script={"delay_ms": shaping.delay_ms, "jitter_ms": shaping.jitter_ms, "steer_ramp_per_s": 1}
    )
    for clock_ns, x in samples:
        bench.script(x=x, clock_ns=clock_ns)
        bench.run(0.01)
        assert -1 <= bench.seat().steer <= 1
