"""Plug-ins are turned on by a flag, the settings or a command, and then read or feed a real hub."""

import subprocess

import pytest

from anywheel_protocol import Client, HubError, Vehicle
from tests.rigs.plugins import install, lines, plugin_row, wait_for_plugin
from tests.rigs.processes import ANYWHEEL, Hub, free_port, isolated_env, wait_for_seat, wait_until


@pytest.fixture
def env(tmp_path):
    return install(tmp_path / "site", outputs={"My_Log": "Log"}, sources={"steady": "Steady"})


def test_a_source_drives_and_an_output_sees_it_and_the_vehicle_and_ends_at_rest(env, tmp_path):
    log = tmp_path / "a=b.log"
    with (
        Hub("--source", "steady=-0.5", "--output", f"my-log={log}", env=env) as hub,
        Client(hub.address) as client,
    ):
        wait_for_seat(client, source="script:steady", steer=-0.5)

        def heard():
            client.send(Vehicle(speed_mps=12.0))
            return ["live", -0.5, {"0": 12.0}] in lines(log)

        wait_until(heard)
        assert hub.stop() == 0
        assert "The output “my-log” is on." in hub.output
    assert lines(log)[-2:] == [["lost", 0.0, {}], "closed"]


def test_the_host_switches_one_and_the_next_hub_remembers(env, tmp_path):
    log, settings = tmp_path / "log", tmp_path / "hub.toml"
    settings.write_text("# mine\n[outputs.MY_LOG]\non = false\n[outputs.gone]\n")
    with Hub("--settings", settings, env=env) as hub, Client(hub.address) as client:
        error = wait_for_plugin(client, "gone", "failed")["error"]
        assert "not installed" in error and "Those installed are: " in error and "osc" in error
        assert plugin_row(client, "my-log")["status"] == "off"
        with pytest.raises(HubError, match=r"no output named “log”.*my-log"):
            client.command("set_output", 10, plugin="log")
        client.command("set_output", 10, plugin="my-log")
        assert wait_for_plugin(client, "my-log", "failed")["error"] == "Name a file."
        client.command("set_output", 10, plugin="my-log", argument=str(log))
        assert wait_for_plugin(client, "my-log", "on")["package"] == "sample-plugins"
        assert "Traceback" not in hub.output
    assert settings.read_text().startswith("# mine\n[outputs.MY_LOG]\non = true\n")
    log.unlink()
    with Hub("--settings", settings, env=env) as hub, Client(hub.address) as client:
        wait_until(lambda: lines(log))
        assert client.command("set_output", 10, plugin="my-log", on=False)["argument"] == str(log)
        wait_until(lambda: lines(log)[-1] == "closed")


def test_a_flag_with_an_unknown_name_is_refused_with_those_that_there_are(env, tmp_path):
    command = [*ANYWHEEL, "hub", "--bind=127.0.0.1", f"--port={free_port()}", "--source=stedy"]
    done = subprocess.run(command, env=isolated_env(tmp_path) | env, capture_output=True, timeout=30)
    assert done.returncode == 2
    assert b"stedy" in done.stderr and b"steady" in done.stderr
