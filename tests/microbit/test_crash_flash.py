"""A renderer's report of a crash, through the real hub, to the LEDs of the real firmware."""

import itertools
import re
from pathlib import Path

import pytest
import serial

from anywheel_protocol import Vehicle
from tests.microbit.test_firmware import ARROWS, BOOT_S, BRIDGE, REMOTE, hub_on, sources
from tests.rigs.microbit import Microbit, build_hex
from tests.rigs.microbit_v2 import MicrobitV2, run_together
from tests.rigs.processes import wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine

FLASH = "##### ##### ##### ##### #####"


def pointing(remote):
    """Holds B, which replaces a remote's name with the arrow. Returns a reader of its display."""
    remote.b = True
    remote.run(0.1)
    return remote.watch_display(ARROWS[40])


@pytest.mark.long
def test_a_v2_board_flashes_for_an_impact_line_and_for_nothing_else(hex_file):
    board = MicrobitV2(hex_file())
    board.run(BOOT_S)
    display = board.watch_display(ARROWS[40])
    board.type(b"speed:12\n\xff\x00" + b"x" * 200)
    written = board.run(0.3)
    assert display() == ARROWS[40]
    board.type(b"impa")
    written += board.run(0.05)
    board.type(b"ct:3.0\n")
    written += board.run(0.05)
    assert display() == FLASH
    written += board.run(0.6)
    assert display() == ARROWS[40]
    assert written.count(b"0,0,0,0\n") in (49, 50, 51) and written.count(b"vehicle?\n") == 1


@pytest.mark.long
def test_a_crash_lights_every_led_of_a_v1_board(hex_file, tmp_path):
    with Microbit(hex_file=hex_file()) as board, hub_on(board.port, tmp_path) as (_, renderer):

        def most_lit(impacts):
            renderer.send(Vehicle(speed_mps=10, impacts=impacts, impact_mps=4))
            return max(board.leds_lit() for _ in range(100))

        board.start()
        wait_for_seat(renderer, timeout_s=60, status="live")
        samples = lambda: sources(renderer)["micro:bit"]["samples"]  # noqa: E731
        seen = []
        wait_until(lambda: seen.append(most_lit(0)) or samples() > 150, 60, "the board to ask")
        assert 0 < max(seen) < 7
        wait_until(lambda: most_lit(1) == 9, 30, "the flash")
        after = samples()
        wait_until(lambda: most_lit(1) and samples() > after + 50, 30, "the flash to end")
        assert 0 < max(most_lit(1) for _ in range(20)) < 7


@pytest.mark.long
def test_a_crash_lights_only_that_seats_remote_through_the_bridge(hex_file, tmp_path):
    bridge = MicrobitV2(hex_file(*BRIDGE))
    remotes = [MicrobitV2(hex_file(*REMOTE), serial_number) for serial_number in (11, 12)]
    names = [remote.run(BOOT_S).split()[0].decode().split(",")[-1] for remote in remotes]
    displays = [pointing(remote) for remote in remotes]
    bridge.run(BOOT_S)
    with SerialLine(tmp_path / "port") as line, hub_on(line.path, tmp_path, "--seats", "2") as (_, renderer):

        def run(*impacts):
            """Returns which remotes are flashing."""
            for seat, total in enumerate(impacts):
                renderer.send(Vehicle(seat, impacts=total, impact_mps=4))
            bridge.type(line.read())
            line.write(run_together(bridge, remotes, 0.01))
            return [name for name, display in zip(names, displays, strict=True) if display() == FLASH]

        assert not any(run(0, 0) for _ in range(120))
        crashing = wait_for_seat(renderer, 1, status="live").name.split()[-1]
        assert wait_until(lambda: run(0, 1), 60, "the flash") == [crashing]
        flashes = list(itertools.takewhile(bool, (run(0, 1) for _ in range(100))))
        assert 35 <= len(flashes) <= 55 and all(each == [crashing] for each in flashes)
        assert [display() for display in displays] == [ARROWS[40]] * 2


@pytest.mark.long
def test_a_v1_bridge_sends_the_alarm_that_a_remote_flashes_for(hex_file):
    remote = MicrobitV2(hex_file(*REMOTE))
    name = remote.run(BOOT_S).split()[0].split(b",")[-1]
    display = pointing(remote)
    with Microbit(hex_file=hex_file(*BRIDGE)) as bridge, serial.Serial(bridge.port, timeout=30) as line:
        bridge.start()
        assert line.read_until(b"vehicle?\n").endswith(b"vehicle?\n")
        line.write(b"@" + name + b",impact:4.0\n")
        wait_until(lambda: len(bridge.packets) == 4, 30, "the alarms")
    remote.hear(*bridge.packets[0])
    remote.run(0.1)
    assert display() == FLASH


@pytest.mark.long
def test_the_manuals_speedometer_asks_and_shows_the_speed(tmp_path):
    page = (Path(__file__).parents[2] / "docs/reference/vehicle-reports.md").read_text("utf-8")
    program = re.search(r"from microbit import.*?(?=```)", page, re.DOTALL)[0]
    (tmp_path / "board.hex").write_text(build_hex(program, version=2))
    board = MicrobitV2(tmp_path / "board.hex")
    assert b"vehicle?" in board.run(1.3)
    board.type(b"impact:3.0\nspeed:36\n")
    board.run(0.1)
    assert board.shows("..... ..... ..... ##... #####")
