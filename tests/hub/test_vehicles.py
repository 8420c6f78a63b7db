"""Vehicles' reports, from a renderer through the hub to its readers."""

import json
import time
from pathlib import Path

import msgpack
import msgspec
import pytest
import zmq
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_hub.links.vehicle_watchers import MAX_WATCHERS, VehicleWatchers
from anywheel_hub.vehicles import VehicleReports
from anywheel_protocol import Client, Vehicle, codec
from anywheel_protocol.errors import MessageError
from tests.hub.web.test_server import connect
from tests.protocol.test_manual import examples
from tests.rigs.processes import Hub, free_port, wait_for_seat, wait_until

MS = 1_000_000


def relayed(renderer, reader, vehicle):
    """Repeats a report until the reader has it."""

    def arrived():
        renderer.send(vehicle)
        seen = reader.vehicle(vehicle.seat)
        return seen if seen and msgspec.structs.replace(seen, time_ns=0) == vehicle else None

    return wait_until(arrived, what="the report")


def test_a_report_is_stale_after_a_quarter_of_a_second():
    reports = VehicleReports()
    reports.take(Vehicle(1, speed_mps=3), 1000 * MS)
    assert reports.newest(0, 1000 * MS) is None
    assert reports.newest(1, 1249 * MS) == Vehicle(1, speed_mps=3, time_ns=1000 * MS)
    assert reports.newest(1, 1250 * MS) is None and reports.fresh(1250 * MS) == []


def test_of_two_renderers_the_first_keeps_a_seat_until_it_falls_silent():
    reports, heard = VehicleReports(), []
    reports.after_report.append(lambda vehicle: heard.append((vehicle.seat, vehicle.scene)))
    for ms, seat, scene in [
        (0, 0, "a"),
        (5, 0, "b"),
        (6, 1, "b"),
        (10, 0, "a"),
        (259, 0, "b"),
        (260, 0, "b"),
    ]:
        reports.take(Vehicle(seat, scene), ms * MS, scene.encode())
    assert heard == [(0, "a"), (1, "b"), (0, "a"), (0, "b")]


def test_renderers_are_told_whether_anybody_reads_their_reports():
    reports = VehicleReports()
    reports.take(Vehicle(2), 1000 * MS)
    assert reports.describe(1000 * MS) == {"seats": [2], "read": False}
    reports.fresh(1000 * MS)
    assert [reports.describe(ms * MS)["read"] for ms in (2999, 3000)] == [True, False]


def test_the_manual_names_every_field_and_its_messages_work(hub):
    page = (Path(__file__).parents[2] / "docs/reference/vehicle-reports.md").read_text("utf-8")
    assert [name for name in Vehicle.__struct_fields__ if f"`{name}`" not in page] == ["v"]
    (report,), (question,), (answer,) = map(examples, ("vehicle", "watch_vehicles", "vehicles"))
    with zmq.Context() as context, context.socket(zmq.DEALER) as program:
        program.connect(hub.address.requests)
        for message in (report, question):
            program.send(msgpack.packb(message))
        assert program.poll(10_000)
        heard = msgpack.unpackb(program.recv())
    assert heard.keys() == answer.keys() and report.items() <= heard["vehicles"][0].items()


def test_a_seat_that_no_hub_can_have_is_left_out():
    assert not VehicleReports().take(Vehicle(64), 0)


def test_watchers_are_limited_and_lapse():
    watchers = VehicleWatchers()
    admitted = [watchers.admit((b"%d" % number,), 0) for number in range(MAX_WATCHERS + 1)]
    assert admitted == [True] * MAX_WATCHERS + [False]
    assert watchers.admit((b"0",), 1000 * MS)
    assert watchers.current(2000 * MS) == [(b"0",)]


@settings(max_examples=50)
@given(
    st.dictionaries(
        st.sampled_from(Vehicle.__struct_fields__),
        st.none() | st.floats() | st.integers(-(2**63), 2**64 - 1) | st.text() | st.lists(st.floats()),
        max_size=2,
    )
)
def test_a_report_is_refused_or_holds_only_finite_numbers(fields):
    try:
        vehicle = codec.decode_request(msgspec.msgpack.encode({"type": "vehicle", **fields}))
    except MessageError:
        return
    assert msgspec.json.decode(codec.encode_json(vehicle), type=Vehicle) == vehicle


def test_a_reader_gets_the_newest_report_of_each_seat_and_then_none(hub, client):
    with Client(hub.address) as reader:
        assert reader.vehicle(0) is None
        seen = relayed(client, reader, Vehicle(0, speed_mps=12.5, rpm=3000, curvatures_per_m=(0.01, 0.02)))
        assert seen.time_ns == pytest.approx(time.perf_counter_ns(), abs=1000 * MS)
        relayed(client, reader, Vehicle(3, lane_offset_m=-0.5))
        assert reader.vehicle(2) is None
        wait_until(lambda: reader.vehicle(3) is None, what="the report to go stale")


def test_the_first_call_has_the_answer_and_a_slow_reader_misses_no_impact(hub, client):
    with Client(hub.address) as slow:
        relayed(client, client, Vehicle(impacts=0))
        assert slow.vehicle().impacts == 0
        for impacts in range(1, 31):
            relayed(client, client, Vehicle(impacts=impacts))
            time.sleep(0.01)  # the reader's absence is the subject of this test
        assert slow.vehicle().impacts == 30
        relayed(client, client, Vehicle(impacts=31))
        client.command("info", 10)  # so that no repeat of the report is still on its way
        wait_until(lambda: client.vehicle() is None, what="the report to go stale")
        assert slow.vehicle() is None


def test_readers_of_the_controls_are_sent_nothing_more(hub, client):
    with zmq.Context() as context, context.socket(zmq.SUB) as stream:
        stream.subscribe(b"")
        stream.connect(hub.address.stream)
        first = codec.decode_snapshot(stream.recv())
        for number in range(200):
            client.send(Vehicle(time_s=number))
        relayed(client, client, Vehicle(time_s=200))
        newest = client.command("info", 10) and client.next_snapshot(5)
        assert newest.seq - first.seq <= 2 + (newest.time_ns - first.time_ns) / (35 * MS)
        while stream.poll(0):
            assert b"vehicle" not in stream.recv()


def test_a_reader_outlives_hubs():
    port = free_port()
    with Client(f"127.0.0.1:{port}") as reader:
        assert reader.vehicle() is None
        for speed in (1, 2):
            with Hub(port=port) as hub, Client(hub.address) as renderer:
                wait_for_seat(renderer)
                relayed(renderer, reader, Vehicle(speed_mps=speed))
                hub.kill()
            wait_until(lambda: reader.vehicle() is None, what="the hub to be missed")


def test_the_websocket_has_the_vehicles_only_for_those_who_ask(hub, client):
    with connect(hub, "/stream?vehicles") as asking, connect(hub, "/stream") as plain:

        def speeds():
            message = json.loads(asking.recv())
            assert message["seats"][0]["status"] == "waiting"
            return [(vehicle["seat"], vehicle["speed_mps"]) for vehicle in message["vehicles"]]

        wait_until(lambda: client.send(Vehicle(speed_mps=12.5)) or speeds() == [(0, 12.5)])
        wait_until(lambda: speeds() == [], what="the report to go stale")
        assert "vehicle" not in plain.recv()
