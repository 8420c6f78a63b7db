"""Boards that are not micro:bits: how they are known, offered, chosen and read at their own baud rate."""

import asyncio
import csv
import os
from pathlib import Path

import aiohttp
import pytest

from anywheel_hub.cli.monitor_table import sources_view
from anywheel_hub.links import usb
from anywheel_hub.links.serial_sources import SerialSources
from anywheel_hub.recording.export import COLUMNS, export_csv
from anywheel_protocol import Client, HubError, Sample
from tests.hub.recording.test_play import PlayingHub
from tests.rigs.bench import Bench
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.usb_hub import PRINTER, UNO, port_info, usb_hub

LINE = b"wheel:512,gas:800,dist:37,b1:1\r\n"
VALUES = {"wheel": 512, "gas": 800, "dist": 37, "b1": 1}


def speed_of(line: SerialLine) -> int:
    """Opening a port sets its speed, and a new pty's is 38400."""
    import termios

    port = os.open(line.path, os.O_RDONLY | os.O_NOCTTY)
    code = termios.tcgetattr(port)[4]
    os.close(port)
    return next(baud for baud in (9600, 38400, 57600, 115200) if getattr(termios, f"B{baud}") == code)


async def over_the_websocket(hub: Hub) -> dict:
    async with aiohttp.ClientSession() as web, web.ws_connect(f"ws://127.0.0.1:{hub.port}/stream") as stream:
        return await stream.receive_json(timeout=20)


def misread(data: bytes, sent_baud: int, read_baud: int) -> bytes:
    """What a receiver makes of these bytes, if it waits for each falling edge and samples in mid-bit."""
    bits = [1, *(bit for byte in data for bit in (0, *((byte >> n) & 1 for n in range(8)), 1)), *[1] * 200]
    step, at, received = sent_baud / read_baud, 1, []
    while at < len(bits) - 200:
        if bits[at - 1] > bits[at]:
            received.append(sum(bits[int(at + (n + 1.5) * step)] << n for n in range(8)))
            at += int(9.5 * step)
        at += 1
    return bytes(received)


@pytest.mark.parametrize(
    ("fields", "identity", "name"),
    [
        (UNO, "2341:0043:75735323", "Arduino Uno"),
        (PRINTER, "1A86:7523@1-2", "USB-SERIAL CH340"),
        ({"vid": 0x10C4, "pid": 0xEA60, "serial_number": "0001"}, "10C4:EA60@COM5", ""),
        (UNO | {"product": None, "description": "COM5", "manufacturer": "Arduino (a.cc)"}, None, "Arduino"),
    ],
)
def test_a_device_is_known_by_its_serial_number_or_else_its_socket(fields, identity, name) -> None:
    listed = [port_info("COM5", **fields), port_info("COM1")]
    assert usb.list_devices([], listed) == [
        usb.Board("COM5", identity or "2341:0043:75735323", "other", name)
    ]


@pytest.mark.parametrize(
    ("sent", "read"),
    [(9600, 115200), (19200, 115200), (57600, 115200), (250000, 115200), (115200, 9600), (9600, 38400)],
)
@pytest.mark.parametrize("source_id", ["board:p", "microbit:p"])
def test_the_wrong_baud_rate_gets_one_hint_which_goes_when_lines_come(sent, read, source_id) -> None:
    bench = Bench()
    guessed = source_id if source_id.startswith("microbit") else None
    port = SerialSources(bench.board, source_id, print, bench.now_ns, microbit_id=guessed, baud=read)
    rubbish = misread(LINE * 100, sent, read)
    for at in range(0, len(rubbish), 16):
        port.feed(rubbish[at : at + 16], bench.now_ns)
    [source] = bench.command("info").result["sources"]
    [hint] = source["hints"]
    assert hint.startswith(f"Board: its bytes are rubbish at {read} baud") and "--baud" in hint
    assert source["samples"] == 0
    port.feed(b"\n" + LINE, bench.now_ns)
    assert bench.command("info").result["sources"][0]["hints"] == []


@pytest.mark.long
def test_a_device_is_opened_only_once_chosen_and_the_choice_is_kept(tmp_path: Path) -> None:
    settings = tmp_path / "hub.toml"
    settings.write_text("# mine\n")
    with SerialLine(tmp_path / "uno") as uno, SerialLine(tmp_path / "printer") as printer:
        uno.hold(LINE)
        devices = {uno.path: UNO, printer.path: PRINTER}

        def states() -> list[str]:
            return [board["state"] for board in client.command("info", 10)["boards"]]

        with usb_hub(devices, "--settings", settings) as hub, Client(hub.address) as client:
            wait_until(lambda: states() == ["offered", "offered"])
            wait_until(lambda: "(Arduino Uno) is plugged in, and has not been opened" in hub.output)
            assert speed_of(uno) == 38400
            with pytest.raises(HubError, match="no board '/dev/null'"):
                client.command("choose_board", 10, board="/dev/null", use=True)
            client.command("choose_board", 10, board="1A86:7523@1-2", use=False)
            client.command("choose_board", 10, board="2341:0043:75735323", use=True, baud=9600)
            seat = wait_for_seat(client, channels=VALUES)
            assert (seat.source, seat.kind, seat.name) == ("board:2341:0043:75735323", "board", "Arduino Uno")
            assert speed_of(uno) == 9600
        assert "micro:bit" not in hub.output.replace("program a micro:bit", "")
        with usb_hub(devices, "--settings", settings, "--baud=57600") as hub, Client(hub.address) as client:
            wait_for_seat(client, channels=VALUES)
            assert (states(), speed_of(uno)) == (["open", "ignored"], 57600)
            client.command("choose_board", 10, board=str(uno.path), use=False)
            wait_for_seat(client, status="lost", channels={})
        assert speed_of(printer) == 38400
    assert settings.read_text().startswith("# mine\n")


def test_another_make_given_by_its_port_still_drives_as_a_microbit_under_its_own_name(tmp_path: Path) -> None:
    with SerialLine(tmp_path / "uno") as uno:
        uno.hold(b"50,1\r\n")
        with usb_hub({uno.path: UNO}, "--serial", uno.path) as hub, Client(hub.address) as client:
            seat = wait_for_seat(client, throttle=1)
    assert (seat.source, seat.name, seat.steer) == (f"microbit:{uno.path}", "Arduino Uno", 0)


def test_channels_reach_the_monitor_a_recording_its_table_and_its_playback(tmp_path: Path) -> None:
    from rich.console import Console

    recording, table = tmp_path / "day.awr", tmp_path / "day.csv"
    settings = tmp_path / "patient.toml"
    settings.write_text("[board]\nlost_after_s = 10\n")  # or a pause of 0.3 s would empty its channels
    with SerialLine(tmp_path / "tty") as line:
        line.hold(LINE)
        with (
            Hub("--serial", line.path, "--record", recording, "--seats=2", "--settings", settings) as hub,
            Client(hub.address) as client,
        ):
            wait_for_seat(client, kind="board", name="Board", channels=VALUES)
            assert asyncio.run(over_the_websocket(hub))["seats"][0]["channels"] == VALUES
            client.send(Sample("script", "s", 1, brake=0.5, channels={"pulse": 71.5}))
            wait_for_seat(client, 1, brake=0.5, channels={"pulse": 71.5})
            wait_for_seat(client, 1, status="lost", channels={})
            with (console := Console(width=100)).capture() as shown:
                console.print(sources_view(hub.address, client.command("info", 10), "utf-8"))
    assert "Board sends wheel=512  gas=800  dist=37  b1=1" in shown.get()

    export_csv(recording, table)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert list(rows[0]) == [*COLUMNS, *(f"channel_{name}" for name in (*VALUES, "pulse"))]
    cells = {(row["kind"], row["channel_dist"], row["channel_pulse"], row["raw_brake"]) for row in rows}
    assert cells == {("board", "37.0", "", ""), ("script", "", "71.5", "0.5")}

    with PlayingHub("--play", recording, "--loop") as hub, Client(hub.address) as client:
        wait_for_seat(client, timeout_s=30, channels=VALUES)
        wait_until(lambda: any(it["channels"] == VALUES for it in client.command("info", 10)["sources"]))
