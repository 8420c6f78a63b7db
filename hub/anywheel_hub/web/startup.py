"""Holds the web ports from the first moment, and starts the server behind them for the first visitor.

Importing aiohttp takes longer than all the rest of the hub, so a thread does it, and only when it is needed.
That visitor waits in the socket's backlog.
"""

import asyncio
import contextlib
import gc
import importlib
import socket

from anywheel_hub.links.binding import bind_tcp
from anywheel_hub.web.site import Site

_CLOSING_S = 1.0


class WebPorts:
    def __init__(self, host: str, port: int, https_port: int, host_port: int | None = None) -> None:
        with contextlib.ExitStack() as stack:
            self._plain = [stack.enter_context(bind_tcp(host, each)) for each in (port, host_port) if each]
            self._secure = stack.enter_context(bind_tcp(host, https_port))
            self._sockets = stack.pop_all()
        self.host: str = self._secure.getsockname()[0]
        self._task: asyncio.Task[None] | None = None

    def start(self, loop: asyncio.AbstractEventLoop, site: Site) -> None:
        self._task = loop.create_task(self._serve(site))

    def close(self) -> None:
        """Call after the loop has stopped and before it is closed."""
        if self._task is not None:
            loop = self._task.get_loop()
            tasks = asyncio.all_tasks(loop)
            for task in tasks:
                task.cancel()
            if tasks:
                with contextlib.suppress(RuntimeError):  # a second Ctrl+C
                    loop.run_until_complete(asyncio.wait(tasks, timeout=_CLOSING_S))
        self._sockets.close()

    async def _serve(self, site: Site) -> None:
        try:
            await first_caller(*self._plain, self._secure)
            server = await asyncio.to_thread(importlib.import_module, "anywheel_hub.web.server")
            gc.freeze()
            await server.serve(site, self._plain, self._secure)
        except Exception as error:
            asyncio.get_running_loop().call_exception_handler({"message": "web", "exception": error})


async def first_caller(*listeners: socket.socket) -> None:
    """Waits until one of these has a connection to accept."""
    loop, knocked = asyncio.get_running_loop(), asyncio.Event()
    for listener in listeners:
        loop.add_reader(listener, knocked.set)
    try:
        await knocked.wait()
    finally:
        for listener in listeners:
            loop.remove_reader(listener)
