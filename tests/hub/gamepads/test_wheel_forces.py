"""The tyres' torque, from a program through the real hub to SDL's calls. A positive level pushes left."""

import json

import msgspec
import pytest
from pytest import approx

from anywheel_hub.settings import GamepadShaping
from anywheel_protocol import Feedback, HubError
from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import wait_until
from tests.rigs.simulator import SMALL, Simulator, run_anywheel


@pytest.fixture(scope="module")
def running():
    with GamepadHub() as hub:
        hub.order("fit_effects", "spring", "constant")
        hub.plugged = hub.wheel()
        calibrate(hub, hub.plugged)
        yield hub
    assert "Traceback" not in hub.output


@pytest.fixture
def hub(running):
    yield running
    running.ask("set_shaping", kind="gamepad")
    running.plugged.move(0, 0)
    feel(running, None, constant=0, spring=0)


def feel(hub, feedback, **wanted):
    def is_felt():
        if feedback:
            hub.client.send(feedback)
        felt = hub.order("felt")
        return {motor: felt[motor] for motor in wanted} == approx(wanted, abs=0.001)

    wait_until(is_felt, what=str(wanted))


def test_a_torque_replaces_the_spring_follows_the_settings_and_lapses(hub):
    to_the_right = Feedback(speed_mps=25, torque=0.6)
    feel(hub, Feedback(speed_mps=25), spring=0.5, constant=0)
    feel(hub, to_the_right, spring=0, constant=-0.3)
    feel(hub, Feedback(speed_mps=25, torque=-1e300), constant=0.5)
    for settings, constant, spring in (
        ({"torque_gain": 0.5}, -0.15, 0),
        ({"centring": 0.1}, -0.06, 0),
        ({"invert_force": True}, 0.3, 0),
        ({"centring": 0}, 0, 0),
        ({"invert": True}, 0.3, 0),
        ({"tyre_forces": False}, 0, 0.5),
    ):
        hub.ask("set_shaping", kind="gamepad")
        hub.ask("set_shaping", kind="gamepad", **settings)
        feel(hub, to_the_right, constant=constant, spring=spring)
    hub.ask("set_shaping", kind="gamepad")
    feel(hub, Feedback(speed_mps=25, torque=0), constant=0, spring=0)
    wait_until(lambda: hub.client.send(to_the_right) or hub.order("felt")["constant"] < -0.05)
    feel(hub, None, constant=0, spring=0)
    assert 0 < hub.order("felt")["longest_ms"] <= 250


def test_the_direction_is_not_tested_while_driving_or_near_a_stop(hub):
    wheel = hub.plugged
    hub.client.send(Feedback(speed_mps=20))
    with pytest.raises(HubError, match="car is moving"):
        hub.ask("test_force", device=wheel.key)
    feel(hub, Feedback(), spring=0)
    wheel.move(0, 0.9)
    hub.client.send(Feedback())
    with pytest.raises(HubError, match="to its centre"):
        hub.ask("test_force", device=wheel.key)
    with pytest.raises(HubError, match="no calibrated wheel"):
        hub.ask("test_force", device="another")
    assert hub.ask("info")["gamepads"]["force_test"] is None


@pytest.mark.long
def test_the_real_car_pulls_the_wheel_back_and_lets_go_when_it_ends(hub):
    wheel = hub.plugged
    with Simulator(hub.address, "--headless", *SMALL) as simulator:
        wheel.move(1, -1)
        wait_until(lambda: simulator.rows()[-1]["speed_mps"] > 8, 90, "the car to gather speed")
        wheel.move(1, 1)
        for side in (1, -1):
            wheel.move(0, 0.3 * side)
            wait_until(lambda side=side: side * hub.order("felt")["constant"] > 0.1, 60, "a pull back")
            assert hub.order("felt")["spring"] == 0
    feel(hub, None, constant=0)


@pytest.mark.long
def test_a_trials_stats_state_the_force_settings(hub, tmp_path):
    hub.ask("tune", kind="gamepad", torque_gain=0.7)
    hub.plugged.move(1, -1)
    task = ("--task", "lane-keeping", "--seconds", 5, "--trial", "trial.csv", "--stats", "stats.json")
    done = run_anywheel(tmp_path, "drive", "--hub", hub.address, "--headless", *SMALL, *task)
    hub.plugged.move(1, 1)
    hub.ask("tune", kind="gamepad", torque_gain=1)
    assert done.returncode == 0, done.stderr
    logged = json.loads((tmp_path / "stats.json").read_text())["task"]["shaping"]
    assert logged == msgspec.to_builtins(GamepadShaping(torque_gain=0.7))
