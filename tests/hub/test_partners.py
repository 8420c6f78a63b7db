"""Two devices in one seat."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_hub.partner_commands import PartnerCommands
from anywheel_hub.settings import load_settings
from anywheel_hub.settings_file import SettingsFile
from anywheel_protocol import Feedback, UserError
from tests.rigs.bench import Bench

PEDALS = {"script:p": {"seat": 0, "gives": ["pedals"]}}


def devices(bench, **fields):
    """A micro:bit at full right lock, and a script with pedals."""
    fields = {"x": -1.0, "throttle": 0.7, "held": ["action"], "channels": {"dist": 37}} | fields
    return lambda: bench.serial(b"1024,0\n"), lambda: bench.script("p", **fields)


def test_a_partner_gives_only_its_part_and_takes_no_seat_though_it_comes_first():
    bench = Bench(2, partner=PEDALS)
    _, pedals = devices(bench, throttle=0)
    bench.run(1, pedals)
    assert [bench.seat(0).status, bench.seat(1).status, bench.seat().channels] == ["waiting", "waiting", {}]
    bench.run(1, *devices(bench))
    seat = bench.seat()
    assert (seat.kind, seat.steer, seat.throttle, seat.channels) == ("microbit", 1, 0.7, {"dist": 37})
    assert (seat.held, seat.presses) == (("right", "up"), {"right": 1, "up": 1})
    assert [(each.source, each.live) for each in seat.partners] == [("script:p", True)]


def test_silence_of_the_partner_rests_its_part_and_silence_of_the_holder_rests_all():
    bench = Bench(partner=PEDALS)
    wheel, pedals = devices(bench)
    bench.run(1, wheel, pedals)
    bench.run(0.4, wheel)
    seat = bench.seat()
    assert (seat.steer, seat.throttle, seat.channels, seat.partners[0].live) == (1, 0, {}, False)
    bench.run(1, lambda: bench.serial(b"1024,1\n"))
    assert bench.seat().throttle == 1
    bench.run(1, wheel, pedals)
    bench.run(0.3, pedals)
    assert (bench.seat().status, bench.seat().steer, bench.seat().throttle) == ("lost", 0, 0)


def test_a_partner_follows_a_device_from_seat_to_seat_and_to_nobody_else():
    bench = Bench(2, partner={"script:p": {"follows": "microbit:m", "gives": ["pedals"]}})
    senders = (bench.keys, *devices(bench))
    bench.run(0.2, *senders)
    assert [bench.seat(0).throttle, bench.seat(1).throttle] == [0, 0.7]
    bench.command("assign", seat=0, source="microbit:m")
    bench.run(0.2, *senders)
    assert [bench.seat(0).throttle, bench.seat(1).throttle] == [0.7, 0]


def test_the_partners_pedal_takes_an_unused_seat_for_its_wheel_and_keeps_it():
    bench = Bench(partner={"script:p": {"follows": "microbit:m", "gives": ["pedals"]}})
    still, pedals = lambda: bench.serial(b"0,0\n"), devices(bench)[1]
    bench.run(1, bench.keys, still)
    assert bench.seat().kind == "keyboard"
    bench.run(1, bench.keys, still, pedals)
    bench.run(30, still, pedals, lambda: bench.phone("Ann"))
    assert (bench.seat().kind, bench.queue()) == ("microbit", ["Ann"])


def test_a_sensor_stays_with_the_seat_while_phones_take_turns_and_is_no_sign_of_use():
    bench = Bench(rules={"turn_s": 5}, partner={"script:p": {"seat": 0}})
    sensor = devices(bench)[1]
    bench.run(1, sensor, lambda: bench.phone("Ann"))
    assert (bench.seat().called, bench.seat().throttle, bench.seat().channels) == (True, 0, {"dist": 37})
    bench.run(6, sensor, lambda: bench.phone("Ann", y=1), lambda: bench.phone("Bob"))
    assert (bench.seat().name, bench.seat().channels, bench.queue()) == ("Bob", {"dist": 37}, ["Ann"])


def test_a_partner_is_neither_pinned_nor_assigned_and_gives_nothing_once_removed():
    bench = Bench(2, partner=PEDALS)
    bench.add_host()
    bench.run(0.2, *devices(bench))
    assert bench.command("pin", seat=1, kind="script").result["source"] is None
    assert "shares a seat" in bench.command("assign", seat=1, source="script:p").error
    bench.command("remove", source="script:p")
    bench.run(0.2, *devices(bench))
    assert (bench.seat().throttle, bench.seat().partners) == (0, ())


def test_in_rounds_the_partners_pedal_answers_the_call():
    bench = Bench(2, partner=PEDALS)
    senders = (lambda: bench.command("call_round", contest="race"), lambda: bench.phone("Ann"))
    bench.run(1, *senders, devices(bench, throttle=0, x=0, held=[])[1])
    assert (bench.seat().name, bench.seat().called) == ("Ann", True)
    bench.run(10, *senders, devices(bench)[1])
    snapshot = bench.board.snapshot(bench.now_ns)
    assert (snapshot.round.held, snapshot.seats[0].throttle, snapshot.seats[1].source) == (True, 0.7, None)


def test_a_partner_has_the_delay_and_the_ramps_of_its_own_kind():
    bench = Bench(partner=PEDALS, script={"delay_ms": 200, "pedal_ramp_per_s": 1})
    bench.run(0.16, *devices(bench))
    assert (bench.seat().steer, bench.seat().throttle) == (1, 0)
    assert bench.board.next_due_ns() == bench.now_ns + 40_000_000
    bench.run(0.24, *devices(bench))
    assert bench.seat().throttle == pytest.approx(0.2)
    assert bench.board.is_moving(bench.now_ns)


@pytest.mark.parametrize(("gives", "torque"), [("pedals", None), ("steering", 0.5)])
def test_a_partner_hears_of_the_car_but_feels_the_tyres_only_if_it_steers(gives, torque):
    bench = Bench(partner={"script:p": {"seat": 0, "gives": [gives]}})
    bench.run(0.1, *devices(bench))
    bench.board.take_feedback(Feedback(0, speed_mps=9, torque=0.5), bench.now_ns)
    feedback = bench.board.feedback_for(bench.board.sources["script:p"], bench.now_ns)
    assert (feedback.speed_mps, feedback.torque) == (9, torque)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[partner.good]\nseat = 0\n[partner."board:COM5"]\ngives = "pedals"', "`partner.board:COM5`"),
        ('[mapping."board:COM5"]\nbrake = {channel = "b", rest = 1, full = 1}', "`mapping.board:COM5.brake`"),
    ],
)
def test_a_mistake_in_the_settings_names_its_device(tmp_path, text, named):
    (tmp_path / "hub.toml").write_text(text)
    with pytest.raises(UserError, match=named):
        load_settings(tmp_path / "hub.toml")


def test_sharing_is_begun_refused_remembered_and_ended(tmp_path):
    bench, file = Bench(2), SettingsFile(tmp_path / "hub.toml")
    PartnerCommands(bench.commands, bench.board, file)
    bench.run(0.2, *devices(bench), lambda: bench.script("q"), lambda: bench.phone("Ann", y=0))

    def share(source="script:p", **args):
        return bench.command("share_seat", source=source, **args).error

    bench.command("assign", seat=0, source="microbit:m")
    bench.command("lock", seat=0)
    assert "locked" in share(follows="microbit:m")
    bench.command("lock", seat=0, locked=False)
    assert "Phones" in share("phone:1", seat=0) and "Phones" in share(follows="phone:1")
    assert "itself" in share(follows="script:p") and "no source" in share(follows="script:gone")
    assert "from 0 to 1" in share(seat=2) and "not both" in share(seat=0, follows="microbit:m")
    assert share(follows="microbit:m", gives=["pedals"]) is None and share("script:q", seat=1) is None
    assert "another partner" in share("microbit:m", seat=1)
    bench.run(0.2, *devices(bench))
    assert bench.seat().throttle == 0.7
    assert share("script:q") is None
    file.close()
    assert load_settings(tmp_path / "hub.toml").partner == bench.board.settings.partner
    assert list(bench.command("info").result["partners"]) == ["script:p"]
    bench.command("assign", seat=1, source="script:q")
    assert bench.seat(1).source == "script:q"


IDS = st.sampled_from(["script:p", "script:q", "microbit:m", "phone:1"])
SEATS = st.integers(0, 2)
DOINGS = st.one_of(
    st.tuples(st.just("run"), st.sets(st.integers(0, 3))),
    *(
        st.tuples(st.just(name), st.fixed_dictionaries(args))
        for name, args in (
            ("share_seat", {"source": IDS, "seat": SEATS, "gives": st.just(["pedals", "buttons"])}),
            ("share_seat", {"source": IDS, "follows": IDS, "gives": st.just(["steering"])}),
            ("share_seat", {"source": IDS}),
            ("assign", {"source": IDS, "seat": SEATS}),
            ("pin", {"kind": st.just("script"), "seat": SEATS}),
            ("lock", {"seat": SEATS, "locked": st.booleans()}),
            ("remove", {"source": IDS, "removed": st.booleans()}),
            ("set_seats", {"count": st.integers(1, 3)}),
            ("call_round", {"contest": st.just("a")}),
            (
                "hold_round",
                {
                    "contest": st.just("a"),
                    "number": st.just(1),
                    "players": st.lists(IDS, min_size=1, max_size=2, unique=True),
                },
            ),
        )
    ),
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(DOINGS, min_size=8, max_size=25))
def test_whatever_the_host_does_a_partner_has_no_place_of_its_own_and_silence_ends_in_neutral(doings):
    bench = Bench(2, rules={"turn_s": 1, "keep_s": 1})
    bench.add_host()
    PartnerCommands(bench.commands, bench.board, SimpleNamespace(save=lambda *_: None))
    senders = (*devices(bench), lambda: bench.script("q", y=1), lambda: bench.phone("Ann", y=1))
    bench.run(0.5, *senders, step_s=0.1)
    for name, what in doings:
        if name == "run":
            bench.run(1.5, *(senders[number] for number in what), step_s=0.1)
        else:
            bench.command(name, **what)
        snapshot = bench.board.snapshot(bench.now_ns)
        placed = {each.source for each in (*snapshot.seats, *snapshot.queue)}
        sharing = [each.source for seat in snapshot.seats for each in seat.partners]
        assert placed.isdisjoint(bench.board.settings.partner) and len(sharing) == len(set(sharing))
        for seat in snapshot.seats:
            assert seat.status == "live" or not (seat.steer or seat.throttle or seat.held or seat.channels)
