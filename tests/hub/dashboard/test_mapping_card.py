"""Mapping a board on a pseudo-terminal in Chromium, and driving the real simulator with it."""

import contextlib

import pytest
from playwright.sync_api import expect
from pytest import approx
from pythonosc.udp_client import SimpleUDPClient

from anywheel_hub.recording.records import Configured, HubRecording, Published
from tests.rigs.processes import Hub, free_port, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.simulator import SMALL, Simulator, run_anywheel
from tests.rigs.udp_reader import UdpReader

pytestmark = pytest.mark.long


def line(**changes):
    values = {"wheel": 512, "gas": 800, "dist": 37, "b1": 1} | changes
    return ",".join(f"{name}:{value}" for name, value in values.items()).encode() + b"\r\n"


class Card:
    def __init__(self, page, name):
        self.root = page.locator(f'[data-card="{name}"]')

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def shows(self, text):
        expect(self.root).to_contain_text(text)


def map_the_board(card, board):
    """One axis gives both pedals, and the wheel is wired backward."""
    card.press("Map its controls")
    card.shows("let go of everything")
    card.press("Next")
    card.shows("fully left")
    card.press("Next")
    card.shows("Nothing has clearly moved")
    for asked, name, value in (
        ("fully left", "wheel", 1012),
        ("fully right", "wheel", 12),
        ("Press the throttle", "gas", 200),
        ("Press the brake", "gas", 1000),
        ("for the action", "b1", 0),
    ):
        card.shows(asked)
        board.hold(line(**{name: value}))
        card.shows(f"→ {value}")
        card.press("Next")
    card.shows("for the handbrake")
    board.hold(line())
    card.press("Finish")
    card.shows("Map again")


def test_a_board_is_mapped_and_drives_and_its_sensor_reaches_a_client_osc_and_recordings(host_of, tmp_path):
    config = {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    with SerialLine(tmp_path / "port") as board, UdpReader() as reader:
        board.hold(b"wheel:512,gas:800,dist:37,b1:1\r\n")
        outputs = ("--osc", reader.address, "--record", tmp_path / "hub.awr")
        host = host_of(Hub("--serial", board.path, *outputs, env=config))
        page = host.open()
        map_the_board(Card(page, "mapping"), board)
        page.close()
        seat = wait_for_seat(host.client, status="live", steer=0, throttle=0, brake=0, held=[])
        assert seat.channels["dist"] == 37

        drive = ("--headless", *SMALL, "--record", tmp_path / "drive.awr")
        with Simulator(host.hub.address, *drive) as simulator:
            board.hold(line(gas=500, dist=61))
            moving = simulator.wait_for(lambda row: row["speed_mps"] > 3, "the car to move")
            assert moving["throttle"] == approx(0.5, abs=0.01)
            board.hold(line(wheel=262, gas=650, dist=61))
            turning = simulator.wait_for(lambda row: row["yaw_deg"] < -10, "the car to turn right")
            assert (turning["steer"], turning["throttle"]) == approx((0.5, 0.234), abs=0.01)
            reader.wait_for_osc("channel/dist", 61)
            board.hold(line(gas=900, b1=0))
            simulator.wait_for(lambda row: row["brake"] == approx(0.5, abs=0.01), "half of the brake")
            wait_for_seat(host.client, held=["action", "down"])
            simulator.stop()
        host.hub.stop()

        records = list(HubRecording(tmp_path / "hub.awr"))
        seats = [each.snapshot.seats[0] for each in records if isinstance(each, Published)]
        assert {37, 61} <= {seat.channels.get("dist") for seat in seats}
        (mapping,) = next(each for each in records if isinstance(each, Configured)).settings.mapping.values()
        assert (mapping.throttle.rest, mapping.throttle.full) == (782, 218)
        replayed = run_anywheel(tmp_path, "replay", "drive.awr", "--fast", "--stats", "stats.json")
        assert replayed.returncode == 0 and '"rest": 782' in (tmp_path / "stats.json").read_text()

        board.hold(line(gas=500))
        host = host_of(Hub("--serial", board.path, env=config))
        wait_for_seat(host.client, throttle=0.5)
        board.unplug()
        wait_for_seat(host.client, throttle=0)
        board.plug()
        wait_for_seat(host.client, throttle=0.5)


def test_a_board_takes_over_a_mapping_shares_a_micro_bits_seat_and_is_forgotten(host_of, tmp_path):
    config = {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    saved = '[mapping."board:COM9"]\nthrottle = {channel = "gas", rest = 800, full = 200}\n'
    (tmp_path / "hub.toml").write_text(saved)
    with SerialLine(tmp_path / "wheel") as wheel, SerialLine(tmp_path / "pedals") as pedals:
        wheel.hold(b"1024,0\r\n")
        pedals.hold(line(gas=500))
        ports = ("--serial", wheel.path, "--serial", pedals.path)
        host = host_of(Hub(*ports, env=config))
        page = host.open()
        Card(page, "mapping").press("Use the mapping of board:COM9")
        sharing = Card(page, "partners")
        sharing.root.get_by_label("Device").select_option(f"board:{pedals.path}")
        place = f'{{"follows":"microbit:{wheel.path}"}}'
        sharing.root.get_by_label("Shares the seat of").select_option(place)
        sharing.press("Share")
        sharing.shows("gives pedals, buttons")
        wait_for_seat(host.client, kind="microbit", steer=1, throttle=0.5)
        host.hub.stop()

        host = host_of(Hub(*ports, env=config))
        assert wait_for_seat(host.client, kind="microbit", steer=1, throttle=0.5).channels["dist"] == 37
        page = host.open()
        pedals.hold(b"")
        wait_for_seat(host.client, status="live", steer=1, throttle=0, channels={})
        Card(page, "seats").shows("no signal")
        Card(page, "partners").press("Stop sharing")
        forget = page.locator(".mapped li:not([inert])").get_by_role("button", name="Forget")
        for left in (1, 0):
            forget.first.click()
            page.get_by_role("dialog").get_by_role("button", name="Forget").click()
            expect(forget).to_have_count(left)
        host.hub.stop()
    assert "board" not in (tmp_path / "hub.toml").read_text()


def test_an_osc_fader_that_sends_only_when_it_moves_becomes_a_pedal(host_of):
    port = free_port()
    host = host_of(Hub("--osc-in", f"{port},hold=0.2"))
    card = Card(host.open(), "mapping")

    def move(value):
        with contextlib.closing(SimpleUDPClient("127.0.0.1", port)) as app:
            app.send_message("/1/fader1", value)

    wait_until(lambda: move(0.0) or host.info()["sources"], 30)
    wait_for_seat(host.client, status="lost")
    card.press("Map its controls")
    card.press("Next")
    card.shows("fully left")
    card.press("Skip")
    card.shows("Press the throttle")
    card.press("Next")
    card.shows("The device is not sending")
    move(1.0)
    card.shows("1/fader1: 0 → 1")
    card.press("Next")
    card.shows("Press the brake")
    card.press("Finish")
    card.shows("Map again")
    wait_until(lambda: move(0.5) or host.client.latest().seat(0).throttle == approx(0.5))
