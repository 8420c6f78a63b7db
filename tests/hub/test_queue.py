"""What visitors meet in the queue, with a clock that the test turns."""

from functools import partial

import pytest

from anywheel_hub.links.stalls import StallWatch
from anywheel_hub.sources.phone import short_name
from anywheel_hub.switchboard import MAX_KNOWN_PHONES, MAX_SOURCES
from anywheel_protocol import Feedback
from anywheel_protocol.phone_messages import Refused, Welcome
from tests.rigs.bench import CODE, Bench


def idle(bench, names, **fields):
    return [partial(bench.phone, name, **fields) for name in names]


def driving(bench, names):
    return idle(bench, names, y=1)


def drivers(bench):
    return [seat.name for seat in bench.board.snapshot(bench.now_ns).seats]


def test_a_nudge_from_further_back_passes_nobody():
    bench = Bench()
    bench.run(1, *idle(bench, "ABC"))
    bench.run(18, *idle(bench, "AB"), *driving(bench, "C"))
    assert (drivers(bench), bench.queue()) == (["A"], ["B", "C"])
    bench.run(2, *idle(bench, "AB"), *driving(bench, "C"))
    assert (drivers(bench), bench.queue()) == (["B"], ["C", "A"])


def test_the_first_phone_is_called_to_the_idle_keyboards_seat():
    bench = Bench()
    bench.run(1, bench.keys)
    bench.phone("A")
    assert (drivers(bench), bench.status("A").prompt) == (["A"], "start")


def test_a_driver_who_stops_is_warned_and_the_next_is_called():
    bench = Bench()
    bench.run(1, *driving(bench, "A"), *idle(bench, "B"))
    bench.run(6, *idle(bench, "AB"))
    assert (bench.status("A").prompt, round(bench.status("A").idle_left_s)) == ("still_there", 4)
    bench.run(4.1, *idle(bench, "AB"))
    assert [bench.status(name).prompt for name in "AB"] == ["join", "start"]
    bench.phone("A", y=1)
    assert bench.queue() == ["A"]


def test_one_newcomer_moves_only_one_of_four_drivers_who_have_stopped():
    bench = Bench(seats=4)
    bench.run(1, *driving(bench, "ABCD"))
    bench.run(60, *idle(bench, "ABCD"))
    bench.run(60, *idle(bench, "ABCDE"))
    assert drivers(bench) == ["E", "B", "C", "D"]


def test_a_phone_left_lying_askew_does_not_keep_its_seat():
    bench = Bench()
    bench.phone("A", y=1)
    bench.run(31, *idle(bench, "A", x=1, tilt=[0.6, 0]), *idle(bench, "B"))
    assert drivers(bench) == ["B"]


def test_with_five_phones_on_four_seats_each_sits_out_in_turn_and_the_rest_keep_their_cars():
    bench = Bench(seats=4, rules={"turn_s": 30})
    bench.run(1, *driving(bench, "ABCDE"))
    assert [bench.seat(n).turn_left_s is not None for n in range(4)] == [True, False, False, False]
    seen = []
    for _ in range(5):
        bench.run(30.2, *driving(bench, "ABCDE"), step_s=0.1)
        seen.append("".join(drivers(bench)))
    assert seen == ["EBCD", "EACD", "EABD", "EABC", "DABC"]


def test_a_driver_who_is_skipped_does_not_get_the_car_whose_turn_was_about_to_end():
    bench = Bench(seats=2, rules={"turn_s": 30})
    bench.run(29, *driving(bench, "ABC"))
    bench.board.seating.skip_turn(bench.board.seating.seats[1], bench.now_ns)
    bench.run(29, *driving(bench, "ABC"))
    assert drivers(bench) == ["A", "C"]


def test_turns_that_end_together_go_to_those_who_waited():
    bench = Bench(seats=4, rules={"turn_s": 30})
    bench.run(31, *driving(bench, "ABCDEF"))
    assert (drivers(bench), bench.queue()) == (["E", "F", "C", "D"], ["A", "B"])


def test_a_call_has_a_deadline_and_the_turn_starts_at_the_first_touch():
    bench = Bench(rules={"turn_s": 120})
    bench.run(1, *driving(bench, "A"), *idle(bench, "BC"))
    bench.board.seating.skip_turn(bench.board.seating.seats[0], bench.now_ns)
    bench.run(15, *idle(bench, "ABC"))
    seat = bench.seat()
    assert (seat.name, seat.called, round(seat.idle_left_s), seat.turn_left_s) == ("B", True, 5, None)
    bench.run(1, *driving(bench, "B"), *idle(bench, "AC"))
    assert (bench.seat().called, round(bench.seat().turn_left_s)) == (False, 119)


def test_a_missed_call_goes_to_the_back_and_a_second_one_out_of_the_queue():
    bench = Bench(rules={"turn_s": 5})
    everyone = (*idle(bench, "A"), *driving(bench, "B"))
    bench.run(21, *everyone)
    assert (bench.queue(), bench.status("A").prompt) == (["A"], "missed")
    bench.run(26, *everyone)
    assert (drivers(bench), bench.queue(), bench.status("A").prompt) == (["B"], [], "join")


def test_a_board_that_is_still_held_down_does_not_take_back_the_seat_of_a_called_phone():
    bench = Bench(rules={"turn_s": 5})
    bench.run(20, partial(bench.serial, b"0,1\n"), *idle(bench, "A"))
    assert drivers(bench) == ["A"]


def test_a_phone_left_on_the_desk_soon_stops_asking_for_the_keyboards_seat():
    bench = Bench()
    for _ in range(2):
        bench.run(14, bench.keys, *idle(bench, "A"))
        assert drivers(bench) == ["A"]
        bench.keys("up")
        assert drivers(bench) == ["Keyboard"]
    bench.run(60, bench.keys, *idle(bench, "A"))
    assert drivers(bench) == ["Keyboard"]


def test_with_takeover_off_a_call_lasts_one_turn_and_a_driver_may_stand_still():
    bench = Bench(rules={"takeover": False, "turn_s": 60})
    bench.run(59, *idle(bench, "AB"))
    assert drivers(bench) == ["A"]
    bench.run(2, *idle(bench, "A"), *driving(bench, "B"))
    bench.run(55, *idle(bench, "AB"))
    assert drivers(bench) == ["B"]


def test_a_locked_screen_keeps_its_place_and_is_passed_over_only_while_away():
    bench = Bench(rules={"turn_s": 60})
    bench.run(1, *driving(bench, "ABCD"))
    bench.run(8, *driving(bench, "ACD"))
    assert (bench.queue(), bench.status("C").prompt) == (["B", "C", "D"], "be_ready")
    bench.run(60, *driving(bench, "ACD"))
    assert (drivers(bench), bench.queue()) == (["C"], ["B", "D", "A"])
    bench.run(60, *driving(bench, "ABCD"))
    assert drivers(bench) == ["B"]


def test_a_screen_that_locks_as_it_is_called_goes_back_to_the_head():
    bench = Bench()
    bench.run(1, *idle(bench, "ABC"))
    bench.run(6, *idle(bench, "BC"))
    assert (drivers(bench), bench.queue()) == (["B"], ["A", "C"])


def test_a_driver_who_drops_out_gets_the_same_car_back_if_it_is_free():
    bench = Bench(seats=2)
    bench.run(1, *driving(bench, "AB"))
    bench.run(8)
    bench.phone("B")
    assert drivers(bench) == ["", "B"]


@pytest.mark.parametrize(("away_s", "driver"), [(8, "A"), (45, "A"), (51, "B")])
def test_a_driver_who_is_setting_up_tilt_keeps_the_seat_for_a_while(away_s, driver):
    bench = Bench()
    bench.phone("A", y=1)
    bench.phone("A", busy=True)
    bench.run(away_s, *driving(bench, "B"))
    bench.hello("A")
    bench.run(4, *idle(bench, "A"), *driving(bench, "B"))
    assert drivers(bench) == [driver]


def test_after_a_restart_the_phone_that_is_back_first_passes_nobody():
    bench = Bench(seats=2, rules={"turn_s": 60})
    bench.run(20, partial(bench.keys, "up"), *driving(bench, "ABCD"))
    bench.restart()
    bench.run(2, *driving(bench, "D"))
    bench.run(1, *driving(bench, "DCBA"))
    assert (drivers(bench), bench.queue()) == (["B", "A"], ["C", "D"])
    assert bench.seat(1).turn_left_s == pytest.approx(40, abs=1.5)


def test_after_a_restart_with_fewer_seats_the_drivers_left_over_are_next():
    bench = Bench(seats=2)
    bench.run(1, *driving(bench, "ABC"))
    bench.restart(seats=1)
    assert (drivers(bench), bench.queue()) == (["A"], ["B", "C"])


def test_after_a_new_code_a_driver_can_say_hello_with_the_old_one_and_a_stranger_cannot():
    bench = Bench()
    bench.phone("A", y=1)
    bench.pairing.code = "1111"
    assert isinstance(bench.datagram(type="hello", code=CODE, id="id-of-A", name="Ana"), Welcome)
    assert (drivers(bench), bench.hello("B")) == (["Ana"], Refused("wrong code"))


def test_removed_phones_stay_out_when_all_are_disconnected_and_after_a_restart():
    bench = Bench()
    bench.run(1, *idle(bench, "AB"))
    bench.board.sources["phone:2"].removed = True
    bench.pairing.code = "1111"
    bench.pairing.unpair_all(bench.now_ns)
    bench.restart()
    assert (bench.hello("A"), bench.hello("B", "1111")) == (Refused("wrong code"), Refused("removed"))


def test_while_the_only_seat_is_locked_the_queue_is_told_so():
    bench = Bench()
    bench.command("lock", host=True)
    bench.run(1, *idle(bench, "AB"))
    assert (bench.seat().locked, bench.status("A").prompt) == (True, "paused")
    bench.command("lock", host=True, locked=False)
    bench.run(0.1, *idle(bench, "BA"))
    assert drivers(bench) == ["A"]


def test_a_full_house_of_phones_leaves_room_for_the_keyboard():
    bench = Bench()
    for number in range(MAX_SOURCES):
        bench.phone(str(number))
    assert bench.hello("Late") == Refused("hub is full")
    bench.keys("up")
    assert drivers(bench) == ["Keyboard"]


def test_phones_that_have_left_make_room_from_the_longest_away():
    bench = Bench()
    for number in range(MAX_KNOWN_PHONES + 1):
        bench.run(0.5, *driving(bench, ["Driver"]), *idle(bench, [str(number)]), step_s=0.25)
    assert bench.queue() == [str(number) for number in range(2, MAX_KNOWN_PHONES + 1)]


def test_a_phone_with_no_name_has_a_short_one_of_its_own():
    bench = Bench()
    bench.phone("")
    bench.phone("李雷")
    assert (drivers(bench), bench.status("李雷").short_name) == (["Panda"], "Koala")
    assert len({short_name(number) for number in range(1, 1000)}) == 999


def test_a_phone_that_takes_over_is_not_shown_the_last_drivers_speed():
    bench = Bench(rules={"turn_s": 1})
    report = lambda: bench.board.take_feedback(Feedback(0, 30.0, 1.0), bench.now_ns)  # noqa: E731
    bench.run(2, *driving(bench, "A"), *idle(bench, "B"), report)
    assert (bench.status("B").seat, bench.status("B").speed_mps, bench.status("B").rumble) == (0, 0, 0)
    bench.phone("B", y=1)
    assert bench.status("B").speed_mps == 30


def test_a_stall_puts_controls_at_rest_though_the_monotonic_clock_slept_through_it():
    bench, wall_s = Bench(), [0.0]
    stalls = StallWatch(lambda: bench.board.resume(bench.now_ns), lambda: wall_s[0])
    bench.board.is_behind = stalls.is_behind
    stalls.tick()
    bench.phone("A", y=1)
    wall_s[0] += 30
    throttles = []
    for _ in range(9):
        stalls.tick()
        bench.phone("A", y=1, presses={"reset": 1})
        throttles.append(bench.seat().throttle)
        wall_s[0] += 0.04
    assert (throttles, bench.seat().presses.get("reset")) == ([0] * 7 + [1] * 2, None)


def test_after_a_restart_the_keyboard_soon_has_the_seat_of_a_phone_that_never_returns():
    bench = Bench()
    bench.run(1, *driving(bench, "A"))
    bench.restart()
    bench.run(2.5, partial(bench.keys, "up"))
    assert drivers(bench) == ["A"]
    bench.run(1, partial(bench.keys, "up"))
    assert (bench.seat().kind, bench.seat().throttle > 0) == ("keyboard", True)
