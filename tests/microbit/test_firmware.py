"""The very file that `anywheel microbit hex` writes, in both emulators."""

import contextlib
import os
from collections import Counter

import pytest
import serial

from anywheel_protocol import Client
from tests.rigs.microbit import Microbit, build_hex
from tests.rigs.microbit_v2 import MicrobitV2, run_together
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine

BOOT_S = 0.5
REMOTE, BRIDGE = ("--role", "remote", "--group", "7"), ("--role", "bridge", "--group", "7")
ARROWS = {
    -900: "..#.. .#... ##### .#... ..#..",
    -300: "###.. ##... #.#.. ...#. ....#",
    40: "..#.. .###. #.#.# ..#.. ..#..",
    300: "..### ...## ..#.# .#... #....",
    900: "..#.. ...#. ##### ...#. ..#..",
}


@contextlib.contextmanager
def hub_on(port, folder, *options):
    """Emulators are slow on a busy machine, so this hub is patient, and a tap may last 2 s."""
    settings = folder / "patient.toml"
    settings.write_text("version = 1\n[microbit]\nlost_after_s = 10\nmode_after_s = 2\nchord_wait_s = 1\n")
    with Hub("--serial", port, "--settings", settings, *options) as hub, Client(hub.address) as client:
        wait_until(lambda: str(port) in hub.output, 30)
        yield hub, client


@contextlib.contextmanager
def counting_chords(hub):
    """Yields a function that gives the presses of `action` and of `mode` so far."""
    totals = Counter()

    def chords():
        totals.update(client.latest().seat(0).presses)
        return totals["action"], totals["mode"]

    with Client(hub.address) as client:
        wait_for_seat(client)
        yield chords


def sources(client):
    return {each["name"]: each for each in client.command("info", timeout_s=20)["sources"]}


def test_a_v1_board_drives_the_hub(hex_file, tmp_path):
    with (
        Microbit(hex_file=hex_file()) as board,
        hub_on(board.port, tmp_path) as (hub, client),
        counting_chords(hub) as chords,
    ):
        board.set(x=512, z=-256)
        board.start()
        seat = wait_for_seat(client, timeout_s=60, status="live", tilt=(0.5, 0.25))
        assert seat.steer == pytest.approx(0.4 / 0.9)

        with os.fdopen(os.open(board.port, os.O_WRONLY | os.O_NOCTTY), "wb") as line:
            line.write(b"\x03\x03\r\n\x04")
        board.set(x=-1024, b=True)
        wait_for_seat(client, timeout_s=30, steer=-1.0, throttle=1.0)
        board.set(b=False)
        wait_for_seat(client, timeout_s=30, throttle=0.0)
        board.set(a=True)
        wait_for_seat(client, timeout_s=30, throttle=0.0, brake=1.0)

        board.set(a=False)
        wait_for_seat(client, timeout_s=30, brake=0.0)
        board.set(a=True, b=True)
        wait_until(lambda: wait_for_seat(client).raw["both"], 30)
        board.set(a=False, b=False)
        wait_until(lambda: chords() == (1, 0), 30)
        board.set(a=True, b=True)
        wait_until(lambda: chords() == (1, 1), 30)


def test_a_v2_board_drives_the_hub(hex_file, tmp_path):
    board = MicrobitV2(hex_file())
    with (
        SerialLine(tmp_path / "port") as line,
        hub_on(line.path, tmp_path) as (hub, client),
        counting_chords(hub) as chords,
    ):
        board.x, board.z = 512, -256
        line.write(board.run(BOOT_S))
        seat = wait_for_seat(client, status="live", tilt=(0.5, 0.25))
        assert seat.steer == pytest.approx(0.4 / 0.9)

        board.x, board.b = -1024, True
        line.write(board.run(0.1))
        wait_for_seat(client, steer=-1.0, throttle=1.0)
        for board.a, board.b in ((False, False), (True, False)):  # with no gap, it would be a chord
            line.write(board.run(0.1))
        wait_for_seat(client, throttle=0.0, brake=1.0)

        tap = b""
        for board.a, board.b in ((False, False), (True, True), (False, False)):
            tap += board.run(0.1)
        line.write(tap)
        wait_until(lambda: chords() == (1, 0))
        board.a = board.b = True
        wait_until(lambda: line.write(board.run(0.02)) and chords() == (1, 1), 60)


def test_the_arrow_follows_the_steering_at_fifty_lines_a_virtual_second(hex_file):
    board = MicrobitV2(hex_file())
    board.run(BOOT_S)
    written = b""
    for board.x in ARROWS:
        written += board.run(0.2)
        assert [x for x, picture in ARROWS.items() if board.shows(picture)] == [board.x]
    assert written.count(b",0\n") in (49, 50, 51)


def test_ctrl_c_stops_a_plain_program_but_not_the_firmware(hex_file, tmp_path):
    plain = tmp_path / "plain.hex"
    plain.write_text(build_hex("from microbit import sleep\nwhile True: sleep(20)", version=2))
    written = {}
    for file in (plain, hex_file()):
        board = MicrobitV2(file)
        board.run(BOOT_S)
        board.type(b"\x03\r\n\x03")
        written[file] = board.run(0.3)
    assert b"KeyboardInterrupt" in written[plain]
    assert written[hex_file()].split()[1:-1].count(b"0,0,0,0") >= 12


def test_two_remotes_drive_through_a_bridge_and_another_group_is_not_heard(hex_file, tmp_path):
    bridge = MicrobitV2(hex_file(*BRIDGE))
    left, right = (MicrobitV2(hex_file(*REMOTE), serial_number) for serial_number in (11, 12))
    stranger = MicrobitV2(hex_file("--role", "remote", "--group", "47"), 13)  # on the same channel
    remotes = [left, right, stranger]
    names = [remote.run(BOOT_S).split()[0].decode().split(",")[-1] for remote in remotes]
    assert len(set(names)) == 3
    assert stranger.packets
    left.x, left.a, right.x, right.b, stranger.x = -1024, True, 1024, True, 512
    for remote in remotes:
        remote.packets.clear()
    bridge.run(BOOT_S)

    with SerialLine(tmp_path / "port") as line, hub_on(line.path, tmp_path, "--seats", "2") as (hub, client):
        line.write(run_together(bridge, remotes, 0.6))
        wait_for_seat(client, 1, status="live")
        seat_of = {name.removeprefix("micro:bit "): each["seat"] for name, each in sources(client).items()}
        wait_for_seat(client, seat_of[names[0]], steer=-1.0, brake=1.0, source=f"microbit:radio:{names[0]}")
        wait_for_seat(client, seat_of[names[1]], steer=1.0, throttle=1.0, name=f"micro:bit {names[1]}")
        wait_until(lambda: "remotes of group 7" in hub.output)
        assert sources(client).keys() == {f"micro:bit {name}" for name in names[:2]}
    assert left.shows(ARROWS[-900])


def test_a_bridge_carries_eight_remotes_at_their_longest_lines(hex_file):
    remote, bridge = MicrobitV2(hex_file(*REMOTE)), MicrobitV2(hex_file(*BRIDGE))
    remote.x, remote.z, remote.a = -1024, 1024, True
    remote.run(BOOT_S)
    remote.packets.clear()
    remote.run(1.0)
    assert 46 <= len(remote.packets) <= 54
    tuning, packet = remote.packets[-1]
    bridge.run(BOOT_S)
    written, start_us = b"", bridge.now_us
    for beat in range(1, 26):
        for letter in b"ACDEFHJK":  # all at once, which is the worst case
            bridge.hear(tuning, packet[:2] + bytes([letter]) + packet[3:])
        written += bridge.run((start_us + beat * 20_000 - bridge.now_us) / 1e6)
    lines = Counter(line for line in (written + bridge.run(0.02)).split() if line.startswith(b"@"))
    assert list(lines.values()) == [25] * 8
    assert all(line.endswith(b",-1024,-1,-1024,0") for line in lines)


def test_a_v1_remote_is_heard_by_a_v2_bridge(hex_file):
    with Microbit(hex_file=hex_file(*REMOTE)) as remote, serial.Serial(remote.port):
        remote.set(x=512, z=-256, b=True)
        remote.start()
        wait_until(lambda: len(remote.packets) > 60, 90, "its packets")
    bridge = MicrobitV2(hex_file(*BRIDGE))
    bridge.run(BOOT_S)
    bridge.hear(*remote.packets[-1])
    assert b",512,1,256,0\n" in bridge.run(0.05)


def test_a_v1_bridge_starts(hex_file):
    with Microbit(hex_file=hex_file(*BRIDGE)) as bridge, serial.Serial(bridge.port, timeout=30) as line:
        bridge.start()
        assert [line.readline() for _ in range(2)][1] == b"#anywheel,1,bridge,7\n"
