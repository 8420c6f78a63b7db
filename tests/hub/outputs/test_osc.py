"""OSC's packets, addresses and senders, with python-osc at the other end."""

import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pythonosc.osc_message_builder import build_msg
from pythonosc.osc_packet import OscPacket

from anywheel_hub.osc import packets
from anywheel_hub.osc.addresses import Addresses
from anywheel_hub.osc.packets import BadPacket, read_packet, write_bundles
from anywheel_hub.osc.senders import MAX_PACKETS_PER_S, MAX_SENDERS, Senders
from anywheel_hub.sources.channels import is_channel_name
from anywheel_protocol import SeatState, Snapshot, Vehicle

S = 10**9
QUICK = settings(max_examples=60, derandomize=True, deadline=None)


def message(address, *values):
    return build_msg(address, list(values)).dgram


def bundle(*elements):
    return b"#bundle\0" + bytes(8) + b"".join(struct.pack(">i", len(each)) + each for each in elements)


def as_read(values):
    bundles = list(write_bundles(values, "h"))
    assert all(len(each) <= packets.SENT_BYTES for each in bundles)
    return {it.message.address: it.message.params for each in bundles for it in OscPacket(each).messages}


def test_a_seat_its_channels_and_its_vehicle_have_addresses_and_end_at_rest():
    addresses = Addresses()
    seat = SeatState(1, "live", source="a", name="Ñu", steer=-0.5, held=["action"], presses={"action": 3})
    seat.channels = {"dist": 37, "huge": 1e300}
    car = Vehicle(1, speed_mps=12.5, gear=2, x_m=4.0, gap_ahead_m=8.0, curvatures_per_m=(0.5, 0.25))
    read = as_read(addresses.values(Snapshot("h", 1, 0, [SeatState(), seat, SeatState(2)]), {1: car}))
    assert {address.split("/")[3] for address in read.keys() - {"/anywheel/hub"}} == {"0", "1"}
    wanted = {
        "steer": [-0.5],
        "name": ["Ñu"],
        "button/action": [1],
        "presses/action": [3],
        "live": [1],
        "channel/dist": [37.0],
        "vehicle/speed_mps": [12.5],
        "vehicle/gear": [2],
        "vehicle/live": [1],
        "vehicle/has/gap_ahead_m": [1],
        "vehicle/has/lane_offset_m": [0],
        "vehicle/lane_offset_m": None,
        "vehicle/curvatures_per_m": [0.5, 0.25],
    }
    assert {name: read.get(f"/anywheel/seat/1/{name}") for name in wanted} == wanted

    read = as_read(addresses.values(Snapshot("h", 2, 0, [SeatState(), SeatState(1)]), {}))
    zeros = ("steer", "live", "button/action", "channel/dist", "vehicle/speed_mps", "vehicle/live")
    assert all(read[f"/anywheel/seat/1/{name}"] == [0] for name in zeros)
    assert read["/anywheel/seat/1/vehicle/x_m"] == [4.0]


def nested(depth):
    return bundle(nested(depth - 1)) if depth else message("/a", 1)


@pytest.mark.parametrize(
    "datagram",
    [
        b"",
        b"steer 0.5;\n",
        bundle() + struct.pack(">i", -4),
        bundle() + struct.pack(">i", 400) + message("/a"),
        nested(packets.MAX_DEPTH + 1),
        bundle(*[message("/a")] * (packets.MAX_MESSAGES + 1)),
        message("/a", *[1] * (packets.MAX_ARGUMENTS + 1)),
        message("/a", "x" * packets.MAX_BYTES),
        message("/steer", math.nan),
        message("/steer", 0.5)[:-4],
        b"/\xff\0\0",
        b"/a\0\0,?\0\0",
        b"/a\0\0,b\0\0\xff\xff\xff\xfc",
    ],
    ids=lambda _: "",
)
def test_what_is_not_osc_or_past_a_limit_is_refused(datagram):
    with pytest.raises(BadPacket):
        read_packet(datagram)


def test_the_limits_themselves_and_a_message_with_no_type_tags_are_read():
    assert read_packet(nested(packets.MAX_DEPTH)) == [("/a", [1.0])]
    assert len(read_packet(bundle(*[message("/a")] * packets.MAX_MESSAGES))) == packets.MAX_MESSAGES
    assert read_packet(b"/a\0\0") == read_packet(b"/a\0\0,I\0\0") == [("/a", [])]


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=40)
ARGUMENT = (
    st.floats(width=32, allow_nan=False, allow_infinity=False)
    | st.integers(-(2**31) + 1, 2**31 - 1)
    | st.booleans()
    | TEXT
    | st.binary(min_size=1, max_size=9)
)
ADDRESS = (st.sampled_from(["steer", "throttle", "brake", "action", "anywheel/up"]) | TEXT).map("/{}".format)
MESSAGES = st.lists(st.tuples(ADDRESS, st.lists(ARGUMENT, max_size=4)), min_size=1, max_size=4)


@QUICK
@given(MESSAGES)
def test_whatever_python_osc_writes_is_read(sent):
    read = read_packet(bundle(*(message(address, *values) for address, values in sent)))
    assert read == [(at, [it for it in values if not isinstance(it, str | bytes)]) for at, values in sent]


@QUICK
@given(MESSAGES, st.lists(st.tuples(st.integers(0, 200), st.binary(max_size=4)), max_size=3))
def test_no_damaged_packet_raises_or_puts_a_control_out_of_range(sent, damage):
    datagram = bytearray(bundle(*(message(address, *values) for address, values in sent)))
    for at, data in damage:
        datagram[at : at + 4] = data
    senders = Senders(2)
    senders.take(bytes(datagram), "127.0.0.1", 0)
    for controls in senders.news(0):
        assert -1 <= controls.steer <= 1 and 0 <= controls.throttle <= 1 and 0 <= controls.brake <= 1
        assert all(is_channel_name(name) and math.isfinite(it) for name, it in controls.channels.items())


def heard(senders, now_ns, *messages, host="127.0.0.1"):
    for each in messages:
        senders.take(each, host, now_ns)
    return senders.news(now_ns)


def test_controls_buttons_and_channels_come_in():
    *_, controls = heard(
        Senders(2),
        0,
        *(message("/anywheel/steer", -3), message("/Throttle", 0.5), message("/button/handbrake", True)),
        *(message("/1/fader1", 0.25), message("/accxyz", 1, 2), message("/my knob", 7), message("/ping")),
    )
    assert (controls.steer, controls.throttle, controls.held) == (-1, 0.5, ("handbrake",))
    assert controls.channels == {"1/fader1": 0.25, "accxyz/1": 1, "accxyz/2": 2, "my_knob": 7}


def test_the_outputs_addresses_drive_too_unless_they_are_an_echo_of_it():
    senders = Senders(2)
    news = heard(senders, 0, message("/anywheel/seat/0/steer", 1), message("/anywheel/seat/1/brake", 1))
    assert [(it.name, it.steer, it.brake) for it in news] == [("OSC", 1, 0), ("OSC #1", 0, 1)]

    senders = Senders(2)
    output = Addresses().values(Snapshot("h", 1, 0, [SeatState(steer=1.0)]), {0: Vehicle()})
    bundles = list(write_bundles(output, "h"))
    taken_apart = [it.message.dgram for each in bundles for it in OscPacket(each).messages]
    assert heard(senders, 0, *bundles) == heard(senders, 5 * S, *taken_apart) == []
    assert heard(senders, 5 * S, message("/anywheel/steer", 1))[0].steer == 1


def test_a_bang_and_a_quick_press_are_each_a_tap():
    news = heard(Senders(2), 0, message("/action"), message("/action", 1), message("/action", 0))
    assert [bool(each.held) for each in news[:4]] == [True, False, True, False]


def test_a_fader_is_held_while_its_sender_is_heard_and_never_comes_back_after_silence():
    senders = Senders(2)
    heard(senders, 0, message("/throttle", 1), message("/handbrake", 1), message("/knob", 5))
    assert heard(senders, S)[-1].throttle == 1
    assert heard(senders, 3 * S // 2, message("/ping"))[-1].throttle == 1
    assert heard(senders, 3 * S)[-1].throttle == 1
    (last,) = heard(senders, 7 * S // 2)
    assert (last.throttle, last.held, senders.fault[0]) == (0, (), "osc.let_go")
    assert heard(senders, 4 * S) == []
    (back,) = heard(senders, 5 * S, message("/steer", 1))
    assert (back.steer, back.throttle, back.channels) == (1, 0, {"knob": 5})


def test_a_flood_a_crowd_and_too_many_addresses_are_cut_and_named():
    senders = Senders(2)
    flood = [message("/steer", 0.5)] * MAX_PACKETS_PER_S + [message("/steer", 1)]
    assert [each.steer for each in heard(senders, 0, *flood)] == [0.5]
    assert senders.fault[0] == "osc.too_fast"
    (controls,) = heard(senders, S, *(message(f"/c{n}", 1) for n in range(40)))
    assert (len(controls.channels), senders.fault[0]) == (32, "osc.too_many_channels")
    for number in range(20):
        senders.take(message("/ping"), f"127.0.1.{number}", S)
    assert (len(senders.news(2 * S)), senders.fault[0]) == (MAX_SENDERS, "osc.too_many_senders")
    senders.news(4 * S)
    assert heard(senders, 4 * S, message("/ping"), host="127.0.2.1")[0].device == "127.0.2.1"
