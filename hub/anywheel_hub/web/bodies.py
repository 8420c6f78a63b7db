"""Reads the body of a request, with a time limit."""

import asyncio

from aiohttp import web

_PATIENCE_S = 2.0  # a body is one small message, and a sample that is later than this must not steer


async def read_body(request: web.Request) -> bytes:
    """The body. With no time limit, a phone that left the network in mid-request would keep its socket."""
    try:
        async with asyncio.timeout(_PATIENCE_S):
            return await request.read()
    except TimeoutError:
        if request.transport is not None:
            request.transport.abort()
        raise web.HTTPRequestTimeout from None
