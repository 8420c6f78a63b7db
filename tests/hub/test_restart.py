"""The real hub, killed or suspended under a queue of phones."""

import contextlib
import json
import os
import signal
import sys

import pytest
import websocket

from anywheel_protocol import Client, Sample
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until


def queue_of(client):
    return [each.name for each in client.latest().queue if not each.away]


def test_the_code_the_pairing_and_the_order_survive_a_kill(tmp_path):
    port, env = free_port(), {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    file = tmp_path / f"queue-{port}.json"
    with contextlib.ExitStack() as stack, Hub(port=port, env=env) as first, Client(first.address) as client:
        phones = [stack.enter_context(Phone(first, name)) for name in "DCBA"]
        for count, phone in enumerate(reversed(phones)):
            phone.hold(y=1.0)
            wait_until(lambda count=count: client.latest().seat(0).name and len(queue_of(client)) == count)
        code = client.command("set_code", timeout_s=10)["code"]
        wait_until(lambda: file.exists() and json.loads(file.read_bytes())["code"] == code)
        assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0
        first.kill()

        # With no --code, and with one that the launcher read before the change.
        for arguments, expected in [((), code), (("--code", first.code), first.code)]:
            with Hub(*arguments, port=port, env=env) as hub, Client(hub.address) as again:
                wait_for_seat(again, name="A", throttle=1.0)
                wait_until(lambda again=again: queue_of(again) == ["B", "C", "D"])
                assert hub.code == expected

        with Hub("--code", "2468", port=port, env=env) as afresh, Client(afresh.address) as again:
            assert again.command("info", timeout_s=10)["sources"] == []


@pytest.mark.parametrize("fault", ["old", "damaged", "a folder"])
def test_a_file_that_is_of_no_use_is_a_fresh_start(tmp_path, fault):
    port = free_port()
    file = tmp_path / f"queue-{port}.json"
    saved = {"version": 1, "code": "1357", "earlier_codes": [], "paired_count": 0, "phones": [], "saved_s": 1}
    if fault == "a folder":
        file.mkdir()
    else:
        file.write_text(json.dumps(saved)[: 30 if fault == "damaged" else None])
    with Hub(port=port, env={"ANYWHEEL_CONFIG_DIR": str(tmp_path)}) as hub, Phone(hub):
        assert (len(hub.code), hub.stop()) == (6, 0)
        assert "Traceback" not in hub.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_disk_that_never_answers_holds_up_neither_the_driver_nor_the_exit(tmp_path):
    with Hub(env={"ANYWHEEL_CONFIG_DIR": str(tmp_path)}) as hub, Client(hub.address) as client:
        file = tmp_path / f"queue-{hub.port}.json"
        wait_until(file.exists)
        file.unlink()
        os.mkfifo(file)  # opening it to write waits for ever
        with Phone(hub) as phone:
            phone.hold(y=1.0)
            wait_for_seat(client, throttle=1.0)
            wait_until(lambda: client.latest().seat(0).sample_seq > 25)
        assert hub.stop() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_samples_that_piled_up_while_the_hub_was_suspended_do_not_drive():
    with (
        Hub("--seats", "3") as hub,
        Client(hub.address) as client,
        Phone(hub) as phone,
        contextlib.closing(websocket.create_connection(f"ws://127.0.0.1:{hub.port}/phone", 20)) as page,
    ):
        phone.hold()
        wait_for_seat(client, status="live")
        page.send(json.dumps({"v": 1, "type": "hello", "code": hub.code, "id": "page"}))
        sample = {"v": 1, "type": "sample", "token": json.loads(page.recv())["token"], "x": 0, "y": 1}
        hub.process.send_signal(signal.SIGSTOP)
        try:
            phone.hold(y=1.0)
            for seq in range(1, 100):
                page.send(json.dumps(sample | {"seq": seq}))
            client.send(Sample("script", "s", 1, y=1.0))
            wait_until(lambda start=phone.seq: phone.seq > start + 75)  # 1.5 s of them
            phone.go_silent()
        finally:
            hub.process.send_signal(signal.SIGCONT)
        snapshots = [client.next_snapshot(10) for _ in range(20)]
        assert not any(seat.throttle for snapshot in snapshots for seat in snapshot.seats)
        phone.hold(y=0.5)
        wait_for_seat(client, name="Blue", throttle=0.5)
