"""A program's connection to the hub."""

import contextlib
import math
from collections import deque
from pathlib import Path
from time import perf_counter_ns
from typing import Any, Self

import zmq

from anywheel_protocol import codec
from anywheel_protocol.address import DEFAULT_ADDRESS, Address
from anywheel_protocol.errors import HubError, MessageError
from anywheel_protocol.messages import Command, Feedback, Sample, Snapshot
from anywheel_protocol.phrases import say
from anywheel_protocol.reading import SILENT_AFTER_NS, Follower, Reading
from anywheel_protocol.remote import RemoteHub
from anywheel_protocol.vehicle_messages import Vehicle
from anywheel_protocol.vehicle_watch import VehicleWatch

__all__ = ["Client", "Reading"]

_MAX_UNSENT = 64
_CLOSING_MS = 100
_KEY_CHECK_MS = 100


class Client:
    """Reads the seats and sends requests. The hub may start later, or restart. Use it from one thread.

    If a hub on another machine turns it away, the methods that read or wait raise KeyRefused.
    """

    def __init__(self, address: str | Address = DEFAULT_ADDRESS, key_file: str | Path | None = None) -> None:
        self.address = Address.parse(address) if isinstance(address, str) else address
        named = Path(key_file) if key_file else None
        self._remote = None if self.address.is_local else RemoteHub(self.address, named)
        self._follower = Follower()
        self._polled_ns = perf_counter_ns()
        self._command_id = 0
        self._vehicles: VehicleWatch | None = None
        self._unsent: deque[tuple[int, bytes]] = deque(maxlen=_MAX_UNSENT)
        self._context = zmq.Context()
        self._context.setsockopt(zmq.LINGER, 0)
        # The stream keeps only the newest snapshot. This socket keeps the earliest, to count presses from.
        self._earliest: zmq.Socket[bytes] | None = self._subscribe(zmq.RCVHWM)
        self._stream = self._subscribe(zmq.CONFLATE)
        self._requests: zmq.Socket[bytes] = self._context.socket(zmq.DEALER)
        self._requests.setsockopt(zmq.IMMEDIATE, 1)  # no queue for a hub that is down
        self._requests.setsockopt(zmq.LINGER, _CLOSING_MS)
        self._connect(self._requests, self.address.requests)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._context.closed:
            return
        if self._unsent and self._requests.poll(_CLOSING_MS, zmq.POLLOUT):
            self._flush()
        self._context.destroy()

    def latest(self) -> Reading:
        """The newest state, with the presses since the last call. Never blocks."""
        self._receive()
        return self._follower.read(perf_counter_ns())

    def vehicle(self, seat: int = 0) -> Vehicle | None:
        """The newest report of a seat's vehicle, or None if there has been none for 250 ms.

        A call that is the first for 250 ms waits for the hub's answer, for up to 250 ms. No other blocks.
        """
        if self._vehicles is None:
            self._vehicles = VehicleWatch(self._context, lambda it: self._connect(it, self.address.requests))
        vehicle = self._vehicles.newest(seat)
        if vehicle is None and self._remote:
            self._remote.check()
        return vehicle

    @property
    def hub_ahead_ns(self) -> int:
        """The hub's clock minus `time.perf_counter_ns()`: 0 on its computer, an estimate on another."""
        return self._follower.hub_ahead_ns

    def next_snapshot(self, timeout_s: float) -> Snapshot | None:
        """Waits for a newer snapshot and returns it as published, with its presses as totals."""
        deadline_ns = _deadline(timeout_s)
        while not self._receive():
            if not self._wait(deadline_ns):
                return None
        return self._follower.snapshot

    def send(self, message: Sample | Feedback | Vehicle) -> None:
        """Never blocks. What cannot be sent within 250 ms, because the hub is down, is dropped."""
        self._enqueue(codec.encode(message))

    def wait_for(self, source_id: str, seq: int, timeout_s: float) -> bool:
        """Waits until a seat shows that sample, or a later one, of the source `kind:id` (or just `id`)."""
        deadline_ns = _deadline(timeout_s)
        while True:
            self._receive()
            snapshot = self._follower.fresh(perf_counter_ns())
            for state in snapshot.seats if snapshot else ():
                is_source = state.source in (source_id, f"{state.kind}:{source_id}")
                if is_source and state.status == "live" and state.sample_seq >= seq:
                    return True
            if not self._wait(deadline_ns):
                return False

    def command(self, name: str, timeout_s: float = 1.0, **args: Any) -> dict[str, Any]:
        """Runs a command in the hub and returns its result."""
        deadline_ns = _deadline(timeout_s)
        request = self._encode_command(name, args)
        if self._wait_for_requests(deadline_ns, zmq.POLLOUT):
            self._enqueue(request)
            while self._wait_for_requests(deadline_ns, zmq.POLLIN):
                try:
                    reply = codec.decode_reply(self._requests.recv())
                except MessageError as error:
                    raise HubError(say("error.bad_reply", address=self.address, error=error)) from None
                if reply.id == self._command_id:
                    if not reply.ok:
                        raise HubError(reply.error)
                    return reply.result
        cure = say("error.start_hub")
        if self._remote:
            port = self.address.port
            cure += say("error.open_hub", stream_port=port + 1, requests_port=port + 2)
        raise HubError(say("error.no_hub", address=self.address, cure=cure))

    def post(self, name: str, **args: Any) -> None:
        """Sends a command without waiting to hear whether it worked. Never blocks."""
        self._enqueue(self._encode_command(name, args))

    def _subscribe(self, option: int) -> "zmq.Socket[bytes]":
        socket: zmq.Socket[bytes] = self._context.socket(zmq.SUB)
        socket.setsockopt(option, 1)
        socket.subscribe(b"")
        self._connect(socket, self.address.stream, is_watched=option == zmq.CONFLATE)
        return socket

    def _connect(self, socket: "zmq.Socket[bytes]", endpoint: str, is_watched: bool = True) -> None:
        if self._remote:
            self._remote.prepare(socket)
            if is_watched:
                self._remote.watch(socket)
        socket.connect(endpoint)

    def _wait_for_requests(self, deadline_ns: int, event: int) -> bool:
        while not self._requests.poll(min(_left_ms(deadline_ns), _KEY_CHECK_MS), event):
            if self._remote:
                self._remote.check()
            if _left_ms(deadline_ns) == 0:
                return False
        return True

    def _encode_command(self, name: str, args: dict[str, Any]) -> bytes:
        while _take(self._requests) is not None:
            pass  # replies that nobody waited for
        self._command_id += 1
        return codec.encode(Command(self._command_id, name, args))

    def _enqueue(self, data: bytes) -> None:
        self._unsent.append((perf_counter_ns(), data))
        self._flush()
        if self._earliest is not None:
            self._take_earliest()

    def _flush(self) -> None:
        oldest_ns = perf_counter_ns() - SILENT_AFTER_NS
        while self._unsent:
            made_ns, data = self._unsent[0]
            if made_ns >= oldest_ns:
                try:
                    self._requests.send(data, zmq.NOBLOCK)
                except zmq.Again:
                    return
            self._unsent.popleft()

    def _take_earliest(self, newest_has_come: bool = False) -> None:
        if self._earliest is None:
            return
        data = _take(self._earliest)
        if data is not None:
            with contextlib.suppress(MessageError):
                self._follower.count_from(codec.decode_snapshot(data))
        if data is not None or newest_has_come:
            self._earliest.close()
            self._earliest = None

    def _receive(self) -> bool:
        if self._unsent:
            self._flush()
        after_ns, self._polled_ns = self._polled_ns, perf_counter_ns()
        data = _take(self._stream)
        if data is None:
            if self._remote:
                self._remote.check()
            return False
        try:
            snapshot = codec.decode_snapshot(data)
        except MessageError:
            return False
        self._take_earliest(newest_has_come=True)
        known = self._follower.snapshot
        hub_is_up = (known and known.hub == snapshot.hub) or self._requests.poll(0, zmq.POLLOUT)
        self._follower.update(snapshot, after_ns, perf_counter_ns(), bool(hub_is_up))
        return True

    def _wait(self, deadline_ns: int) -> bool:
        """Sleeps until there may be something to do. False once the deadline has passed."""
        left_ms = _left_ms(deadline_ns)
        if left_ms > 0:
            self._stream.poll(1 if self._unsent else min(left_ms, _KEY_CHECK_MS))
        return left_ms > 0


def _take(socket: "zmq.Socket[bytes]") -> bytes | None:
    """Asking first costs a third of what an empty socket's exception does."""
    return socket.recv(zmq.NOBLOCK) if zmq.zmq_poll([(socket, zmq.POLLIN)], 0) else None


def _deadline(timeout_s: float) -> int:
    return perf_counter_ns() + round(timeout_s * 1e9)


def _left_ms(deadline_ns: int) -> int:
    return max(0, math.ceil((deadline_ns - perf_counter_ns()) / 1e6))
