"""/phone: the same messages as over UDP, on a WebSocket or one in each POST."""

import asyncio
import itertools
from time import perf_counter_ns

from aiohttp import WSMsgType, web

from anywheel_hub.pairing import Allowance, Peer
from anywheel_hub.switchboard import MAX_SOURCES
from anywheel_hub.web.bodies import read_body
from anywheel_hub.web.outbox import Outbox
from anywheel_hub.web.site import Site
from anywheel_protocol import codec
from anywheel_protocol.phone_messages import PhoneStatus, ToPhone

_LINK = "web"
_STATUS_EVERY_NS = 150_000_000  # in answer to a sample, so that the phone can time the round trip
_STATUS_UNASKED_NS = 250_000_000
_MAX_SOCKETS = 4 * MAX_SOURCES
_FLOODER_WAITS_S = 1.0  # or it would be back at once
_BACKLOG_NS = 2_000_000
_BURST, _PER_S = 500, 1000.0  # far above any phone, even one that catches up after a gap


def add_routes(app: web.Application, site: Site) -> None:
    phones = PhoneSockets(site)
    site.stream.before_tick.append(phones.tick)
    app.router.add_get("/phone", phones.talk)
    app.router.add_post("/phone", phones.answer_post)


class PhoneSockets:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._open: dict[Peer, Outbox] = {}
        self._numbers = itertools.count()
        self._told_ns: dict[Peer, int] = {}

    def tick(self, now_ns: int) -> None:
        for peer in self._open:
            self._tell(peer, now_ns, _STATUS_UNASKED_NS)

    async def answer_post(self, request: web.Request) -> web.Response:
        """For iPhones, which may refuse the hub's certificate for a WebSocket alone."""
        peer = (request.remote or "", next(self._numbers))
        data = await read_body(request)
        now_ns = perf_counter_ns()
        answer = self._receive(data, peer, now_ns) or self._status(peer, now_ns)
        if answer is None:
            return web.Response(status=204)
        return web.Response(body=codec.encode_json(answer), content_type="application/json")

    async def talk(self, request: web.Request) -> web.StreamResponse:
        if len(self._open) >= _MAX_SOCKETS:
            raise web.HTTPServiceUnavailable(text="The hub is full.")
        peer = (request.remote or "", next(self._numbers))
        async with Outbox(request) as outbox:
            self._open[peer], self._told_ns[peer] = outbox, perf_counter_ns()
            try:
                await self._listen(outbox, peer)
            finally:
                del self._open[peer], self._told_ns[peer]
        return outbox.socket

    async def _listen(self, outbox: Outbox, peer: Peer) -> None:
        allowance = Allowance(_BURST, _PER_S)
        async for message in outbox.socket:
            now_ns = perf_counter_ns()
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return
            # A flood is cut off, not slowed: a backlog would go on driving after its sender had stopped.
            if allowance.is_spent(now_ns):
                await outbox.hang_up_after(_FLOODER_WAITS_S)
                return
            if not self._site.board.is_behind():  # what piled up while the hub stood still is no flood
                allowance.spend(now_ns)
            data = message.data.encode() if message.type is WSMsgType.TEXT else message.data
            answer = self._receive(data, peer, now_ns)
            if answer is None:
                self._tell(peer, now_ns, _STATUS_EVERY_NS)
            else:
                await outbox.send(codec.encode_json(answer))
            if allowance.full_ns - now_ns > _BACKLOG_NS:
                await asyncio.sleep(0)  # the other phones go between the messages of a burst

    def _receive(self, data: bytes, peer: Peer, now_ns: int) -> ToPhone | None:
        pairing = self._site.pairing
        answer = pairing.receive(data, peer, now_ns, _LINK)
        if pairing.changed:
            pairing.changed = False
            self._site.stream.publish()
        return answer

    def _status(self, peer: Peer, now_ns: int) -> PhoneStatus | None:
        return next((status for status, _ in self._site.pairing.statuses(now_ns, _LINK, peer)), None)

    def _tell(self, peer: Peer, now_ns: int, every_ns: int) -> None:
        if now_ns - self._told_ns[peer] >= every_ns:
            self._told_ns[peer] = now_ns
            outbox = self._open[peer]
            if not outbox.is_stalled and (status := self._status(peer, now_ns)):
                outbox.offer(codec.encode_json(status))
