"""Serves the files of static/ under /static/, and each page's phrases as JSON."""

import functools
from pathlib import Path

from aiohttp import web

from anywheel_hub.web.site import Site
from anywheel_plumbing.language import LANGUAGES, Phrases
from anywheel_protocol import codec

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

    async def phrases(request: web.Request) -> web.Response:
        body = _phrases_as_json(request.match_info["page"], request.match_info["language"])
        return web.Response(body=body, content_type="application/json")

    pages = "|".join(path.parent.name for path in FOLDER.glob("*/en.toml"))
    app.router.add_get(f"/static/{{page:{pages}}}/{{language:{'|'.join(LANGUAGES)}}}.json", phrases)
    app.router.add_get("/static/{name:.+}", static)


def file_response(name: str) -> web.Response:
    """A file by its path in static/. Only names from the listing are served, so none can lead outside."""
    if name not in _FILES:
        raise web.HTTPNotFound
    return web.Response(body=_read(name), headers={"Content-Type": _TYPES[_FILES[name].suffix]})


@functools.cache
def _read(name: str) -> bytes:
    return _FILES[name].read_bytes()


@functools.cache
def _phrases_as_json(page: str, language: str) -> bytes:
    return codec.encode_json(Phrases(FOLDER / page, language).texts)
