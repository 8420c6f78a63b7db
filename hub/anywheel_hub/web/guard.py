"""Keeps other sites out. Every request passes through here, and every response gets strict headers."""

import asyncio
import ipaddress
import re
import socket

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from anywheel_hub.phrases import say
from anywheel_hub.web.site import Site

STREAM_PATH = "/stream"

_HOST = re.compile(r"(\[[0-9a-f:]+\]|[a-z0-9_.-]+)(:[0-9]{1,5})?")
_LOCAL_PAGE = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?")
_FILE_PAGE = ("file://", "null")  # a sandboxed frame of any site is "null" too, and nothing tells them apart
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "manifest-src 'self'; connect-src 'self'{socket}; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)


def is_from_this_machine(request: web.Request, site: Site) -> bool:
    own = request.get_extra_info("sockname")
    if site.host_port is not None:  # a forwarder may give the host and the phones one and the same address
        return own is not None and own[1] == site.host_port
    remote = request.remote or ""
    return remote.startswith("127.") or (own is not None and remote == own[0])


def middleware(site: Site) -> Middleware:
    computer = socket.gethostname().lower()
    names = {"localhost", computer, f"{computer.partition('.')[0]}.local"}
    if site.join.advertised:
        names.add(site.join.advertised.address)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        site.reached |= not is_from_this_machine(request, site)
        host = request.headers.get("Host", "").lower()
        if not _is_ours(host, names):
            raise web.HTTPForbidden(text=say("error.wrong_host"))
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() != f"{request.scheme}://{host}":
            is_file = origin in _FILE_PAGE and site.board.settings.network.stream_to_files
            if request.path != STREAM_PATH or not (is_file or _LOCAL_PAGE.fullmatch(origin.lower())):
                raise web.HTTPForbidden(text="Pages from other sites may not use the hub.")
        try:
            return await handler(request)
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            asyncio.get_running_loop().call_exception_handler({"message": "web", "exception": error})
            raise web.HTTPInternalServerError from None

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    host = request.headers.get("Host", "").lower()
    # Older Safari does not count a page's own WebSocket as 'self'.
    own_socket = f" {'wss' if request.secure else 'ws'}://{host}" if _HOST.fullmatch(host) else ""
    response.headers["Content-Security-Policy"] = _POLICY.format(socket=own_socket)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-cache")


def _is_ours(host: str, names: set[str]) -> bool:
    """Whether a Host header names this hub.

    Another site can point its own name at this computer, but it cannot make a bare address its origin.
    """
    match = _HOST.fullmatch(host)
    if match is None:
        return False
    try:
        ipaddress.ip_address(match[1].strip("[]"))
    except ValueError:
        return match[1] in names
    return True
