"""Sends on a WebSocket without ever waiting for its reader."""

import asyncio
import contextlib
import socket

from aiohttp import WSMsgType, web

from anywheel_protocol.messages import MAX_MESSAGE_BYTES

_BUFFER_BYTES = 8192  # whatever the system holds during a stall is stale when it arrives
_HEARTBEAT_S = 20.0


class Outbox:
    """A WebSocket's send buffer of one message. A newer message replaces one that has not gone yet."""

    def __init__(self, request: web.Request) -> None:
        self.socket = web.WebSocketResponse(
            compress=False, max_msg_size=MAX_MESSAGE_BYTES + 1, heartbeat=_HEARTBEAT_S, timeout=1.0
        )
        self._request = request
        self._newest = b""
        self._offered = asyncio.Event()

    async def __aenter__(self) -> "Outbox":
        await self.socket.prepare(self._request)
        with contextlib.suppress(OSError, AttributeError):  # it has closed already
            connection = self._request.get_extra_info("socket")
            for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
                connection.setsockopt(socket.SOL_SOCKET, buffer, _BUFFER_BYTES)
        self._sender = asyncio.create_task(self._send_offers())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._sender.cancel()
        if self.is_stalled:  # a polite close would wait for the reader for ever
            self.hang_up()

    def hang_up(self) -> None:
        if self._request.transport is not None:
            self._request.transport.abort()

    async def hang_up_after(self, seconds: float) -> None:
        """Reads nothing more in the meantime."""
        if self._request.transport is not None:
            self._request.transport.pause_reading()
        await asyncio.sleep(seconds)
        self.hang_up()

    @property
    def is_stalled(self) -> bool:
        transport = self._request.transport
        return transport is None or transport.get_write_buffer_size() > 0

    def offer(self, text: bytes) -> None:
        self._newest = text
        self._offered.set()

    async def send(self, text: bytes) -> None:
        """For a message that must not be replaced. This does wait, so it holds up only its caller."""
        with contextlib.suppress(ConnectionError):
            await self.socket.send_frame(text, WSMsgType.TEXT)

    async def _send_offers(self) -> None:
        while True:
            await self._offered.wait()
            self._offered.clear()
            await self.send(self._newest)
