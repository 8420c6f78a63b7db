import asyncio
import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter_ns

import pytest
import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from anywheel_hub.announcer import Announcer
from anywheel_hub.links import port_list, serial_ports, usb
from anywheel_hub.phrases import say
from anywheel_hub.settings import Settings
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Client
from tests.rigs.microbit import Microbit
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine


def listed(
    port: Path | str, serial_number: str | None, usb_id: tuple[int, int] | None = usb.MICROBIT_USB_ID
) -> ListPortInfo:
    info = ListPortInfo(str(port), skip_link_detection=True)
    info.vid, info.pid = usb_id or (None, None)
    info.serial_number = serial_number
    return info


class Desk:
    """The real port scanner and readers, with a list of USB devices that the test writes."""

    def __init__(self) -> None:
        self.devices: list[ListPortInfo] = []
        self.said: list[str] = []
        self.board = Switchboard(Settings(), seats=2)
        self.loop = asyncio.SelectorEventLoop()

    def seats(self) -> list[tuple[str, float]]:
        self.loop.run_until_complete(asyncio.sleep(0))
        return [(state.status, state.steer) for state in self.board.snapshot(perf_counter_ns()).seats]

    def wait_to_hear(self, words: str) -> None:
        wait_until(lambda: self.seats() and any(words in line for line in self.said), what=words)


@pytest.fixture
def desk(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Iterator[Desk]:
    desk = Desk()
    monkeypatch.setattr(list_ports, "comports", lambda: list(desk.devices))
    monkeypatch.setattr(port_list, "DEVICES", None)
    monkeypatch.setattr(usb, "drive_places", lambda: [tmp_path])
    monkeypatch.setattr(serial_ports, "SCAN_EVERY_S", 0.02)
    announcer = Announcer(desk.said.append, say.in_language("en"), quiet=False)
    ports = serial_ports.SerialPorts(desk.loop, desk.board, announcer, lambda: None, (), search_usb=True)
    with contextlib.closing(desk.loop), contextlib.closing(ports):
        yield desk


@pytest.fixture
def line(tmp_path: Path) -> Iterator[SerialLine]:
    with SerialLine(tmp_path / "ttyACM0") as plugged:
        yield plugged


def test_only_ports_with_the_microbit_usb_id_are_chosen() -> None:
    devices = [listed("COM3", "9904"), listed("COM4", None, None), listed("COM5", "77", (0x2341, 0x0043))]
    assert usb.find_boards([], devices) == [usb.Board("COM3", "9904")]
    assert usb.find_boards(["COM3", "COM3"], devices) == [usb.Board("COM3", "9904")]


def test_ports_are_listed_again_when_a_device_comes_and_otherwise_only_now_and_then(
    monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    plugged: list[ListPortInfo] = []
    monkeypatch.setattr(list_ports, "comports", lambda: list(plugged))
    monkeypatch.setattr(port_list, "DEVICES", tmp_path)
    ports = port_list.PortList()
    assert ports.read() == []
    plugged.append(listed("ttyACM0", "9904"))
    os.utime(tmp_path, (1000, 1000))
    assert ports.read() == plugged
    plugged.clear()
    counts = [len(ports.read()) for _ in range(port_list.MOST_REUSES + 1)]
    assert counts == [1] * port_list.MOST_REUSES + [0]


def test_boards_with_equal_serial_numbers_are_two_sources(
    desk: Desk, line: SerialLine, tmp_path: Path
) -> None:
    with SerialLine(tmp_path / "ttyACM1") as other:
        line.hold(b"1024,0\r\n")
        other.hold(b"-1024,0\r\n")
        desk.devices = [listed(line.path, "9904"), listed(other.path, "9904")]
        wait_until(lambda: sorted(desk.seats()) == [("live", -1), ("live", 1)], what="both boards")
    assert {source.name for source in desk.board.sources.values()} == {"micro:bit", "micro:bit 2"}


def test_a_board_back_under_another_name_has_its_seat(desk: Desk, line: SerialLine, tmp_path: Path) -> None:
    line.hold(b"1024,1\r\n")
    desk.devices = [listed(line.path, "9904")]
    wait_until(lambda: desk.seats()[0] == ("live", 1), what="the board")
    desk.devices = []
    line.unplug()
    wait_until(lambda: desk.seats()[0] == ("lost", 0), what="neutral")
    with SerialLine(tmp_path / "ttyACM1") as again:
        again.hold(b"-1024,0\r\n")
        desk.devices = [listed(again.path, "9904")]
        wait_until(lambda: desk.seats()[0] == ("live", -1), what="the same seat")
    assert list(desk.board.sources) == ["microbit:9904"]


def test_bytes_from_before_the_port_opened_are_flushed(desk: Desk, line: SerialLine) -> None:
    line.write(b"1024,1\r\n" * 20 + b"-10")
    desk.devices = [listed(line.path, "9904")]
    desk.wait_to_hear("micro:bit found")
    line.write(b"24,1\r\n-1024,0\r\n")
    wait_until(lambda: desk.seats()[0] == ("live", -1), what="the whole line")
    assert desk.board.sources["microbit:9904"].samples == 1


def test_a_busy_port_is_explained_once_and_opened_when_free(desk: Desk, line: SerialLine) -> None:
    with serial.Serial(str(line.path), exclusive=True):
        desk.devices = [listed(line.path, "9904")]
        desk.wait_to_hear("Close the MakeCode or Python editor")
    desk.wait_to_hear("micro:bit found")
    assert len(desk.said) == 2


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        (serial.SerialException(errno.EACCES, "could not open port"), "dialout"),
        (
            serial.SerialException("could not open port 'COM3': PermissionError(13, 'Acceso denegado.')"),
            "editor",
        ),
        (serial.SerialException("could not open port 'COM9': FileNotFoundError(2, '...')"), "check the name"),
    ],
)
def test_a_port_that_will_not_open_names_the_cure(error: Exception, cure: str) -> None:
    assert cure in say.in_language("en")(usb.explain(error), port="COM3")


def test_a_drive_with_no_port_advises_new_firmware(desk: Desk, tmp_path: Path) -> None:
    (tmp_path / "MICROBIT.HTM").touch()
    desk.wait_to_hear("Update the board's firmware")
    assert not desk.board.sources


def test_real_firmware_drives_a_seat() -> None:
    with Microbit() as board, Hub("--serial", board.port) as hub, Client(hub.address) as client:
        board.start()
        wait_for_seat(client, timeout_s=30, kind="microbit", status="live", steer=0)
        board.set(x=512, b=True)
        assert wait_for_seat(client, throttle=1, raw={"x": 512, "ab": 1}).steer == pytest.approx(4 / 9)
        board.set(x=-1504, a=True, b=False)
        assert wait_for_seat(client, brake=1, steer=-1).throttle == 0


def test_a_given_port_survives_unplugging_and_release(line: SerialLine) -> None:
    line.unplug()
    with Hub("--serial", line.path) as hub, Client(hub.address) as client:
        wait_until(lambda: "There is no serial port" in hub.output, what="the explanation")
        line.plug()
        line.hold(b"0,1\r\n")
        source = wait_for_seat(client, throttle=1).source
        line.unplug()
        wait_for_seat(client, status="lost", throttle=0)
        line.plug()
        wait_for_seat(client, status="live", source=source)

        assert client.command("release_port", 10, seconds=60) == {"released": [str(line.path)]}
        wait_for_seat(client, status="lost")
        serial.Serial(str(line.path), exclusive=True).close()
        client.command("release_port", 10, seconds=0)
        wait_for_seat(client, status="live", source=source)


def test_hints_come_in_spanish_even_on_an_ascii_console(line: SerialLine) -> None:
    with Hub("--serial", line.path, env={"ANYWHEEL_LANG": "es", "PYTHONIOENCODING": "ascii"}) as hub:
        line.hold(b"5121" * 100)
        wait_until(lambda: "serial escribir n?meros" in hub.output, what="the hint")
    assert "Traceback" not in hub.output
