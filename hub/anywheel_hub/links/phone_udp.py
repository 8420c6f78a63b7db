"""Phones over UDP."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from time import perf_counter_ns

from anywheel_hub.links.discovery import Discovery, as_question
from anywheel_hub.links.flood_gate import FloodGate
from anywheel_hub.pairing import Pairing, Peer
from anywheel_protocol import codec
from anywheel_protocol.errors import MessageError
from anywheel_protocol.messages import MAX_MESSAGE_BYTES
from anywheel_protocol.phone_messages import HubHere, ToPhone

_BATCH = 64  # then the other links get a turn
_STATUS_EVERY_NS = 200_000_000


class PhoneUdp:
    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        udp: socket.socket,
        pairing: Pairing,
        publish: Callable[[], None],
    ) -> None:
        self._loop = loop
        self._socket = udp
        self._pairing = pairing
        self._publish = publish
        self._status_ns = 0
        self._discovery = Discovery(socket.gethostname(), udp.getsockname()[1])
        self._gate = FloodGate(udp)
        loop.add_reader(udp, self._read)

    def tick(self, now_ns: int) -> None:
        for peer, data in self._gate.release(now_ns).items():
            self._take(data, peer)
        if now_ns - self._status_ns >= _STATUS_EVERY_NS:
            self._status_ns = now_ns
            for status, peer in self._pairing.statuses(now_ns):
                self._send(status, peer)

    def close(self) -> None:
        self._loop.remove_reader(self._socket)
        self._socket.close()

    def _read(self) -> None:
        # The first sample goes out before the socket is asked for more, to keep that call out of its delay.
        if self._read_some(1):
            self._read_some(_BATCH)

    def _read_some(self, most: int) -> bool:
        """Publishes once for all that it reads. False when the socket has run dry."""
        pairing = self._pairing
        may_have_more = True
        for _ in range(most):
            try:
                data, peer = self._socket.recvfrom(MAX_MESSAGE_BYTES + 1)
            except BlockingIOError:
                may_have_more = False
                break
            except OSError:  # Windows reports here a reply that found no phone, or a datagram too long
                continue
            if self._gate.admits(data, peer):
                self._take(data, peer)
        if pairing.changed:
            pairing.changed = False
            self._publish()
        return may_have_more

    def _take(self, data: bytes, peer: Peer) -> None:
        answer: ToPhone | None
        try:
            message = codec.decode_from_phone(data)
        except MessageError:
            answer = self._answer_other(data, peer)
        else:
            answer = self._pairing.take(message, peer, perf_counter_ns(), "udp")
        if answer is not None:
            self._send(answer, peer)

    def _answer_other(self, data: bytes, peer: Peer) -> HubHere | None:
        """What is neither a sample nor a hello is a search for hubs, or rubbish."""
        if (question := as_question(data)) is not None:
            return self._discovery.answer(question, len(data), peer[0], perf_counter_ns())
        self._pairing.count_rubbish(peer)
        return None

    def _send(self, message: ToPhone, peer: Peer) -> None:
        with contextlib.suppress(OSError):  # as good as lost on the way, which phones allow for
            self._socket.sendto(codec.encode_json(message), peer)
