"""An open day, as the screen shows it."""

import contextlib

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from anywheel_protocol import Client
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.drive.billboard import seat_ink
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator


def test_with_nobody_driving_the_autopilot_does_behind_a_code_that_scans(hub, client, tmp_path):
    options = ("--headless", "--size", "854x480", "--quality", "low", "--screenshot", tmp_path / "a.png")
    with Simulator(hub.address, "--seats", 1, *options) as simulator:
        simulator.wait_for(lambda row: row["speed_mps"] > 5, "the autopilot")
        simulator.stop()
    with Image.open(tmp_path / "a.png") as picture:
        assert [code.text for code in zxingcpp.read_barcodes(picture)] == [
            client.command("info", 10)["join"]["url"]
        ]


@pytest.mark.parametrize(("seats", "driving"), [(1, 1), (2, 2), (3, 3), (4, 4), (4, 3), (4, 0)])
def test_with_a_queue_the_code_scans_and_each_call_is_in_its_cars_colour(tmp_path, seats, driving):
    laps = BestLaps(tmp_path / "best-laps.json", "proving-ground/1/Sport")
    for seconds in (80.0, 81.0, 82.0):
        laps.add("李雷", seconds, "Panda")
    (tmp_path / "hub.toml").write_text("[seats]\nturn_s = 600\ncall_s = 600\n[phone]\nlost_after_s = 10\n")
    env = {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    options = ("--headless", "--size", "960x540", "--quality", "low", "--screenshot", tmp_path / "a.png")
    with (
        Hub("--seats", seats, env=env) as hub,
        Client(hub.address) as client,
        contextlib.ExitStack() as stack,
    ):
        for number in range(seats + 2):
            phone = stack.enter_context(Phone(hub, f"Wilhelmina Wombwell {number}"))
            phone.hold(y=-0.5 if number < driving else 0.0)
            phone.receive("status")
        wait_for_seat(client, seats - 1, status="live", called=driving < seats)
        url = client.command("info", timeout_s=10)["join"]["url"]
        with Simulator(hub.address, "--seats", seats, *options, env=env) as simulator:
            simulator.stop()
    with Image.open(tmp_path / "a.png") as picture:
        assert [code.text for code in zxingcpp.read_barcodes(picture)] == [url]
        pixels = np.asarray(picture.convert("RGB"))
    shares = [(pixels == seat_ink(seat)[:3]).all(axis=2).mean() for seat in range(seats)]
    assert [share > 0.01 for share in shares] == [seat >= driving for seat in range(seats)]


def test_the_host_clears_the_simulators_best_laps(hub, client, tmp_path):
    def laps():
        return BestLaps(tmp_path / "best-laps.json", "proving-ground/1/Sport")

    laps().add("Blue", 80.0)
    with Simulator(
        hub.address, "--seats", 1, "--headless", *SMALL, env={"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    ):
        assert laps().laps
        client.command("clear_laps", 10)
        wait_until(lambda: not laps().laps, 30, "the list to be emptied")


def test_each_seat_drives_its_own_coloured_car_and_the_rest_queue(tmp_path):
    options = ("--headless", "--size", "640x360", "--quality", "low", "--screenshot", tmp_path / "a.png")
    with Hub("--seats", 2) as hub, Client(hub.address) as client, Phone(hub, "Ana") as ana:
        ana.hold(y=0.3)
        wait_for_seat(client, name="Ana")
        with (
            Phone(hub, "Ben") as ben,
            Phone(hub, "Cai") as cai,
            Simulator(hub.address, *options) as simulator,
        ):
            ben.hold(y=-1.0)
            simulator.wait_for(lambda row: row["speed_mps"] > 2 > -1 > row["seat1_speed_mps"], "both to move")
            cai.hold(y=1.0)
            simulator.wait_for(lambda row: client.latest().queue, "the third to queue")
            simulator.stop()
    with Image.open(tmp_path / "a.png") as picture:
        red, _, blue = np.asarray(picture).astype(int)[200:260].transpose(2, 0, 1)
    assert (red - blue)[:, 130:190].mean() > 30
    assert (blue - red)[:, 450:510].mean() > 30


def test_nothing_covers_the_code_of_a_free_seat_on_the_left(tmp_path):
    laps = BestLaps(tmp_path / "best-laps.json", "proving-ground/1/Sport")
    for seconds in (80.0, 81.0, 82.0):
        laps.add("Blue", seconds)
    options = ("--headless", "--size", "1280x720", "--quality", "low", "--screenshot", tmp_path / "a.png")
    with Hub("--seats", 4) as hub, Phone(hub, "Ana") as idle, Phone(hub, "Ben") as driving:
        idle.hold()
        with Client(hub.address) as host:
            wait_for_seat(host, name="Ana")
            host.command("lock", host=True, timeout_s=10)  # or its pane would show the call
        with Simulator(hub.address, *options, env={"ANYWHEEL_CONFIG_DIR": str(tmp_path)}) as simulator:
            driving.hold(y=-1.0)
            simulator.wait_for(lambda row: row["seat1_speed_mps"] < -1, "the second seat to drive")
            simulator.stop()
    with Image.open(tmp_path / "a.png") as picture:
        first_pane = picture.crop((0, 0, 640, 360))
    assert [code.text.endswith(hub.code) for code in zxingcpp.read_barcodes(first_pane)] == [True]
