"""A client's socket for the vehicles, which it opens only when its program first asks for one."""

import contextlib
from collections.abc import Callable
from time import perf_counter_ns

import zmq

from anywheel_protocol import codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.hub_clock import HubClock
from anywheel_protocol.vehicle_messages import STALE_AFTER_NS, Vehicle, WatchVehicles

_ASK_EVERY_NS = 200_000_000
_ANSWER_MS = 250


class VehicleWatch:
    def __init__(
        self, context: "zmq.Context[zmq.Socket[bytes]]", connect: "Callable[[zmq.Socket[bytes]], None]"
    ) -> None:
        self._socket = context.socket(zmq.DEALER)
        self._socket.setsockopt(zmq.CONFLATE, 1)
        connect(self._socket)
        self._clock = HubClock()
        self._polled_ns = self._asked_ns = perf_counter_ns() - STALE_AFTER_NS
        self._reports: dict[int, tuple[Vehicle, int]] = {}  # each with its arrival at the hub, on our clock

    def newest(self, seat: int) -> Vehicle | None:
        now_ns = perf_counter_ns()
        was_away = now_ns - self._polled_ns >= STALE_AFTER_NS
        if was_away:
            self._receive()  # what came meanwhile may be old, so the answer to a new question is awaited
        if was_away or now_ns - self._asked_ns >= _ASK_EVERY_NS:
            self._asked_ns = now_ns
            with contextlib.suppress(zmq.Again):
                self._socket.send(codec.encode(WatchVehicles()), zmq.NOBLOCK)
        if was_away:
            self._socket.poll(_ANSWER_MS)
        self._receive()
        vehicle, arrived_ns = self._reports.get(seat, (None, 0))
        return vehicle if self._polled_ns - arrived_ns < STALE_AFTER_NS else None

    def _receive(self) -> None:
        after_ns, self._polled_ns = self._polled_ns, perf_counter_ns()
        try:
            news = codec.decode_vehicles(self._socket.recv(zmq.NOBLOCK))
        except (zmq.Again, MessageError):
            return
        sent_ns = self._clock.sent_ns(news.hub, news.time_ns, after_ns, perf_counter_ns(), hub_is_up=False)
        self._reports = {it.seat: (it, sent_ns - (news.time_ns - it.time_ns)) for it in news.vehicles}
