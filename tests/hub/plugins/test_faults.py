"""A plug-in that fails or stalls is named and set aside, and the hub goes on."""

import signal
import sys
import time

import psutil
import pytest

from anywheel_protocol import Client
from tests.rigs.availability import require
from tests.rigs.plugins import install, lines, wait_for_plugin
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until

CAUSES = {
    "raise": ("failed", "ZeroDivisionError: division by zero (sample_plugins.py:"),
    "exit": ("failed", "SystemExit: Goodbye"),
    "vanish": ("failed", "ended by itself (3)"),
    "crash": ("failed", "ended by itself"),
    "sleep": ("stalled", "did not"),
    "spin": ("stalled", "did not"),
    "gil": ("stalled", "did not"),
}


def children(hub):
    return [each for each in psutil.Process(hub.process.pid).children(True) if is_runner(each)]


def is_runner(process):
    try:
        return "anywheel_hub.plugins.runner" in process.cmdline()
    except psutil.Error:
        return False


def assert_a_phone_drives(hub, client):
    with Phone(hub) as phone:
        phone.hold(x=-0.5, y=0.5)
        wait_for_seat(client, kind="phone", steer=-0.5)


def test_a_source_that_hangs_in_c_ends_in_neutral_and_an_output_that_raises_is_named(tmp_path):
    env = install(tmp_path, sources={"stuck": "FaultySource"}, outputs={"bad": "FaultyOutput"})
    with (
        Hub("--source=stuck=call:gil", "--output=bad=call:raise", env=env) as hub,
        Client(hub.address) as client,
    ):
        assert "within 2 s" in wait_for_plugin(client, "stuck", "stalled")["error"]
        wait_for_seat(client, source="script:stuck", status="lost", steer=0.0, throttle=0.0)
        assert CAUSES["raise"][1] in wait_for_plugin(client, "bad", "failed")["error"]
        wait_until(lambda: "The source “stuck” has stalled, and is set aside." in hub.output)
        wait_until(lambda: "The output “bad” has failed, and is set aside. ZeroDivisionError" in hub.output)
        wait_until(lambda: "in _call" in hub.output)
        assert "runner.py" not in hub.output  # only its own lines
        assert_a_phone_drives(hub, client)
        started = children(hub)
        assert hub.stop() == 0
    assert not any(map(is_runner, started))


@pytest.mark.long
@pytest.mark.parametrize("role", ["source", "output"])
@pytest.mark.parametrize("when", ["import", "start", "call"])
def test_every_fault_at_every_stage(tmp_path, role, when):
    targets = {fault: f"Faulty{role.capitalize()}" for fault in CAUSES}
    if when == "import":
        targets = {fault: f"{fault}_on_import:Plugin" for fault in CAUSES}
        for fault in CAUSES:
            (tmp_path / f"{fault}_on_import.py").write_text(
                f"import sample_plugins as s; s.FAULTS['{fault}']()"
            )
    env = install(tmp_path, **{f"{role}s": targets})
    flags = [f"--{role}={fault}={when}:{fault}" for fault in CAUSES]
    with Hub(*flags, env=env) as hub, Client(hub.address) as client:
        for fault, (status, cause) in CAUSES.items():
            assert cause in wait_for_plugin(client, fault, status, 90)["error"]
            wait_until(lambda: f"“{fault}” has {status}" in hub.output)  # noqa: B023
        wait_until(lambda: not children(hub))
        assert (client.latest().seat(0).steer, client.latest().seat(0).throttle) == (0, 0)
        assert_a_phone_drives(hub, client)
        assert " in spin" in hub.output  # where it hung


@pytest.mark.long
def test_no_fault_at_the_close_keeps_the_hub_from_stopping(tmp_path):
    faults = [*CAUSES, "thread"]
    env = install(tmp_path, outputs=dict.fromkeys([*faults, "starting"], "FaultyOutput"))
    flags = [f"--output={fault}=close:{fault}" for fault in faults]
    with Hub(*flags, env=env) as hub, Client(hub.address) as client:
        for fault in faults:
            wait_for_plugin(client, fault, "on")
        client.command("set_output", plugin="starting", argument="start:gil")
        started = wait_until(lambda: len(found := children(hub)) > len(faults) and found)
        assert hub.stop() == 0
        assert "“starting”" not in hub.output  # it was cut short, which is no fault of its own
        assert [fault for fault in faults if f"“{fault}” failed or hung as it closed" in hub.output] == [
            *CAUSES
        ]
    assert not any(map(is_runner, started))


@pytest.mark.long
def test_an_output_rests_while_the_hub_is_frozen_and_ends_when_it_is_killed(tmp_path):
    require(sys.platform != "win32", "signals")
    log = tmp_path / "log"
    env = install(tmp_path, sources={"steady": "Steady"}, outputs={"log": "Log", "hung": "FaultyOutput"})
    with Hub("--source=steady=1", f"--output=log={log}", "--output=hung=close:gil", env=env) as hub:
        wait_until(lambda: lines(log)[-1:] == [["live", 1.0, {}]])
        hub.process.send_signal(signal.SIGSTOP)
        wait_until(lambda: lines(log)[-1] == ["lost", 0.0, {}])
        time.sleep(2.5)  # longer than a plug-in may stall
        hub.process.send_signal(signal.SIGCONT)
        wait_until(lambda: lines(log)[-1] == ["live", 1.0, {}])
        assert "set aside" not in hub.output
        started = children(hub)
        hub.kill()
        wait_until(lambda: not any(map(is_runner, started)))
    assert (len(started), lines(log)[-2:]) == (3, [["lost", 0.0, {}], "closed"])


def test_a_source_that_floods_is_slowed_and_a_bad_reading_is_told_once(tmp_path):
    env = install(tmp_path, sources={"flood": "Flood"})
    with Hub("--source=flood", env=env) as hub, Client(hub.address) as client:
        wait_until(lambda: client.latest().seat(0).channels.get("count", 0) > 500)
        assert wait_for_plugin(client, "flood", "on")
        assert hub.stop() == 0
        assert hub.output.count("whose steer is not a finite number") == 1
        assert "hung" not in hub.output
