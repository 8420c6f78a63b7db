"""The drivers' delay in a crowd: the hub against a bare relay, taking turns under the same load.

Forty phones send at 60 Hz, and four of them drive. One more paired phone floods as fast as it can, and one
WebSocket on /stream never reads. The delay runs from a driver's send to a ZeroMQ subscriber.

python -m benchmarks.hub_crowd [--seconds S] [--web]
"""

import argparse
import contextlib
import json
import multiprocessing
import socket
import statistics
import time

import websocket
import zmq
from aiohttp import web

from anywheel_protocol import Address, codec
from tests.rigs.processes import Hub, Phone, free_port

PHONES, DRIVERS, RATE_HZ = 40, 4, 60
TURN_S = 2.0
SETTLE_S = 0.25  # after the crowd moves from one to the other
MISSED_S = 0.1
DRIVER_MARK = b'{"driver"'


def sample(token, seq, **first):
    fields = {"v": 1, "type": "sample", "token": token, "seq": seq, "x": seq % 200 / 100 - 1, "y": 0.8}
    return json.dumps(first | fields).encode()


def relay(port, over_web):
    """No decoding, no checks, no state. ZeroMQ drops all but the drivers' samples before they are sent on."""
    stream = zmq.Context().socket(zmq.PUB)
    stream.bind(Address(port=port).stream)

    async def forward(request):
        phone = web.WebSocketResponse(compress=False)
        await phone.prepare(request)
        async for message in phone:
            stream.send(message.data.encode())
        return phone

    if over_web:
        app = web.Application()
        app.router.add_get("/phone", forward)
        web.run_app(app, host="127.0.0.1", port=port, print=None)
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", port))
    while True:
        stream.send(udp.recv(4096))


class Sender:
    """One phone's way to a port. It connects again when it is cut off."""

    def __init__(self, port, over_web):
        self._port, self._over_web, self._socket = port, over_web, None

    def send(self, data):
        try:
            self._socket = self._socket or self._connect()
            self._socket.send(data)
        except (OSError, websocket.WebSocketException):
            self._socket = None

    def _connect(self):
        if self._over_web:
            return websocket.create_connection(f"ws://127.0.0.1:{self._port}/phone", http_no_proxy=["*"])
        udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        udp.connect(("127.0.0.1", self._port))
        return udp


def paced(period_s):
    due = time.perf_counter()
    while True:
        time.sleep(max(0.0, due - time.perf_counter()))
        due = max(due + period_s, time.perf_counter() - 1 / RATE_HZ)
        yield


def crowd(ports, target, tokens, over_web):
    senders = {port: [Sender(port, over_web) for _ in tokens] for port in ports}
    for count, _ in enumerate(paced(1 / RATE_HZ / len(tokens))):
        seq, number = divmod(count, len(tokens))
        senders[target.value][number].send(sample(tokens[number], seq + 1))


def flood(ports, target, token, over_web, sent):
    senders = {port: Sender(port, over_web) for port in ports}
    template = sample(token, 0).replace(b'"seq": 0', b'"seq": %d')
    while True:
        sender, first = senders[target.value], sent.value
        for seq in range(first, first + 100):
            sender.send(template % seq)
        sent.value += 100


class Drivers:
    def __init__(self, port, tokens, over_web, topic, seq_of):
        self.port, self.delays_us, self.missed = port, [], 0
        self._tokens, self._seq_of, self._seq = tokens, seq_of, 0
        self._senders = [Sender(port, over_web) for _ in tokens]
        self._stream = zmq.Context.instance().socket(zmq.SUB)
        self._stream.subscribe(topic)
        self._stream.connect(Address(port=port).stream)

    def drive(self, seconds, counted=True):
        ends = time.perf_counter() + seconds
        for _ in paced(1 / RATE_HZ / DRIVERS):
            while self._stream.poll(0):
                self._stream.recv()
            delay_s = self._time_one()
            if counted:
                self.delays_us.append(delay_s * 1e6)
                self.missed += delay_s >= MISSED_S
            if time.perf_counter() > ends:
                return

    def _time_one(self):
        """A sample that never arrives counts as MISSED_S."""
        seat = self._seq % DRIVERS
        self._seq += 1
        data = sample(self._tokens[seat], self._seq, driver=seat)
        sent = time.perf_counter()
        self._senders[seat].send(data)
        while time.perf_counter() - sent < MISSED_S and self._stream.poll(round(MISSED_S * 1000)):
            message = self._stream.recv()
            delay_s = time.perf_counter() - sent
            if self._seq_of(message) == self._seq:
                return delay_s
        return MISSED_S


def newest_in_snapshot(data):
    return max(seat.sample_seq for seat in codec.decode_snapshot(data).seats)


def measure(seconds, over_web):
    spawn = multiprocessing.get_context("spawn")
    with Hub("--seats", str(DRIVERS)) as hub, contextlib.ExitStack() as stack:

        def start(work, *args):
            process = spawn.Process(target=work, args=args)
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)

        tokens = [stack.enter_context(Phone(hub, f"Visitor {n}")).token for n in range(PHONES + 1)]
        deaf = websocket.create_connection(f"ws://127.0.0.1:{hub.port}/stream", http_no_proxy=["*"])
        stack.callback(deaf.shutdown)
        ports = (free_port(), hub.port)
        start(relay, ports[0], over_web)
        paths = {
            "relay": Drivers(ports[0], tokens, over_web, DRIVER_MARK, lambda data: json.loads(data)["seq"]),
            "hub": Drivers(hub.port, tokens, over_web, b"", newest_in_snapshot),
        }
        target, flooded = spawn.RawValue("i", hub.port), spawn.RawValue("q", 1)
        paths["hub"].drive(0.5, counted=False)  # the drivers take the seats first
        start(crowd, ports, target, tokens[DRIVERS:PHONES], over_web)
        start(flood, ports, target, tokens[PHONES], over_web, flooded)
        turns = max(1, round(seconds / TURN_S / len(paths)))
        for turn in range(-1, turns):  # the first warms up
            if turn == 0:
                began, flooded_before = time.perf_counter(), flooded.value
            for path in reversed(paths.values()):
                target.value = path.port
                path.drive(SETTLE_S, counted=False)
                path.drive(TURN_S, counted=turn >= 0)
        print(f"flood  {(flooded.value - flooded_before) / (time.perf_counter() - began):,.0f} a second")
    # The stricter reading: a missed sample counts against the hub, and is left out for the relay.
    paths["relay"].delays_us = [delay for delay in paths["relay"].delays_us if delay < MISSED_S * 1e6]
    p99 = {name: statistics.quantiles(path.delays_us, n=100)[98] for name, path in paths.items()}
    for name, path in paths.items():
        median, counts = (
            statistics.median(path.delays_us),
            f"{len(path.delays_us)} samples, {path.missed} missed",
        )
        print(f"{name:5}  median {median:5.0f} us   p99 {p99[name]:5.0f} us   {counts}")
    print(f"hub / relay, 99th percentiles: {p99['hub'] / p99['relay']:.2f} (target: at most 3)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times the hub's drivers in a crowd, against a bare relay.")
    parser.add_argument("--seconds", type=float, default=24.0)
    parser.add_argument("--web", action="store_true", help="every phone uses a WebSocket, not UDP")
    arguments = parser.parse_args()
    measure(arguments.seconds, arguments.web)
