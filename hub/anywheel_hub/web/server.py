"""The web server: HTTP on P, and the same pages over HTTPS on P+3."""

import asyncio
import logging
import socket
import ssl

from aiohttp import web

from anywheel_hub.join import Join
from anywheel_hub.settings import default_path
from anywheel_hub.web import (
    controller,
    dashboard,
    files,
    firmware,
    guard,
    lesson,
    phone_socket,
    stream_socket,
)
from anywheel_hub.web.site import Site
from anywheel_hub.web.startup import first_caller

# Each has `add_routes(app, site)`. A new page is one more module here, and a folder in static/.
PAGES = (files, controller, dashboard, firmware, lesson, phone_socket, stream_socket)


def build_app(site: Site) -> web.Application:
    app = web.Application(middlewares=[guard.middleware(site)], client_max_size=4096)
    app.on_response_prepare.append(guard.add_headers)
    for page in (stream_socket,) if site.stream_only else PAGES:
        page.add_routes(app, site)
    return app


async def serve(site: Site, plain: list[socket.socket], secure: socket.socket) -> None:
    """Runs until it is cancelled."""
    # aiohttp would print each malformed request to stderr, which can block. The guard reports real faults.
    logging.getLogger("aiohttp").addHandler(logging.NullHandler())
    runner = web.AppRunner(build_app(site), access_log=None, shutdown_timeout=0.1, keepalive_timeout=30)
    await runner.setup()
    try:
        for listener in plain:
            await web.SockSite(runner, listener).start()
        await first_caller(secure)  # most hubs never need a certificate
        context = await asyncio.to_thread(_tls_context, site.join)
        await web.SockSite(runner, secure, ssl_context=context).start()
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


def _tls_context(join: Join) -> ssl.SSLContext:
    from anywheel_hub.web.certificate import server_context

    addresses = [each.address for each in join.adapters]
    needed = join.advertised.address if join.advertised else ""
    return server_context(default_path().with_name("hub-certificate.pem"), addresses, needed)
