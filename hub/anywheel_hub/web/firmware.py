"""Serves the micro:bit's hex to the host. `Site.build_hex` builds it."""

import asyncio
import re

from aiohttp import web

from anywheel_hub.web.dashboard import for_host
from anywheel_hub.web.site import Site
from anywheel_protocol import UserError


def add_routes(app: web.Application, site: Site) -> None:
    one_at_a_time = asyncio.Lock()  # a build takes a core, and somebody may be driving

    async def download(request: web.Request) -> web.Response:
        if site.build_hex is None:
            raise web.HTTPNotFound(text="This hub cannot build a hex. Start it with `anywheel hub`.")
        role, group = request.query.get("role", "wired"), request.query.get("group")
        if group is not None and not re.fullmatch("[0-9]{1,9}", group):
            raise web.HTTPBadRequest(text="The group must be a whole number.")
        try:
            async with one_at_a_time:
                body = await asyncio.to_thread(site.build_hex, role, None if group is None else int(group))
        except UserError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        return web.Response(body=body, content_type="application/octet-stream")

    app.router.add_get("/dashboard/microbit.hex", for_host(site, download))
