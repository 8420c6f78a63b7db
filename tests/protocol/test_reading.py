from anywheel_protocol import SeatState, Snapshot
from anywheel_protocol.reading import Follower

MS = 1_000_000
ELSEWHERE = 10**15  # how far ahead another computer's clock is


def snapshot(time_ns: int, action: int = 0, hub: str = "a") -> Snapshot:
    seat = SeatState(0, "live", "phone", "phone:1", throttle=1.0, presses={"action": action})
    return Snapshot(hub, 1, time_ns, [seat])


def test_presses_come_once_and_a_new_hub_is_a_new_baseline() -> None:
    follower, seen = Follower(), []
    for action, hub in ((7, "a"), (9, "a"), (9, "a"), (20, "b"), (21, "b")):
        follower.update(snapshot(0, action, hub), 0, 0)
        seen.append(follower.read(0).seat(0).presses)
    assert seen == [{}, {"action": 2}, {}, {}, {"action": 1}]


def test_a_silent_hub_turns_neutral_after_250_ms() -> None:
    follower = Follower()
    follower.update(snapshot(0), 0, 0)
    assert follower.read(249 * MS).seat(0).throttle == 1
    reading = follower.read(250 * MS)
    assert (reading.connected, reading.seat(0).status, reading.seat(0).throttle) == (False, "lost", 0)
    assert reading.seat(3) == SeatState(seat=3)


def test_a_stalled_reader_tells_old_from_new_on_another_clock() -> None:
    for sent_ms, connected in ((100, False), (1990, True)):
        follower = Follower()
        follower.update(snapshot(ELSEWHERE), 0, MS)
        follower.update(snapshot(ELSEWHERE + sent_ms * MS), MS, 2000 * MS)
        assert follower.read(2000 * MS).connected == connected


def test_a_first_snapshot_on_another_clock_is_fresh_only_if_the_hub_is_up() -> None:
    for hub_is_up in (False, True):
        follower = Follower()
        follower.update(snapshot(ELSEWHERE), 0, 2000 * MS, hub_is_up)
        assert follower.read(2000 * MS).connected == hub_is_up


def test_clocks_may_drift_apart() -> None:
    for drift in (0.9, 1.1):
        follower = Follower()
        for now_ns in range(0, 10_000 * MS, 40 * MS):
            follower.update(snapshot(round(now_ns * drift)), now_ns - 40 * MS, now_ns)
            assert follower.read(now_ns).connected
        assert not follower.read(now_ns + 250 * MS).connected
