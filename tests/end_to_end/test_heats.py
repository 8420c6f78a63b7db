"""Heats from the command line, as the screen shows them."""

import contextlib

import numpy as np
import zxingcpp
from PIL import Image

from anywheel_renderer.scenes.drive.billboard import seat_ink
from tests.rigs.processes import Phone, wait_until
from tests.rigs.simulator import Simulator


def test_the_screen_calls_the_queue_in_its_cars_colours_beside_a_code_that_scans(hub, client, tmp_path):
    options = ("--headless", "--size", "960x540", "--quality", "low", "--screenshot", tmp_path / "a.png")
    with contextlib.ExitStack() as stack:
        for name in ("Ana", "李雷", "Wilhelmina Wombwell"):
            stack.enter_context(Phone(hub, name)).hold()
        with Simulator(hub.address, "--heats", *options, world="sprint") as simulator:
            wait_until(lambda: (it := client.latest()).round and it.seat(2).called, 60, "the call")
            called_s = simulator.rows()[-1]["time_s"]
            simulator.wait_for(lambda row: row["time_s"] > called_s + 0.5, "a few more frames")
            spec = simulator.stop()["spec"]
    assert (spec["mode"], spec["seats"], spec["beginner"]) == ("heats", 4, True)
    with Image.open(tmp_path / "a.png") as picture:
        codes, pixels = zxingcpp.read_barcodes(picture), np.asarray(picture.convert("RGB"))
    assert [code.text for code in codes] == [client.command("info", timeout_s=10)["join"]["url"]]
    shares = [(pixels == seat_ink(seat)[:3]).all(axis=2).mean() for seat in range(4)]
    assert [share > 0.03 for share in shares] == [True, True, True, False]
