"""The hub's answer to `discover`. Broadcasts stay inside network namespaces made here."""

import contextlib
import importlib.util
import json
import shutil
import socket
import subprocess
from time import perf_counter

from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.links.discovery import Discovery, as_question
from anywheel_phone import wire
from anywheel_phone.device import Device
from anywheel_phone.finder import Finder
from anywheel_protocol import codec
from anywheel_protocol.phone_messages import Discover
from tests.protocol.test_manual import examples
from tests.rigs.availability import require
from tests.rigs.desktop import Desktop
from tests.rigs.network import private_network
from tests.rigs.phone_app import focus_app
from tests.rigs.processes import ANYWHEEL, Hub, Phone, isolated_env, wait_until


def test_the_manuals_question_gets_its_answer_and_never_the_code(hub):
    (question,), (example,) = examples("discover"), examples("hub")
    with contextlib.closing(Phone(hub)) as phone:
        phone.send_bytes(json.dumps(question | {"seq": 1}).encode())  # too short to be answered
        phone.send_bytes(json.dumps(question).encode().ljust(256))
        assert phone.receive("hub") == example | {"name": socket.gethostname()[:40], "port": hub.port}


@given(st.text(max_size=80), st.integers(0, 300), st.integers(0, 2**31))
def test_no_answer_outweighs_its_question_and_the_apps_is_always_answered(name, size, seq):
    discovery = Discovery(name, 65532)
    answer = discovery.answer(Discover(seq), size, "a", 0)
    assert answer is None or len(codec.encode_json(answer)) <= size
    asked = wire.discover(seq)
    assert discovery.answer(as_question(asked), len(asked), "a", 0).seq == seq


@given(st.binary(), st.binary())
def test_noise_is_no_question(before, after):
    assert as_question(before + b'{"type": "discover", "seq": -1}' + after) is None


def test_answers_are_rationed_for_each_address_and_for_all():
    discovery = Discovery("lab", 8890)

    def answered(hosts, now_s):
        return sum(discovery.answer(Discover(), 256, host, now_s * 10**9) is not None for host in hosts)

    assert [answered("a" * 50, 0), answered("b", 0), answered("a" * 50, 1)] == [10, 1, 5]
    assert answered(map(str, range(5000)), 10) == 200


@contextlib.contextmanager
def hub_across_a_cable():
    """Leaves this thread in one namespace and a hub in another. Neither has a default route."""
    require(all(map(shutil.which, ("ip", "nsenter"))), "ip and nsenter")
    with private_network(), contextlib.ExitStack() as stack:
        with private_network():
            hub = stack.enter_context(Hub("--bind", "0.0.0.0"))
        there = f"nsenter --net=/proc/{hub.process.pid}/ns/net"
        for command in (
            f"ip link add phone0 type veth peer name hub0 netns {hub.process.pid}",
            "ip address add 10.77.0.2/24 dev phone0",
            "ip link set phone0 up",
            f"{there} ip address add 10.77.0.1/24 dev hub0",
            f"{there} ip link set hub0 up",
        ):
            subprocess.run(command.split(), check=True)
        yield hub


def test_a_hub_in_another_namespace_is_listed_until_it_stops(tmp_path):
    with hub_across_a_cable() as hub:
        device = Device("Blue", "en", tmp_path, hub.port)
        with contextlib.closing(Finder(device.where_to_ask)) as finder:
            found = wait_until(lambda: finder.search(perf_counter()), 30, "the hub")
            assert found == {("10.77.0.1", hub.port): socket.gethostname()[:40]}
            hub.stop()
            assert finder.search(perf_counter() + 60) == {}


def test_anywheel_phone_finds_that_hub_and_needs_only_its_code(tmp_path):
    require(importlib.util.find_spec("kivy") is not None, "Kivy")
    remembered = tmp_path / "phone.json"
    with Desktop() as desktop, hub_across_a_cable() as hub:
        command = [*ANYWHEEL, "phone", "--port", str(hub.port), "--size", "480x240"]
        with subprocess.Popen(command, env=isolated_env(tmp_path) | desktop.env) as app:
            try:
                focus_app(desktop)

                def hub_is_chosen():  # its card is the only amber at this place
                    return tuple(desktop.picture((40, 100, 41, 101))[0, 0]) == (0xFF, 0xBE, 0x3C)

                wait_until(hub_is_chosen, 60, "the hub's card")
                desktop.xdotool("type", hub.code + "\r")
                wait_until(remembered.exists, 30, "the app to pair")
            finally:
                app.kill()
        assert json.loads(remembered.read_text())["hub"] == f"10.77.0.1:{hub.port}"
