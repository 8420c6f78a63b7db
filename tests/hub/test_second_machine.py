"""A hub and its users in two network namespaces, with a cable between them."""

import socket
import subprocess
from types import SimpleNamespace

import msgpack
import pytest
import zmq

from anywheel_hub.links.access import keys_for
from anywheel_hub.settings import Network
from anywheel_protocol import Client, KeyRefused, Sample, UserError, Vehicle
from anywheel_protocol.keys import CLIENT_FILE, ClientKeys, load_keys, make_keys
from tests.rigs.availability import require
from tests.rigs.network import two_machines
from tests.rigs.processes import ANYWHEEL, Hub, Phone, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator, run_anywheel

OPEN = "[network]\nopen_stream = true\nopen_requests = true\n"
ANOTHER_CLOCK = ["unshare", "--time", "--monotonic=1000000", "--fork", "--kill-child"]


def hub_with(folder, settings=OPEN):
    (folder / "hub.toml").write_text(settings)
    return Hub("--bind", "0.0.0.0", env={"ANYWHEEL_CONFIG_DIR": str(folder)})


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The hub's clock is eleven days ahead of the other machine's."""
    folder, others = tmp_path_factory.mktemp("hub"), tmp_path_factory.mktemp("others")
    printed = run_anywheel(folder, "keys").stdout
    assert str(folder / CLIENT_FILE) in printed and all(line in printed for line in OPEN.splitlines())
    make_keys(others)
    key = folder / CLIENT_FILE
    # A stranger who knows the hub's public key gets as far as the hub's own check.
    ours, theirs = (load_keys(path, ClientKeys).hub_public for path in (key, others / CLIENT_FILE))
    (others / "stranger").write_text((others / CLIENT_FILE).read_text().replace(theirs, ours))
    wrong = {"none": None, "another hub's": others / CLIENT_FILE, "a stranger's": others / "stranger"}
    with two_machines() as (there, here), there.entered():
        require(subprocess.run([*ANOTHER_CLOCK, "true"]).returncode == 0, "time namespaces")
        hub = hub_with(folder)
        hub.command = [*ANOTHER_CLOCK, *ANYWHEEL]
        with hub, Phone(hub) as phone, Client(hub.address) as local, here.entered():
            phone.hold(x=0.5, y=1)
            address = f"{there.address}:{hub.port}"
            yield SimpleNamespace(
                hub=hub, local=local, address=address, key=key, wrong=wrong, there=there, here=here
            )


@pytest.fixture(autouse=True)
def no_key_of_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    monkeypatch.delenv("ANYWHEEL_KEY_FILE", raising=False)


def test_the_hubs_own_machine_needs_no_key(lab):
    wait_for_seat(lab.local, steer=0.5)


def test_a_key_in_the_settings_folder_reads_sends_and_commands(lab, tmp_path):
    (tmp_path / CLIENT_FILE).write_bytes(lab.key.read_bytes())
    with Client(lab.address) as client:
        wait_for_seat(client, steer=0.5)
        client.command("info", 10)
        client.send(Sample("script", "far", 1))
        assert "script:far" in [source["source"] for source in client.command("info", 10)["sources"]]


def test_a_vehicle_is_read_with_the_key_and_goes_stale_by_the_hubs_clock(lab):
    with Client(lab.address, lab.key) as reader, Client(lab.address) as keyless:
        assert wait_until(lambda: lab.local.send(Vehicle(speed_mps=7)) or reader.vehicle()).speed_mps == 7
        wait_until(lambda: reader.vehicle() is None, what="the report to go stale")
        with pytest.raises(KeyRefused):
            wait_until(lambda: lab.local.send(Vehicle()) or keyless.vehicle())


def test_a_scene_drives_with_the_key(lab):
    with Simulator(lab.address, "--key-file", lab.key, "--headless", *SMALL) as car:
        car.wait_for(lambda row: row["steer"] == 0.5 and row["speed_mps"] > 1, "the phone to drive the car")


@pytest.mark.parametrize(
    ("key", "message"),
    [("none", "needs a key"), ("another hub's", "does not accept"), ("a stranger's", "does not accept")],
)
def test_without_the_key_nothing_is_read_or_controlled_and_the_cause_is_named(lab, key, message):
    with Client(lab.address, lab.wrong[key]) as client:
        client.send(Sample("script", "intruder", 1, x=-1))
        with pytest.raises(KeyRefused, match=message):
            client.command("pin", 10, kind="xr")
        with pytest.raises(KeyRefused):
            client.next_snapshot(10)
    assert "intruder" not in str(lab.local.command("info", 10))
    wait_for_seat(lab.local, pinned=None, steer=0.5)


def test_a_plain_program_gets_nothing_even_from_the_websocket(lab):
    with zmq.Context() as context, context.socket(zmq.SUB) as reader, context.socket(zmq.DEALER) as program:
        program.linger = 0
        reader.subscribe(b"")
        reader.connect(f"tcp://{lab.there.address}:{lab.hub.port + 1}")
        program.connect(f"tcp://{lab.there.address}:{lab.hub.port + 2}")
        program.send(msgpack.packb({"v": 1, "type": "command", "id": 1, "name": "info"}))
        with socket.create_connection((lab.there.address, lab.hub.port), 30) as web:
            web.sendall(f"GET /stream HTTP/1.1\r\nHost: {lab.address}\r\n\r\n".encode())
            assert b" 403 " in web.recv(100)
        assert not reader.poll(200) and not program.poll(0)


@pytest.mark.parametrize("command", ["ball", "calibrate"])
def test_a_command_with_no_key_says_so(lab, tmp_path, command):
    done = run_anywheel(tmp_path, command, "--hub", lab.address)
    assert done.returncode == 2 and "needs a key" in done.stderr and "Traceback" not in done.stderr


def test_the_environment_can_name_the_key(lab, tmp_path):
    arguments = ("monitor", "--json", "--seconds", 1, "--hub", lab.address)
    done = run_anywheel(tmp_path, *arguments, env={"ANYWHEEL_KEY_FILE": str(lab.key)})
    assert '"steer":0.5' in done.stdout


def test_a_pulled_cable_is_neutral_on_another_clock_and_plugging_it_in_resumes(lab):
    with Client(lab.address, lab.key) as client:
        wait_for_seat(client, steer=0.5)
        lab.there.ip("link set cable down")
        try:
            wait_until(lambda: not client.latest().connected)
            assert client.latest().seat(0).throttle == 0
        finally:
            lab.there.ip("link set cable up")
        wait_for_seat(client, steer=0.5)


def test_keys_open_only_the_ports_that_the_settings_name(lab, tmp_path):
    settings = "[network]\nopen_stream = true\n"
    make_keys(tmp_path)
    with lab.there.entered(), hub_with(tmp_path, settings) as hub, lab.here.entered():
        assert [offset for offset in (1, 2) if listens(lab.there.address, hub.port + offset)] == [1]


def listens(host, port):
    with socket.socket() as caller:
        return caller.connect_ex((host, port)) == 0


@pytest.mark.parametrize("setting", ["open_stream", "open_requests"])
def test_a_setting_without_keys_gives_the_cure(setting):
    with pytest.raises(UserError, match=f"{setting}.*anywheel keys"):
        keys_for(Network(**{setting: True}), in_container=False)
