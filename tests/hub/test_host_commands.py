"""The host's commands, over ZeroMQ."""

import pytest

from anywheel_protocol import Client, HubError, Sample
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until


def run(client, name, **args):
    return client.command(name, timeout_s=20, **args)


def test_the_hosts_lock_and_tuning_outlast_a_programs():
    with Hub("--seats", "2") as hub, Client(hub.address) as watcher:
        with Client(hub.address) as host:
            run(host, "lock", seat=0, host=True)
            run(host, "lock", seat=1)
            run(host, "tune", kind="phone", curve=2)
            run(host, "set_shaping", kind="phone", curve=3)
            wait_for_seat(watcher, 1, locked=True)
        wait_for_seat(watcher, 1, timeout_s=30, locked=False)
        assert watcher.latest().seat(0).locked
        assert run(watcher, "info")["shaping"]["phone"]["curve"] == 2
        with pytest.raises(HubError, match="The host has locked seat 0"):
            run(watcher, "lock", locked=False)
        assert not run(watcher, "lock", locked=False, host=True)["locked"]


def test_a_removed_source_that_keeps_sending_stays_out(client):
    def send(seq):
        client.send(Sample("script", "s", seq, x=1.0, y=1.0))
        return run(client, "info")["sources"]

    wait_until(lambda: send(1))
    run(client, "lock", host=True)
    run(client, "remove", source="script:s")
    run(client, "lock", host=True, locked=False)
    run(client, "pin", kind="script")
    assert wait_until(lambda: [each for each in send(2) if each["status"] == "live"])[0]["seat"] is None
    with pytest.raises(HubError, match="Let it back in"):
        run(client, "assign", source="script:s")
    run(client, "remove", source="script:s", removed=False)
    wait_until(lambda: send(3)[0]["seat"] == 0)


def test_a_shorter_turn_applies_to_the_one_under_way(hub, client):
    run(client, "set_turn", seconds=600)
    with Phone(hub, "Ana") as ana, Phone(hub, "Ben") as ben:
        ana.hold(y=1.0)
        wait_for_seat(client, name="Ana")
        ben.hold()
        wait_until(lambda: client.latest().seat(0).turn_left_s)
        run(client, "set_turn", seconds=0.5)
        wait_for_seat(client, name="Ben")


def test_mistakes_are_explained_and_change_nothing(client):
    before = run(client, "info")
    for name, args, message in [
        ("tune", {"kind": "network", "open_requests": True}, "kind must be one of"),
        ("tune", {"kind": "phone", "dead_zone": 2}, "dead_zone is 2"),
        ("set_turn", {"seconds": -1}, "seconds is -1"),
        ("set_code", {"code": "12", "unpair": True}, "4 to 12 digits"),
        ("skip_turn", {}, "Nobody is waiting"),
        ("remove", {"source": "phone:9"}, "There is no source"),
        ("choose_adapter", {"address": "127.0.0.9"}, "No adapter"),
    ]:
        with pytest.raises(HubError, match=message):
            run(client, name, **args)
    assert run(client, "info") == before
