"""The delay from a UDP sample to a subscriber: the hub against a bare relay, interleaved in one run.

python -m benchmarks.hub_delay [--seconds S]

A second relay shows the floor: what it costs only to check a sample and to pack a snapshot of it.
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

from anywheel_protocol import Address, SeatState, Snapshot, codec
from tests.rigs.processes import Hub, Phone, free_port

RATE_HZ = 1000
BLOCK = 250  # samples to one before it is the other's turn


def relay_sockets(port: int) -> tuple[socket.socket, "zmq.Socket[bytes]"]:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", port))
    stream = zmq.Context().socket(zmq.PUB)
    stream.bind(Address(port=port).stream)
    return udp, stream


def relay(port: int) -> None:
    """The least that Python can do: no decoding, no checks, no state."""
    udp, stream = relay_sockets(port)
    while True:
        stream.send(udp.recv(4096))


def packing_relay(port: int) -> None:
    """The least that speaks the protocol: no event loop, no pairing, no shaping and no seats."""
    udp, stream = relay_sockets(port)
    while True:
        data, _ = udp.recvfrom(4096)
        sample, now_ns = codec.decode_from_phone(data), time.perf_counter_ns()
        seat = SeatState(0, "live", "phone", "phone:1", "Blue", sample.x, sample.y, sample_seq=sample.seq)
        stream.send(codec.encode(Snapshot("relay", sample.seq, now_ns, [seat])))


def seq_of_sample(data: bytes) -> int:
    return int(json.loads(data)["seq"])


def seq_of_snapshot(data: bytes) -> int:
    return codec.decode_snapshot(data).seats[0].sample_seq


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

    def warm_up(self) -> None:
        self.run_block(BLOCK)
        self.delays_us, self.missed = [], 0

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
def started(flag: str) -> Iterator[int]:
    """Runs one of the relays, and gives its port."""
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.hub_delay", flag, str(port)]) as process:
        try:
            yield port
        finally:
            process.kill()


@contextlib.contextmanager
def paths_to_compare(hub: Hub) -> Iterator[tuple[Path, Path]]:
    """The way through a bare relay and a phone's way through this hub, both connected and warm."""
    with started("--relay") as port, Phone(hub) as phone:
        paths = Path(port, phone.token, seq_of_sample), Path(hub.port, phone.token, seq_of_snapshot)
        for path in paths:
            path.warm_up()
        yield paths


def take_turns(turns: int, *paths: Path) -> None:
    for _ in range(turns):
        for path in paths:
            path.run_block(BLOCK)


def ratio_of_medians(bare: Path, other: Path) -> float:
    return statistics.median(other.delays_us) / statistics.median(bare.delays_us)


def print_delays(bare: Path, through_hub: Path) -> None:
    for name, path in (("relay", bare), ("hub", through_hub)):
        median, p99 = statistics.median(path.delays_us), statistics.quantiles(path.delays_us, n=100)[98]
        counts = f"{len(path.delays_us)} samples, {path.missed} missed"
        print(f"{name:5}  median {median:5.0f} us   p99 {p99:5.0f} us   {counts}")


def measure(seconds: float) -> None:
    with started("--packing-relay") as port, Hub() as hub, paths_to_compare(hub) as (bare, through_hub):
        floor = Path(port, "any token", seq_of_snapshot)
        floor.warm_up()
        take_turns(max(1, round(seconds * RATE_HZ / BLOCK / 3)), bare, through_hub, floor)
    print_delays(bare, through_hub)
    print(f"a relay that only checks and packs / relay, medians: {ratio_of_medians(bare, floor):.2f}")
    print(f"hub / relay, medians: {ratio_of_medians(bare, through_hub):.2f} (target: at most 1.25)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times the hub against a bare UDP-to-PUB relay.")
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--relay", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--packing-relay", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.relay:
        relay(arguments.relay)
    elif arguments.packing_relay:
        packing_relay(arguments.packing_relay)
    else:
        measure(arguments.seconds)
