"""Sources that come with a new id, drive, perhaps flood, and vanish with their controls still held."""

import contextlib
import json
import math
import os
import socket
import tty
from collections.abc import Callable
from pathlib import Path
from random import Random

import msgspec
import websocket
import zmq

from checks.soak.day import CODE, HOST, Day

_RATE_HZ = 25
_FLOOD = 3000
_LETTERS = [chr(code) for code in (*range(32, 0x24F), *range(0x391, 0x450), 0x1B, 0x202E, 0x6F22, 0x1F697)]


def rubbish(dice: Random, valid: bytes) -> bytes:
    """Never a valid message, so it must not keep a silent source alive."""
    return dice.choice(
        [
            b"\xc1" + dice.randbytes(dice.randrange(200)),
            valid[: dice.randrange(len(valid))],
            valid.replace(b"sample", b"simple"),
            b"[" * 3000,
            valid + b"x" * 5000,
        ]
    )


def new_name(dice: Random) -> str:
    return "".join(dice.choices(_LETTERS, k=dice.randrange(1, 20)))


def hello(dice: Random, name: str, code: str = CODE) -> bytes:
    message = {"v": 1, "type": "hello", "code": code, "id": dice.randbytes(8).hex(), "name": name}
    return json.dumps(message).encode()


def phone_sample(token: str, seq: int, x: float, y: float, **more: object) -> bytes:
    return json.dumps({"v": 1, "type": "sample", "token": token, "seq": seq, "x": x, "y": y, **more}).encode()


def udp_socket(day: Day, dice: Random) -> socket.socket:
    """Each has a loopback address of its own, to fill the hub's tables of addresses."""
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind((f"127.{dice.randrange(1, 255)}.{dice.randrange(256)}.{dice.randrange(1, 255)}", 0))
    udp.connect((HOST, day.port))
    udp.settimeout(2)
    return udp


def dealer(day: Day) -> "zmq.Socket[bytes]":
    requests = zmq.Context.instance().socket(zmq.DEALER)
    requests.setsockopt(zmq.LINGER, 0)
    requests.setsockopt(zmq.IMMEDIATE, 1)
    requests.setsockopt(zmq.SNDTIMEO, 1000)
    requests.connect(day.address.requests)
    return requests


def _visit(day: Day, dice: Random, send: Callable[[bytes], object], sample: Callable[[int], bytes]) -> None:
    seq = 0
    for seq in day.beats(dice.uniform(1, 8), _RATE_HZ):
        send(sample(seq))
    day.count("samples", seq)
    if dice.random() < 0.2:
        day.count("floods")
        for extra in range(1, _FLOOD):
            send(sample(seq + extra))
    if dice.random() < 0.5:
        for _ in day.beats(1.5, _RATE_HZ):
            send(rubbish(dice, sample(seq + _FLOOD)))
            day.count("pieces of rubbish")


def _phone(day: Day, dice: Random, send: Callable[[bytes], object], receive: Callable[[], bytes]) -> None:
    send(hello(dice, new_name(dice)))
    if token := json.loads(receive() or "{}").get("token"):
        day.count("phones")
        lean = dice.uniform(-0.7, 0.7)

        def sample(seq: int) -> bytes:
            presses = {"action": seq // 40, "reset": seq // 90, "camera": seq // 120}
            return phone_sample(token, seq, lean + 0.3 * math.sin(seq / 9), 0.9, presses=presses)

        _visit(day, dice, send, sample)


def udp_phone(day: Day, dice: Random) -> None:
    with udp_socket(day, dice) as udp:
        _phone(day, dice, udp.send, lambda: udp.recv(4096))


def open_websocket(day: Day, path: str) -> websocket.WebSocket:
    """Given its socket, the library consults no proxy."""
    connection = socket.create_connection((HOST, day.port), timeout=5)
    return websocket.create_connection(f"ws://{HOST}:{day.port}{path}", timeout=5, socket=connection)


def web_phone(day: Day, dice: Random) -> None:
    link = open_websocket(day, "/phone")
    try:
        _phone(day, dice, link.send_binary, link.recv)
    finally:
        link.shutdown()


def program(day: Day, dice: Random) -> None:
    """A script, a keyboard or a pair of hands in VR."""
    hand = {"position": [0.18, 0, 0], "orientation": [0, 0, 0, 1], "tracked": True, "grip": 1, "trigger": 1}
    kind, fields = dice.choice(
        [
            ("script", {"x": dice.uniform(-1, 1), "y": dice.choice([-1, 1]), "held": ["handbrake"]}),
            ("keyboard", {"keys": ["up", dice.choice(["left", "right", "space"])]}),
            ("xr", {"right": hand}),
        ]
    )
    head = {"v": 1, "type": "sample", "kind": kind, "id": dice.randbytes(6).hex(), "name": new_name(dice)}
    with dealer(day) as requests, contextlib.suppress(zmq.Again):
        day.count("programs")
        _visit(day, dice, requests.send, lambda seq: msgspec.msgpack.encode(head | fields | {"seq": seq}))


def microbit(port: Path, day: Day, dice: Random) -> None:
    """Plugs a new pty in under this name, as a board or a bridge of new remotes, and pulls it out."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    port.symlink_to(os.ttyname(theirs))
    day.count("serial plugs")
    remotes = [f"@{dice.randbytes(2).hex()}," for _ in range(3)] if dice.random() < 0.4 else [""]
    greeting = "#anywheel,1,bridge,7\n" if remotes[0] else ""

    def send(data: bytes) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(ours, data)

    def lines(seq: int) -> bytes:
        return (greeting + "".join(f"{each}{300 + seq % 600},1,-80,0\r\n" for each in remotes)).encode()

    try:
        _visit(day, dice, send, lines)
        day.over.wait(dice.choice([0, 1, 3.5]))  # silent, but still plugged in
    finally:
        port.unlink()  # first, since the system may give the pty's name to someone else
        os.close(ours)
        os.close(theirs)
