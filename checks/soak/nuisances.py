"""What else a hub meets in a day: crowds, a meddling host, stalled readers and abandoned connections."""

import contextlib
import http.client
import json
import socket
from collections import deque
from random import Random
from typing import Any

import msgspec
import zmq

from anywheel_protocol import Client, HubError
from checks.soak.day import HOST, SEATS, Day
from checks.soak.fresh_driver import FRESH_NAME
from checks.soak.visitors import dealer, hello, new_name, open_websocket, phone_sample, udp_socket

_PAGES = ("/", "/dashboard", "/lesson", "/phone", "/no-such-page")
_HALF_REQUESTS = (
    b"",
    b"GET / HTTP/1.1\r\nHost: 127.0",
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
    b'POST /phone HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 90\r\n\r\n{"v": 1',
    b'POST /phone HTTP/1.1\r\nHost: 127.0.0.1\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n{"v"',
)
_KEPT_OPEN = 600  # more than the longest life's worth, so that only the hub can close them


def crowd(day: Day, dice: Random) -> None:
    """More new phones at once than the hub has room for. Each sends one sample."""
    for _ in range(80):
        with udp_socket(day, dice) as udp:
            udp.send(hello(dice, new_name(dice)))
            if token := json.loads(udp.recv(4096)).get("token"):
                udp.send(phone_sample(token, 1, 1.0, 1.0))
                day.count("phones")


def stranger(day: Day, dice: Random) -> None:
    """Looks for hubs, mistypes the code, and still has a token from the last hub."""
    with udp_socket(day, dice) as udp:
        udp.send(json.dumps({"v": 1, "type": "discover"}).encode().ljust(256))
        udp.send(hello(dice, "", code="000000"))
        udp.send(phone_sample(dice.randbytes(8).hex(), 9, 1.0, 1.0))


def browser(day: Day, dice: Random) -> None:
    with contextlib.closing(http.client.HTTPConnection(HOST, day.port, timeout=5)) as connection:
        with contextlib.suppress(http.client.HTTPException):
            if dice.random() < 0.3:
                connection.request("POST", "/phone", hello(dice, new_name(dice)))
            else:
                connection.request("GET", dice.choice(_PAGES))
            connection.getresponse().read()
        day.count("pages")


def host(day: Day, dice: Random) -> None:
    """Gives commands, good and bad, and leaves without undoing its lock or its override."""
    with Client(day.address) as client:
        sources = [each for each in client.command("info")["sources"] if each["name"] != FRESH_NAME]
        live = [each for each in sources if each["status"] == "live"]
        kind = dice.choice(sorted({each["kind"] for each in live}) or [None])
        source = dice.choice([each["source"] for each in live if each["kind"] == kind] or ["phone:0"])
        seat = dice.randrange(SEATS)
        commands: list[tuple[str, dict[str, Any]]] = [
            ("lock", {"seat": SEATS - 1, "source": source}),
            ("pin", {"seat": SEATS - 2, "cycle": True}),
            ("set_shaping", {"kind": "script", "curve": dice.uniform(1, 2)}),
            ("tune", {"kind": "microbit", "dead_zone": dice.uniform(0, 0.2)}),
            ("remove", {"source": source}),
            ("skip_turn", {"seat": seat}),
            ("release_port", {"seconds": 0.5}),
            ("clear_laps", {}),
            ("pin", {"seat": 99, "kind": [None]}),
            (new_name(dice), {}),
        ]
        for name, args in (("assign", {"seat": seat, "source": source}), dice.choice(commands)):
            with contextlib.suppress(HubError):
                client.command(name, **args)
            day.count("commands")


def deaf_program(day: Day, dice: Random) -> None:
    """Floods the hub with commands, and never reads a reply."""
    with dealer(day) as requests, contextlib.suppress(zmq.Again):
        for number in range(300):
            requests.send(msgspec.msgpack.encode({"v": 1, "type": "command", "id": number, "name": "info"}))
        day.count("floods")
        day.over.wait(3)


def stalled_zmq_reader(day: Day, dice: Random) -> None:
    with zmq.Context.instance().socket(zmq.SUB) as stream:
        stream.setsockopt(zmq.LINGER, 0)
        stream.setsockopt(zmq.RCVHWM, 1)
        stream.setsockopt(zmq.RCVBUF, 4096)
        stream.subscribe(b"")
        stream.connect(day.address.stream)
        day.count("stalled readers")
        day.over.wait(dice.uniform(20, 40))


class Abandoned:
    """Connections whose other end has walked out of range: never read, never closed."""

    def __init__(self) -> None:
        self._open: deque[socket.socket] = deque()

    def half_request(self, day: Day, dice: Random) -> None:
        secure = not day.counts["half-open connections"] % 6
        connection = self._keep(socket.create_connection((HOST, day.port + 3 * secure), timeout=5))
        day.count("half-open connections")
        connection.sendall(b"\x16\x03\x01\x02\x00" if secure else dice.choice(_HALF_REQUESTS))

    def websocket(self, day: Day, dice: Random) -> None:
        self._keep(open_websocket(day, dice.choice(["/stream", "/phone"])).sock)
        day.count("stalled readers")

    def _keep(self, connection: socket.socket) -> socket.socket:
        self._open.append(connection)
        if len(self._open) > _KEPT_OPEN:
            self._open.popleft().close()
        return connection
