"""Samples, feedback, vehicles and commands from programs, over ZeroMQ."""

import asyncio
from collections.abc import Callable
from time import perf_counter_ns

import zmq

from anywheel_hub.commands import Commands
from anywheel_hub.links.access import Access
from anywheel_hub.links.inbox import has_message
from anywheel_hub.links.vehicle_watchers import Route, VehicleWatchers
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Feedback, Sample, codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.messages import Reply
from anywheel_protocol.vehicle_messages import Vehicle, Vehicles, WatchVehicles

_BATCH = 64  # then the other links get a turn
_DISCONNECT_ABOVE_BYTES = 65536


class Requests:
    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        context: "zmq.Context[zmq.Socket[bytes]]",
        board: Switchboard,
        commands: Commands,
        publish: Callable[[], None],
        access: Access,
        port: int,
    ) -> None:
        self._loop = loop
        self._board = board
        self._commands = commands
        self._publish = publish
        self._continuing = self._has_reports = False
        self._watchers = VehicleWatchers()
        commands.info_fields["vehicles"] = lambda: board.vehicles.describe(perf_counter_ns())
        self._socket = context.socket(zmq.ROUTER)
        self._socket.setsockopt(zmq.MAXMSGSIZE, _DISCONNECT_ABOVE_BYTES)
        self._socket.setsockopt(zmq.SNDHWM, 100)
        access.listen(self._socket, port, board.settings.network.open_requests)
        loop.add_reader(self._socket.fileno(), self._read)
        self._continue()

    def _continue(self) -> None:
        """Schedules another read. ZeroMQ signals only a change, and not messages that were left unread."""
        if not self._continuing:
            self._continuing = True
            self._loop.call_soon(self._read, True)

    def _read(self, continued: bool = False) -> None:
        if continued:
            self._continuing = False
        changed = is_dry = False
        try:
            for _ in range(_BATCH):
                if is_dry := not has_message(self._socket):
                    break
                program, *frames = self._socket.recv_multipart(zmq.NOBLOCK)
                changed |= self._take(program, frames, perf_counter_ns())
        finally:
            if not is_dry:
                self._continue()
            if changed:
                self._publish()
            if self._has_reports:
                self._has_reports = False
                self._send_vehicles(self._watchers.current(perf_counter_ns()))

    def _take(self, program: bytes, frames: list[bytes], now_ns: int) -> bool:
        *route, data = frames  # a REQ socket puts an empty frame first, and wants it back
        try:
            request = codec.decode_request(data)
        except MessageError as error:
            self._refuse([program, *route], data, str(error))
            return False
        self._commands.heard(program, now_ns)
        if isinstance(request, Sample):
            return self._board.forward(request, now_ns)
        if isinstance(request, Feedback):
            self._board.take_feedback(request, now_ns)
            return False
        if isinstance(request, Vehicle):
            if not self._board.is_behind():
                self._has_reports |= self._board.vehicles.take(request, now_ns, program)
            return False
        if isinstance(request, WatchVehicles):
            if self._watchers.admit((program, *route), now_ns):
                self._send_vehicles([(program, *route)])
            return False
        self._reply([program, *route], self._commands.run(request, program, now_ns))
        return request.name != "info"

    def _send_vehicles(self, routes: list[Route]) -> None:
        if routes:
            now_ns = perf_counter_ns()
            data = codec.encode(Vehicles(self._board.id, now_ns, self._board.vehicles.fresh(now_ns)))
            for route in routes:
                self._socket.send_multipart([*route, data])
            self._continue()  # sending can swallow the signal that a request has come

    def _refuse(self, route: list[bytes], data: bytes, reason: str) -> None:
        try:
            envelope = codec.decode_envelope(data)
        except MessageError:
            envelope = codec.Envelope()
        self._board.count_dropped(self._board.sources.get(f"{envelope.kind}:{envelope.id}"))
        if envelope.type == "command" and isinstance(envelope.id, int):
            self._reply(route, Reply(envelope.id, False, error=reason))

    def _reply(self, route: list[bytes], reply: Reply) -> None:
        self._socket.send_multipart([*route, codec.encode(reply)])  # a ROUTER drops rather than blocks
