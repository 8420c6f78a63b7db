"""What the hub writes to a board that asks for news of its car."""

import os
import threading

import pytest
import serial
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_hub.links.serial_sources import SerialSources
from anywheel_hub.links.serial_writer import SerialWriter
from anywheel_hub.settings import Settings
from anywheel_hub.sources.serial_lines import LineReader, Question
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Client, Vehicle
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine

MS = 1_000_000


class Port:
    def __init__(self, seats=1):
        self.board, self.now_ns = Switchboard(Settings(), seats), 1000 * MS
        self.sources = SerialSources(self.board, "microbit:1", lambda _: None, self.now_ns)
        self.sources.feed(b"\n", self.now_ns)

    def tick(self, said=b"", *vehicles):
        """40 ms pass. Returns the lines that the hub writes."""
        self.now_ns += 40 * MS
        self.sources.feed(said, self.now_ns)
        for vehicle in vehicles:
            self.board.vehicles.take(vehicle, self.now_ns)
        return self.sources.news(self.now_ns).decode().split()

    def impacts(self, said, *vehicles):
        return [line for line in self.tick(said, *vehicles) if "impact" in line]


def test_a_board_hears_the_speed_ten_times_a_second_only_while_it_asks():
    port = Port()
    assert port.tick(b"0,1\n", Vehicle(speed_mps=10)) == port.tick(b"0,1\n", Vehicle(impacts=1)) == []
    port.sources.feed(b"vehicle?\n", port.now_ns)
    heard = [line for _ in range(200) for line in port.tick(b"0,1\n", Vehicle(speed_mps=10, impacts=1))]
    assert set(heard) == {"speed:36"} and len(heard) in (49, 50, 51)
    assert port.board.sources["microbit:1"].dropped == 0


def test_the_speed_is_nought_once_the_renderer_falls_silent():
    port = Port()
    assert port.tick(b"0,1\nvehicle?\n", Vehicle(speed_mps=-2)) == ["speed:-7"]
    assert [line for _ in range(10) for line in port.tick(b"0,1\n")][-1] == "speed:0"


def test_each_new_impact_of_its_driver_is_told_once():
    port = Port()
    told = [
        port.impacts(
            b"0,1\nvehicle?\n", Vehicle(impacts=total, impact_mps=total + 0.21, autopilot=total == 6)
        )
        for total in (3, 4, 4, 6, 0, 1)
    ]
    assert told == [[], ["impact:4.2"], [], [], [], ["impact:1.2"]]


@pytest.mark.parametrize(
    ("question", "line"), [(b"vehicle?\r\n", "speed:36"), (b"Vehicle? 1  \n", "speed:72")]
)
def test_a_board_that_only_listens_hears_of_the_first_seat_or_the_one_it_names(question, line):
    assert Port(2).tick(question, Vehicle(0, speed_mps=10), Vehicle(1, speed_mps=20)) == [line]


def test_a_bridge_is_told_which_remote_crashed_and_no_speeds():
    port, said = Port(2), b"#anywheel,1,bridge,7\nvehicle?\n@A1,0,1\n@B2,0,1\n@C3,0,1\n"
    assert port.tick(said, Vehicle(0, speed_mps=5), Vehicle(1)) == []
    assert port.tick(said, Vehicle(0), Vehicle(1, impacts=1, impact_mps=7)) == ["@B2,impact:7.0"]


@settings(max_examples=30)
@given(st.text("0123456789 ?-x", max_size=4))
def test_only_a_seats_number_may_follow_the_question(rest):
    found = [it for it in LineReader().feed(f"\nvehicle?{rest}\n".encode(), 0) if isinstance(it, Question)]
    number = rest.rstrip().removeprefix(" ")
    wanted = [Question(int(number))] if number.isdigit() and len(number) < 3 else []
    assert found == (wanted if number else [Question(None)])


def test_a_board_that_reads_nothing_holds_up_neither_writing_nor_closing(tmp_path):
    with SerialLine(tmp_path / "port") as line, serial.Serial(os.fspath(line.path)) as port:
        writer = SerialWriter(port)
        for _ in range(1000):
            writer.write(b"x" * 100_000)
        wait_until(line.read, what="the first bytes")
        writer.close()
        wait_until(lambda: not any(it.name.startswith("to ") for it in threading.enumerate()))


def test_a_real_port_is_written_to_only_once_its_board_asks(tmp_path):
    with (
        SerialLine(tmp_path / "port") as line,
        Hub("--serial", line.path) as hub,
        Client(hub.address) as client,
    ):
        heard = bytearray()

        def hears(text, impacts):
            client.send(Vehicle(speed_mps=25, impacts=impacts, impact_mps=3))
            heard.extend(line.read())
            return text in heard

        line.hold(b"0,1\n")
        wait_for_seat(client, status="live")
        wait_until(lambda: hears(b"\n", 0) or client.latest().seat(0).sample_seq > 15)
        assert not heard
        line.hold(b"0,1\nvehicle?\n")
        wait_until(lambda: hears(b"speed:90\n", 0))
        wait_until(lambda: hears(b"impact:3.0\n", 1))
        assert hub.stop() == 0 and "Traceback" not in hub.output
