"""The delay from a UDP sample to a subscriber: the hub against a bare relay, interleaved in one run.

python -m benchmarks.hub_delay [--seconds S]
"""

import argparse
import contextlib
import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import zmq

from anywheel_protocol import Address, codec
from tests.rigs.processes import Hub, Phone, free_port

RATE_HZ = 1000
BLOCK = 250  # samples to one before it is the other's turn


def relay(port: int) -> None:
    """The least that Python can do: no decoding, no checks, no state."""
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", port))
    stream = zmq.Context().socket(zmq.PUB)
    stream.bind(Address(port=port).stream)
    while True:
        stream.send(udp.recv(4096))


class Path:
    """One way from a UDP port to a subscriber."""

    def __init__(self, port: int, token: str, seq_of: Callable[[bytes], int]) -> None:
        self.delays_us: list[float] = []
        self.missed = 0
        self._port, self._token, self._seq_of, self._seq = port, token, seq_of, 0
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._stream: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.SUB)
        self._stream.setsockopt(zmq.RCVTIMEO, 100)
        self._stream.subscribe(b"")
        self._stream.connect(Address(port=port).stream)

    def run_block(self, count: int) -> None:
        while self._stream.poll(0):
            self._stream.recv()
        due = time.perf_counter()
        for _ in range(count):
            time.sleep(max(0.0, due - time.perf_counter()))
            due = max(due + 1 / RATE_HZ, time.perf_counter())
            self._time_one()

    def _time_one(self) -> None:
        self._seq += 1
        x = self._seq % 200 / 100 - 1
        sample = {"v": 1, "type": "sample", "token": self._token, "seq": self._seq, "x": x, "y": 0.8}
        data = json.dumps(sample).encode()
        sent_ns = time.perf_counter_ns()
        self._udp.sendto(data, ("127.0.0.1", self._port))
        while time.perf_counter_ns() - sent_ns < 100_000_000:
            try:
                message = self._stream.recv()
            except zmq.Again:
                break
            arrived_ns = time.perf_counter_ns()
            if self._seq_of(message) == self._seq:
                self.delays_us.append((arrived_ns - sent_ns) / 1000)
                return
        self.missed += 1


@contextlib.contextmanager
def paths_to_compare(hub: Hub) -> Iterator[tuple[Path, Path]]:
    """The way through a bare relay and a phone's way through this hub, both connected and warm."""
    port = free_port()
    with contextlib.ExitStack() as stack:
        process = subprocess.Popen([sys.executable, "-m", "benchmarks.hub_delay", "--relay", str(port)])
        stack.callback(stack.enter_context(process).kill)
        token = stack.enter_context(Phone(hub)).token
        paths = (
            Path(port, token, lambda data: int(json.loads(data)["seq"])),
            Path(hub.port, token, lambda data: codec.decode_snapshot(data).seats[0].sample_seq),
        )
        for path in paths:
            path.run_block(BLOCK)
            path.delays_us, path.missed = [], 0
        yield paths


def take_turns(hub: Hub, turns: int) -> tuple[Path, Path]:
    with paths_to_compare(hub) as paths:
        for _ in range(turns):
            for path in paths:
                path.run_block(BLOCK)
    return paths


def ratio_of_medians(bare: Path, through_hub: Path) -> float:
    return statistics.median(through_hub.delays_us) / statistics.median(bare.delays_us)


def print_delays(bare: Path, through_hub: Path) -> None:
    for name, path in (("relay", bare), ("hub", through_hub)):
        median, p99 = statistics.median(path.delays_us), statistics.quantiles(path.delays_us, n=100)[98]
        counts = f"{len(path.delays_us)} samples, {path.missed} missed"
        print(f"{name:5}  median {median:5.0f} us   p99 {p99:5.0f} us   {counts}")


def measure(seconds: float) -> None:
    with Hub() as hub:
        paths = take_turns(hub, max(1, round(seconds * RATE_HZ / BLOCK / 2)))
    print_delays(*paths)
    print(f"hub / relay, medians: {ratio_of_medians(*paths):.2f} (target: at most 1.25)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times the hub against a bare UDP-to-PUB relay.")
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--relay", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.relay:
        relay(arguments.relay)
    else:
        measure(arguments.seconds)
