"""The WebSocket /stream: the snapshots as JSON, read-only."""

from aiohttp import web

from anywheel_hub.web.guard import STREAM_PATH, is_from_this_machine
from anywheel_hub.web.outbox import Outbox
from anywheel_hub.web.site import Site
from anywheel_protocol import Snapshot, codec

_MAX_READERS = 32


def add_routes(app: web.Application, site: Site) -> None:
    readers: set[Outbox] = set()

    def offer(snapshot: Snapshot) -> None:
        text = b""
        for reader in readers:
            if not reader.is_stalled:  # when it reads again, the next snapshot is at most 50 ms away
                text = text or codec.encode_json(snapshot)
                reader.offer(text)

    async def stream(request: web.Request) -> web.StreamResponse:
        if not (site.board.settings.network.open_web_stream or is_from_this_machine(request, site)):
            there = f", on port {site.host_port}" if site.host_port else ""
            raise web.HTTPForbidden(
                text=f"The stream is for the hub's computer{there}. See open_web_stream in hub.toml."
            )
        if len(readers) >= _MAX_READERS:
            raise web.HTTPServiceUnavailable(text=f"The stream has {_MAX_READERS} readers already.")
        async with Outbox(request) as reader:
            readers.add(reader)
            site.stream.note_reader()
            try:
                await reader.socket.receive()  # a reader has nothing to say, so any message ends it
            finally:
                readers.discard(reader)
        return reader.socket

    site.stream.after_publish.append(offer)
    app.router.add_get(STREAM_PATH, stream)
