"""The second task in Monado, a real OpenXR runtime."""

import math

import numpy as np
import pytest

from anywheel_protocol import Client
from tests.end_to_end.test_tasks import read_trial
from tests.end_to_end.test_vr import FOCAL_PX
from tests.rigs.monado import Monado
from tests.rigs.processes import Hub, wait_until
from tests.rigs.simulator import SMALL, Simulator
from tests.rigs.vr_driver import VrDriver

pytestmark = [pytest.mark.alone, pytest.mark.long]


def dots_deg(monado):
    """For each eye, how far left of its middle and above it the red dot is. None unless both see it."""
    found = []
    for eye in monado.eyes():
        rows, columns = np.nonzero((eye[:, :, 0] > 220) & (eye[:, :, 1:3].max(axis=2) < 20))
        if len(rows) < 8:
            return None
        offsets_px = eye.shape[1] / 2 - columns.mean(), eye.shape[0] / 2 - rows.mean()
        found.append([math.degrees(math.atan(px / FOCAL_PX)) for px in offsets_px])
    return found


def test_both_eyes_see_the_light_and_a_hand_answers_it(tmp_path):
    path = tmp_path / "trial.csv"
    task = ("--task", "lane-keeping", "--secondary", "drt", "--trial", path, "--camera", "vr", *SMALL)
    with Monado() as monado, Hub() as hub, Client(hub.address) as client:
        client.command("set_shaping", timeout_s=10, kind="xr", lost_after_s=10)
        driver = VrDriver(monado, client)
        driver.set("right", trigger=1.0)
        with Simulator(hub.address, *task, world="course", prefix=monado.prefix, env=monado.env) as simulator:
            wait_until(path.exists, 90, "the countdown to end")
            left, right = wait_until(lambda: dots_deg(monado), 90, "the light")
            driver.set("right", a=True)
            wait_until(lambda: "action@" in path.read_text(), 30, "the response")
            facts = simulator.stop()["task"]
            assert "steering assist is on" in simulator.output
    assert np.mean([left, right], axis=0) == pytest.approx([20, 10], abs=1)
    assert right[0] - left[0] == pytest.approx(1.6, abs=0.4)  # as for a thing 2 m away
    assert any(row["drt_pressed_s"] for row in read_trial(path))
    assert (facts["device"], facts["camera_changed"]) == ("xr", False)
    assert facts["field_of_view_deg"][0] == pytest.approx(85, abs=0.5)
