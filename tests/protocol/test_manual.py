"""The examples in docs/reference/protocol.md are true of the real hub."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import msgpack
import zmq

from anywheel_protocol import BUTTONS, KINDS, Client, codec
from tests.rigs.processes import Hub, Phone, wait_for_seat

MANUAL = (Path(__file__).parents[2] / "docs/reference/protocol.md").read_text("utf-8")


def blocks(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def examples(message_type: str | None) -> list[dict[str, Any]]:
    messages = [json.loads(text) for block in blocks("json") for text in re.split(r"\n(?=\{)", block)]
    found = [message for message in messages if message.get("type") == message_type]
    assert found
    return found


def test_the_manual_names_every_button_and_kind() -> None:
    assert all(f"`{name}`" in MANUAL for name in (*BUTTONS, *KINDS))


def test_the_snapshot_has_exactly_the_published_fields() -> None:
    (example,) = examples(None)
    assert msgpack.unpackb(codec.encode(codec.decode_snapshot(msgpack.packb(example)))) == example


def test_the_requests_work_with_plain_msgpack(hub: Hub) -> None:
    samples = [sample for sample in examples("sample") if "kind" in sample]
    with zmq.Context() as context, context.socket(zmq.DEALER) as program:
        program.connect(hub.address.requests)
        for request in (*samples, *examples("feedback")):
            program.send(msgpack.packb(request))
        for command, reply in zip(examples("command"), examples("reply"), strict=True):
            program.send(msgpack.packb(command))
            assert program.poll(10_000) and msgpack.unpackb(program.recv()) == reply
    with Client(hub.address) as client:
        info = client.command("info", timeout_s=10)
    assert (len(info["sources"]), info["dropped"]) == (len(samples), 0)
    assert all(f"`{key}`" in MANUAL for key in (*info, *info["sources"][0]))


def test_the_phone_messages_work() -> None:
    (hello,), (status,) = examples("hello"), examples("status")
    (sample,) = [sample for sample in examples("sample") if "token" in sample]
    with Hub("--code", hello["code"]) as hub, Client(hub.address) as client, Phone(hub) as phone:
        assert phone.hello(code="0000") == examples("refused")[0]
        phone.send_bytes(json.dumps(hello).encode())
        welcome = phone.receive("welcome")
        assert welcome.keys() == examples("welcome")[0].keys()
        phone.send_bytes(json.dumps({**sample, "token": welcome["token"]}).encode())
        wait_for_seat(client, name=hello["name"], sample_seq=sample["seq"])
        assert phone.receive("status").keys() == status.keys()


def test_the_programs_print_the_steering(hub: Hub) -> None:
    with Phone(hub) as phone, Client(hub.address) as client:
        phone.hold(x=0.5)
        wait_for_seat(client, steer=0.5)
        for program in blocks("python"):
            moved = program.replace("8890", str(hub.port)).replace("8891", str(hub.port + 1))
            with subprocess.Popen(
                [sys.executable, "-uc", moved], stdout=subprocess.PIPE, text=True
            ) as reader:
                try:
                    assert reader.stdout and any(line.startswith("0.5 ") for line in reader.stdout)
                finally:
                    reader.kill()
