"""Rounds, as visitors and their host meet them. A stand-in for the program asks for them."""

import csv
import io

import pytest

from anywheel_hub.results import Results
from anywheel_hub.results_file import ResultsFile
from anywheel_hub.results_table import results_csv
from anywheel_hub.round_seating import ANSWER_S, CALL_S, SETTLE_S
from tests.rigs.rounds import Hall


def test_the_first_in_the_queue_are_called_and_play_once_they_are_ready():
    hall = Hall(2, "ABC")
    assert (hall.seated(), hall.status("A").prompt, hall.status("C").prompt) == ("AB", "start", "next")
    hall.touch("AB")
    hall.wait(SETTLE_S - 1)
    assert hall.status("A").round.starts_in_s == pytest.approx(1, abs=0.3) and not hall.round.held
    hall.wait(1.5)
    assert hall.round.held and hall.players() == "AB"


def test_a_result_gives_place_time_and_rank_and_asks_whether_to_queue_again():
    hall = Hall(2, "ABCD")
    hall.play(A=50, B=60)
    hall.play(C=55, D=None)
    status = hall.status("B")
    result = status.result
    assert (status.prompt, status.queue_place) == ("join", None)
    assert (result.place, result.seconds, result.rank, result.ranked) == (2, 60, 3, 3)
    assert (hall.status("D").result.seconds, hall.status("D").result.rank) == (None, None)


def test_a_thumb_that_stays_on_the_throttle_after_the_finish_is_no_answer():
    hall = Hall(1, "AB")
    hall.habits["A"] = {"y": 1}
    hall.play(A=50)
    hall.wait(5)
    assert hall.status("A").prompt == "join"
    hall.habits["A"] = {}
    hall.wait(0.5)
    hall.touch("A")
    assert hall.queue() == ["A"]


def test_a_newcomer_goes_ahead_of_those_who_have_played():
    hall = Hall(1, "AB")
    hall.play(A=50)
    hall.touch("A")
    hall.join("C")
    assert (hall.seated(), hall.queue()) == ("B", ["C", "A"])


def test_nobody_is_called_for_a_second_round_until_the_first_timers_have_answered():
    hall = Hall(2, "ABC")
    hall.play(A=50, B=51)
    hall.touch("AB")
    hall.wait(CALL_S - 5)
    assert hall.seated() == "C-"
    hall.touch("C")
    assert hall.seated() == "CA"


def test_a_sleeping_phone_is_called_by_name_and_keeps_its_place_if_it_misses_that():
    hall = Hall(2, "ABCDEF")
    hall.habits["C"] = None
    hall.play(A=50, B=51)
    assert hall.seated() == "CD"
    hall.touch("D")
    hall.wait(ANSWER_S)
    assert hall.seated() == "ED" and hall.queue() == ["F"]
    hall.touch("E")
    hall.wait(600)
    hall.habits["C"] = {}
    hall.wait(0.5)
    assert hall.queue() == ["C", "F"]


@pytest.mark.parametrize("habit", [None, {}, {"busy": True}], ids=["gone", "late", "typing a name"])
def test_nobody_holds_a_round_up_or_loses_their_place_by_missing_it(habit):
    hall = Hall(2, "AB")
    hall.habits["B"] = habit
    hall.touch("A")
    hall.wait(CALL_S)
    assert hall.round.held and hall.players() == "A-"
    hall.join("C")
    hall.habits["B"] = {}
    hall.wait(0.5)
    assert hall.queue() == ["B", "C"]


def test_a_phone_that_misses_two_calls_is_not_called_again_until_it_is_touched():
    hall = Hall(1, "ABCDE")
    for name in "BC":
        hall.wait(ANSWER_S)
        hall.play(**{name: 50})
    assert (hall.seated(), hall.status("A").prompt) == ("D", "join")
    hall.touch("A")
    assert hall.queue() == ["A", "E"]


def test_one_who_answered_too_late_has_longer_to_answer_the_next_call():
    hall = Hall(1, "ABC")
    hall.wait(ANSWER_S + 2)
    hall.touch("A")
    hall.play(B=50)
    hall.wait(ANSWER_S + 2)
    assert hall.seated() == "A"


def test_the_key_that_began_the_game_does_not_join_the_queue():
    hall = Hall(1, "", asks=False)
    hall.devices.append(lambda: hall.keys("up"))
    hall.wait(1)
    hall.start_program()
    hall.wait(3)
    assert hall.seated() == "-"


def test_the_host_lets_somebody_play_now_and_nobody_loses_their_place():
    hall = Hall(1, "ABC")
    assert hall.command("assign", source="phone:3").ok
    assert (hall.seated(), hall.queue()) == ("C", ["A", "B"])
    assert hall.command("skip_turn").ok
    assert (hall.seated(), hall.queue()) == ("A", ["B", "C"])


def test_a_locked_seat_stays_with_its_holder_and_a_pinned_one_with_its_kind():
    hall = Hall(2, "ABC")
    hall.command("lock", seat=0, host=True)
    hall.command("pin", seat=1, kind="microbit")
    hall.play(A=50)
    assert ([seat.source for seat in hall.seats()], hall.queue()) == (["phone:1", None], ["B", "C"])
    assert hall.seat().called


def test_a_seat_is_kept_through_silence_for_the_whole_round():
    hall = Hall(1, "AB")
    hall.start("A")
    hall.habits["A"] = None
    hall.wait(60)
    assert hall.players() == "A"
    for reply in (hall.command("skip_turn"), hall.command("assign", source="phone:2")):
        assert "held for a round" in reply.error


def test_a_microbit_queues_with_a_press_and_has_a_seat_before_the_crowd():
    hall = Hall(3, "ABCDEFGH")
    hall.start("ABC")
    hall.devices.append(lambda: hall.serial(b"0,0\n"))
    hall.wait(1)
    assert "micro:bit" not in hall.queue()  # it lies on the desk
    hall.serial(b"0,1\n")
    hall.finish(A=50, B=51, C=52)
    assert [seat.name for seat in hall.seats()] == ["micro:bit", "D", "E"] and hall.seat().called


def test_a_program_that_dies_in_a_round_leaves_its_players_first_in_the_usual_queue():
    hall = Hall(2, "ABCD")
    hall.start("AB")
    hall.asks = False
    hall.wait(6)
    assert (hall.round, hall.seated(), hall.queue()) == (None, "AB", ["C", "D"])
    hall.start_program()
    hall.play(A=50, B=51)
    assert hall.seated() == "CD"


@pytest.mark.parametrize("mishap", ["the hub restarts", "the program stands still"])
def test_a_round_goes_on_after(mishap):
    hall = Hall(2, "ABCD")
    hall.start("AB")
    hall.give("A", 50)
    if mishap == "the hub restarts":
        hall.restart()
    else:
        hall.asks = False
        hall.wait(8)
        hall.asks = True
    hall.wait(1)
    assert (hall.round.held, hall.seated()) == (True, "-B")
    hall.finish(A=50, B=51)
    assert [each.name for each in hall.board.results.today] == ["A", "B"] and hall.seated() == "CD"


def played_by_four():
    hall = Hall(2, "ABCD")
    hall.play(A=53, B=51)
    hall.play(C=52, D=54)
    return hall


def test_the_best_are_called_to_a_final_once_everybody_has_played():
    hall = played_by_four()
    assert (hall.round.final, hall.seated()) == (True, "BC")
    hall.play(B=55, C=54)
    assert hall.command("info").result["results"]["champion"]["name"] == "C"
    assert hall.status("C").result.champion and not hall.round.final


def test_a_reserve_takes_the_place_of_a_finalist_who_has_gone():
    hall = played_by_four()
    hall.habits["B"] = None
    hall.touch("C")
    hall.wait(2 * ANSWER_S)
    assert hall.seated() == "AC"


def test_a_final_to_which_nobody_comes_is_dropped():
    hall = played_by_four()
    hall.join("E")
    hall.wait(5 * ANSWER_S)
    assert (hall.round.final, hall.seated()) == (False, "E-")


def test_a_small_party_gets_its_final_when_nobody_asks_for_more():
    hall = Hall(4, "AB")
    hall.play(A=50, B=51)
    hall.touch("AB")
    hall.play(A=50, B=49)
    hall.wait(50)
    assert (hall.round.final, hall.seated()) == (True, "BA--")


def test_the_host_calls_the_final_and_may_turn_the_automatic_one_off():
    hall = Hall(2, "ABCDEF")
    assert not hall.command("final", wanted=True).ok
    hall.command("final", automatic=False)
    for pair in ("AB", "CD", "EF"):
        hall.play(**dict.fromkeys(pair, 50 + ord(pair[0])))
    assert not hall.round.final
    assert hall.command("final", wanted=True).ok
    hall.wait(0.5)
    assert (hall.round.final, hall.seated()) == (True, "AB")


def test_a_removed_name_stays_removed_and_its_time_stays():
    hall = Hall(1, "AB")
    hall.play(A=50)
    (standing,) = hall.command("info").result["results"]["standings"]
    assert hall.command("hide_name", player=standing["player"]).ok
    hall.restart()
    hall.hello("A")
    (standing,) = hall.command("info").result["results"]["standings"]
    assert (standing["name"], standing["seconds"], hall.status("A").name) == ("Panda", 50, "Panda")


def test_a_nickname_that_is_added_later_reaches_the_board():
    hall = Hall(1, "A")
    hall.play(A=50)
    hall.datagram(type="hello", code=hall.pairing.code, id="id-of-A", name="Ana")
    assert [each.name for each in hall.board.results.ranking] == ["Ana"]


def test_a_new_day_begins_by_the_hosts_wish_or_after_a_night_and_keeps_the_last():
    hall = Hall(1, "AB")
    hall.play(A=50)
    hall.command("new_day")
    hall.play(B=60)
    assert [
        [each.name for each in day] for day in (hall.board.results.earlier, hall.board.results.today)
    ] == [
        ["A"],
        ["B"],
    ]
    hall.now_ns += 9 * 3600 * 10**9
    hall.wait(0.5)
    assert (hall.board.results.today, hall.board.results.earlier[0].name) == ((), "B")


def test_the_number_of_seats_changes_in_a_running_hub_and_no_total_of_presses_falls():
    hall = Hall(2, "ABC", asks=False)
    hall.phone("B", held=["camera"])
    assert hall.command("set_seats", count=1).ok
    assert (hall.seated(), hall.queue()) == ("A", ["B", "C"])
    hall.command("set_seats", count=3)
    hall.wait(0.5)
    assert (hall.seated(), hall.seat(1).presses) == ("ABC", {"camera": 1})
    assert not hall.command("set_seats", count=0).ok


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "007", "1/2", "a;=1+1", 'Ñ, "x"'])
def test_names_stay_text_in_the_export(name):
    hall = Hall(1, [name])
    hall.start([name])
    hall.give(name, 50.25)
    text = results_csv(hall.board.results.today).decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["name"].replace("'", ""), row["seconds"], row["rank"]) == (name, "50.250", "1")
    assert not any(cell[0] in "=+-@" for cell in row["name"].split(";")) and not row["name"][0].isdigit()


def test_the_board_is_saved_and_a_file_that_cannot_be_read_is_kept(tmp_path, monkeypatch):
    path, hall = tmp_path / "results.json", Hall(1, "A")
    monkeypatch.setattr("time.time", lambda: hall.now_ns / 1e9)
    file = ResultsFile(path, hall.board)
    hall.play(A=50)
    file.close()
    saved = hall.board.results
    for content, expected in [
        (b"\xef\xbb\xbf" + path.read_bytes(), saved),
        (path.read_bytes()[:50], Results()),
        (b'{"version": 2}', Results()),
    ]:
        path.write_bytes(content)
        (file := ResultsFile(path, hall.board)).close()
        assert hall.board.results == expected and (file.kept_as or path).read_bytes() == content
