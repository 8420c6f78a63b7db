"""Publishes snapshots: at once on news, every 10 ms while a ramp moves, and otherwise as a heartbeat."""

import asyncio
from collections.abc import Callable
from time import perf_counter_ns

import zmq

from anywheel_hub.links.access import Access
from anywheel_hub.links.inbox import has_message
from anywheel_hub.links.stalls import StallWatch
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Snapshot, codec

RAMP_S = 0.009  # the selector rounds up to whole milliseconds
HEARTBEAT_S = 0.04  # under the promised 50 ms, with room for a late wake-up

_BATCH = 64


class Stream:
    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        context: "zmq.Context[zmq.Socket[bytes]]",
        board: Switchboard,
        access: Access,
        port: int,
    ) -> None:
        self.before_tick: list[Callable[[int], None]] = []
        self.after_publish: list[Callable[[Snapshot], None]] = []
        self.on_reader: list[Callable[[], None]] = []
        self._loop = loop
        self._board = board
        self._stalls = StallWatch(lambda: board.resume(perf_counter_ns()))
        board.is_behind = self._stalls.is_behind
        # To readers XPUB is PUB. It also tells of each new one, which then gets a snapshot at once.
        self._socket = context.socket(zmq.XPUB)
        self._socket.setsockopt(zmq.XPUB_VERBOSE, 1)
        self._socket.setsockopt(zmq.MAXMSGSIZE, 1024)  # CURVE's handshake counts too
        access.listen(self._socket, port, board.settings.network.open_stream)
        loop.add_reader(self._socket.fileno(), self._greet_readers)
        self._send = super(zmq.Socket, self._socket).send  # pyzmq's compiled call, without its Python wrapper
        self._packed = bytearray()  # kept, since a new one would have to grow several times
        self._ramping = False
        self._delay_timer: asyncio.TimerHandle | None = None
        self._timer = loop.call_later(0, self._tick)

    def publish(self) -> None:
        self._stalls.is_behind()  # noticing a stall puts the controls at rest
        now_ns = perf_counter_ns()
        snapshot = self._board.snapshot(now_ns)
        codec.encode_into(snapshot, self._packed)
        self._send(self._packed)  # drops for a full reader, never blocks
        for step in self.after_publish:
            step(snapshot)
        if not self._ramping and self._board.is_moving(now_ns):
            self._timer.cancel()
            self._schedule(ramping=True)
        self._await_delayed()

    def note_reader(self) -> None:
        for step in self.on_reader:
            step()

    def _schedule(self, ramping: bool) -> None:
        self._ramping = ramping
        self._timer = self._loop.call_later(RAMP_S if ramping else HEARTBEAT_S, self._tick)

    def _await_delayed(self) -> None:
        if self._delay_timer:
            self._delay_timer.cancel()
            self._delay_timer = None
        if (due_ns := self._board.next_due_ns()) is not None:
            wait_s = (due_ns - perf_counter_ns()) / 1e9
            # A timer can fire early where the loop's clock is coarse, as on Windows.
            self._delay_timer = self._loop.call_later(
                wait_s, self._await_delayed if wait_s > 0 else self.publish
            )

    def _tick(self) -> None:
        self._stalls.tick()
        now_ns = perf_counter_ns()
        self._schedule(self._board.is_moving(now_ns))
        try:
            for step in self.before_tick:
                step(now_ns)
            self._take_subscriptions()
        finally:
            self.publish()

    def _greet_readers(self) -> None:
        if self._take_subscriptions():
            self.publish()

    def _take_subscriptions(self) -> bool:
        taken = 0
        while taken < _BATCH and has_message(self._socket):
            self._socket.recv()
            taken += 1
            self.note_reader()
        return taken > 0
