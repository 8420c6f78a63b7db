"""Serves the files of static/ under /static/."""

import functools
from pathlib import Path

from aiohttp import web

from anywheel_hub.web.site import Site

FOLDER = Path(__file__).with_name("static")

# Not from `mimetypes`: on Windows it reads the registry, where .js is often text/plain.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_FILES = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*") if path.suffix in _TYPES}


def add_routes(app: web.Application, site: Site) -> None:
    async def static(request: web.Request) -> web.Response:
        return file_response(request.match_info["name"])

    app.router.add_get("/static/{name:.+}", static)


def file_response(name: str) -> web.Response:
    """A file by its path in static/. Only names from the listing are served, so none can lead outside."""
    if name not in _FILES:
        raise web.HTTPNotFound
    return web.Response(body=_read(name), headers={"Content-Type": _TYPES[_FILES[name].suffix]})


@functools.cache
def _read(name: str) -> bytes:
    return _FILES[name].read_bytes()
