"""The WebSocket /phone: the same messages as over UDP."""

import itertools
from time import perf_counter_ns

from aiohttp import WSMsgType, web

from anywheel_hub.pairing import Allowance, Peer
from anywheel_hub.switchboard import MAX_SOURCES
from anywheel_hub.web.outbox import Outbox
from anywheel_hub.web.site import Site
from anywheel_protocol import codec

_LINK = "web"
_STATUS_EVERY_NS = 200_000_000
_MAX_SOCKETS = 4 * MAX_SOURCES
_BURST, _PER_S = 500, 1000.0  # far above any phone, even one that catches up after a gap


def add_routes(app: web.Application, site: Site) -> None:
    phones = PhoneSockets(site)
    site.stream.before_tick.append(phones.tick)
    app.router.add_get("/phone", phones.talk)


class PhoneSockets:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._open: dict[Peer, Outbox] = {}
        self._numbers = itertools.count()
        self._status_ns = 0

    def tick(self, now_ns: int) -> None:
        if self._open and now_ns - self._status_ns >= _STATUS_EVERY_NS:
            self._status_ns = now_ns
            for status, peer in self._site.pairing.statuses(now_ns, _LINK):
                if (outbox := self._open.get(peer)) and not outbox.is_stalled:
                    outbox.offer(codec.encode_json(status))

    async def talk(self, request: web.Request) -> web.StreamResponse:
        if len(self._open) >= _MAX_SOCKETS:
            raise web.HTTPServiceUnavailable(text="The hub is full.")
        peer = (request.remote or "", next(self._numbers))
        async with Outbox(request) as outbox:
            self._open[peer] = outbox
            try:
                await self._listen(outbox, peer)
            finally:
                del self._open[peer]
        return outbox.socket

    async def _listen(self, outbox: Outbox, peer: Peer) -> None:
        pairing, allowance = self._site.pairing, Allowance(_BURST, _PER_S)
        async for message in outbox.socket:
            now_ns = perf_counter_ns()
            # A flood is cut off, not slowed: a backlog would go on driving after its sender had stopped.
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY) or allowance.is_spent(now_ns):
                outbox.hang_up()
                return
            allowance.spend(now_ns)
            data = message.data.encode() if message.type is WSMsgType.TEXT else message.data
            answer = pairing.receive(data, peer, now_ns, _LINK)
            if pairing.changed:
                pairing.changed = False
                self._site.stream.publish()
            if answer is not None:
                await outbox.send(codec.encode_json(answer))
