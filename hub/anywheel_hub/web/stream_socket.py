"""The WebSocket /stream: the snapshots as JSON, read-only. `/stream?vehicles` adds the vehicles to each."""

import asyncio
from time import perf_counter_ns

from aiohttp import web
from msgspec.structs import asdict

from anywheel_hub.web.guard import STREAM_PATH, is_from_this_machine
from anywheel_hub.web.outbox import Outbox
from anywheel_hub.web.site import Site
from anywheel_protocol import Snapshot, Vehicle, codec

_MAX_READERS = 32


class _VehicleReaders:
    """They get the newest snapshot with the vehicles whenever either changes."""

    def __init__(self, site: Site) -> None:
        self.readers: set[Outbox] = set()
        self._vehicles = site.board.vehicles
        self._snapshot: Snapshot | None = None
        self._is_due = False
        site.stream.after_publish.append(self._note)
        self._vehicles.after_report.append(self._note)

    def _note(self, news: Snapshot | Vehicle) -> None:
        if isinstance(news, Snapshot):
            self._snapshot = news
        if self.readers and not self._is_due:  # so that the seats of one frame go together
            self._is_due = True
            asyncio.get_running_loop().call_soon(self._offer)

    def _offer(self) -> None:
        self._is_due = False
        if self._snapshot and (ready := [reader for reader in self.readers if not reader.is_stalled]):
            text = codec.encode_json(
                asdict(self._snapshot) | {"vehicles": self._vehicles.fresh(perf_counter_ns())}
            )
            for reader in ready:
                reader.offer(text)


def add_routes(app: web.Application, site: Site) -> None:
    readers: set[Outbox] = set()
    with_vehicles = _VehicleReaders(site)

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
        if len(readers) + len(with_vehicles.readers) >= _MAX_READERS:
            raise web.HTTPServiceUnavailable(text=f"The stream has {_MAX_READERS} readers already.")
        group = with_vehicles.readers if "vehicles" in request.query else readers
        async with Outbox(request) as reader:
            group.add(reader)
            site.stream.note_reader()
            try:
                await reader.socket.receive()  # a reader has nothing to say, so any message ends it
            finally:
                group.discard(reader)
        return reader.socket

    site.stream.after_publish.append(offer)
    app.router.add_get(STREAM_PATH, stream)
