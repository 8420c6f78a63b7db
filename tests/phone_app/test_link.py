"""The app's logic, with no window."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_phone import memory, wire
from anywheel_phone.address import HubAddress, parse_address
from anywheel_phone.controls import Controls
from anywheel_phone.link import Link, State
from anywheel_phone.wording import Wording
from anywheel_protocol import codec

REST = Controls().fields()


def kinds(datagrams):
    return [json.loads(each)["type"] for each in datagrams]


@pytest.fixture
def link():
    paired = Link("1234", "id", "Blue", 0.0)
    assert kinds(paired.due(REST, 0.0)) == ["hello"]
    paired.receive(wire.Welcome("token"), 0.0)
    assert kinds(paired.due(REST, 0.0)) == ["sample", "discover"]
    return paired


def test_samples_go_on_change_and_at_least_twenty_times_a_second(link):
    assert link.due(REST, 0.001) == []
    assert kinds(link.due(REST | {"x": 0.5}, 0.002)) == ["sample"]
    sent = [codec.decode_from_phone(d) for frame in range(1, 60) for d in link.due(REST, frame / 60)]
    assert len(sent) >= 20
    assert [sample.seq for sample in sent] == list(range(3, 3 + len(sent)))


def test_a_tap_between_two_samples_is_in_every_later_one(link):
    controls = Controls()
    for is_down in (True, True, False, True, False):
        controls.hold("action", is_down)
    for time_s in (0.1, 0.2):
        sample = codec.decode_from_phone(link.due(controls.fields(), time_s)[0])
        assert (list(sample.held), sample.presses) == ([], {"action": 2})


@pytest.mark.parametrize("wild", [math.nan, math.inf, -math.inf])
def test_nan_is_dropped_and_is_not_full_lock(link, wild):
    controls = Controls()
    controls.move("x", 0.25)
    controls.move("x", wild)
    assert codec.decode_from_phone(link.due(controls.fields(), 0.1)[0]).x == 0.25


def test_the_round_trip_is_timed_by_the_matching_answer(link):
    link.receive(wire.HubHere("other", 8890, 7), 0.005)
    assert link.round_trip_s is None
    link.receive(wire.HubHere("lab", 8890, 1), 0.012)
    assert (link.hub_name, Wording("en").connection(link)) == ("lab", "Connected · 12 ms")


def test_a_short_gap_is_no_disconnect_and_a_long_one_heals(link):
    link.receive(wire.Status(seat=2), 0.1)
    link.due(REST, 0.5)
    assert (link.state, link.status.seat) == (State.CONNECTED, 2)
    assert "sample" in kinds(link.due(REST, 5.0))
    assert (link.state, link.status.seat) == (State.RECONNECTING, None)
    link.receive(wire.Status(seat=2), 5.1)
    assert link.state is State.CONNECTED


def test_a_wrong_code_is_not_tried_again_but_a_busy_hub_is():
    for reason, again in [("wrong code", []), ("too many tries", ["hello"]), ("hub is full", ["hello"])]:
        link = Link("1234", "id", "Blue", 0.0)
        link.receive(wire.Refused(reason), 0.0)
        assert (kinds(link.due(REST, 2.0)), kinds(link.due(REST, 3.0))) == ([], again)


def test_a_hub_that_never_answers_is_reported_and_still_tried():
    link = Link("1234", "id", "Blue", 0.0)
    assert (kinds(link.due(REST, 10.0)), link.state) == (["hello"], State.NO_ANSWER)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3
)
FIELDS = [
    "token",
    "reason",
    "name",
    "port",
    "seq",
    "seat",
    "queue_place",
    "turn_left_s",
    "speed_mps",
    "rumble",
]


@given(
    st.sampled_from(["welcome", "refused", "status", "hub"]),
    st.dictionaries(st.sampled_from(FIELDS), JSON),
    st.binary(),
)
def test_no_datagram_breaks_the_link_or_its_labels(kind, fields, noise):
    link, say = Link("1234", "id", "Blue", 0.0), Wording("es")
    link.receive(wire.Welcome("token"), 0.0)
    for data in (json.dumps({"v": 1, "type": kind, **fields}).encode(), noise, b"[" * 4000):
        if message := wire.decode(data):
            link.receive(message, 0.1)
    link.due(REST, 0.2)
    assert (
        say.connection(link) + say.place(link.status) + say.turn(link.status) + link.hub_name
    ).isprintable()
    assert math.isfinite(link.status.speed_mps + link.status.rumble)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" 192.168.1.20 ", ("192.168.1.20", 8890)),
        ("Lab-PC.local:9000", ("lab-pc.local", 9000)),
        ("http://10.0.0.2:8890/#482913", ("10.0.0.2", 8890)),
        *((bad, None) for bad in ("", "192.168.1", "482913", "1.2.3.256", "a:0", "a:70000", "a:", "a b")),
    ],
)
def test_typed_addresses(typed, address):
    assert parse_address(typed) == address


@given(st.text("0123456789.:/aZ- ñ"))
def test_an_address_reads_back_as_itself(typed):
    address = parse_address(typed) or HubAddress("hub")
    assert parse_address(str(address)) == address


def test_the_memory_is_versioned_and_survives_an_editor(tmp_path):
    path, kept = tmp_path / "new" / "phone.json", memory.Memory(hub="10.0.0.2", code="0042")
    memory.save(kept, path)
    text = path.read_text()
    assert json.loads(text)["version"] == 1
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert memory.load(path) == kept
    path.write_text(text.replace('"version": 1', '"version": 2'))
    assert memory.load(path).hub == ""


@given(
    st.binary() | JSON.map(lambda value: json.dumps({"version": 1, "phone_id": value, "hub": value}).encode())
)
def test_a_damaged_memory_still_gives_a_hello_that_the_hub_reads(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "phone.json"
    path.write_bytes(content)
    kept = memory.load(path)
    (hello,) = Link("1234", kept.phone_id, "", 0.0).due(REST, 0.0)
    assert codec.decode_from_phone(hello).id == kept.phone_id
    assert isinstance(kept.hub, str)


def test_every_state_has_its_phrase():
    assert set(State) <= set(Wording("en").phrases)


def test_the_seat_the_queue_and_the_turn_in_words():
    english, spanish = Wording("en"), Wording("es")
    assert english.place(wire.Status(seat=0)) == "Seat 1"
    assert english.place(wire.Status(queue_place=1)) == "You're next"
    assert spanish.place(wire.Status(queue_place=3)) == "N.º 3 en la cola"
    assert spanish.turn(wire.Status(turn_left_s=64.2)) == "Quedan 1:05"
