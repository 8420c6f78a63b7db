"""Serves a page that only this computer can open, and only with its link."""

import base64
import hashlib
import os
import secrets
import socketserver
import sys
import threading
import webbrowser
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import jinja2

from anywheel_study.phrases import say

_PAGE_FOLDER = Path(__file__).with_name("page")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_PAGE_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Reply(NamedTuple):
    text: str = ""
    status: HTTPStatus = HTTPStatus.OK
    content_type: str = "text/html"


class LocalPage(socketserver.ThreadingTCPServer):
    """Its link is its own, so a tab left open cannot reach a later page."""

    daemon_threads = True
    styles: ClassVar[tuple[str, ...]] = ("page.css",)
    script: ClassVar[str]
    most_bytes = 4096
    """Of a request's body."""

    def __init__(self, language: str) -> None:
        super().__init__(("127.0.0.1", 0), _Visit)
        self.language = language
        self.secret_path = f"/{secrets.token_urlsafe(16)}"
        self.link = f"http://127.0.0.1:{self.server_address[1]}{self.secret_path}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), name="page", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a browser that hangs up is no news
            super().handle_error(request, client_address)

    def open_in_browser(self) -> None:
        # With no desktop, Python would start a text browser in the runner's own terminal.
        if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
            threading.Thread(target=webbrowser.open, args=(self.link,), daemon=True).start()

    def get(self, query: str) -> Reply:
        raise NotImplementedError

    def post(self, query: str, body: bytes) -> Reply:
        raise NotImplementedError

    def after_post(self) -> None:
        """The reply has been sent, or the browser has hung up."""

    def language_for(self, query: str) -> str:
        return query if query in ("en", "es") else self.language

    def render(self, template: str, language: str, **values: object) -> str:
        return _TEMPLATES.get_template(template).render(
            say=say.in_language(language),
            language=language,
            other_language="en" if language == "es" else "es",
            styles=[page_file(name) for name in self.styles],
            script=page_file(self.script),
            **values,
        )


class _Visit(BaseHTTPRequestHandler):
    server: LocalPage
    timeout = 30

    def do_GET(self) -> None:
        if self._is_invited():
            self._send(self.server.get(self.path.partition("?")[2]))

    def do_POST(self) -> None:
        stated = self.headers.get("Content-Length", "")
        length = int(stated[:20]) if stated.isdecimal() else 0
        body = self.rfile.read(min(length, self.server.most_bytes))
        if not self._is_invited():
            return
        if length > self.server.most_bytes:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        try:
            self._send(self.server.post(self.path.partition("?")[2], body))
        finally:
            self.server.after_post()

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since the terminal is for the study's progress."""

    def _is_invited(self) -> bool:
        invited = secrets.compare_digest(
            self.path.partition("?")[0].encode(), self.server.secret_path.encode()
        )
        if not invited:
            self.send_error(HTTPStatus.NOT_FOUND, explain="Use the newest link that the study printed")
        return invited

    def _send(self, reply: Reply) -> None:
        body = reply.text.encode(errors="replace")
        self.send_response(reply.status)
        self.send_header("Content-Type", f"{reply.content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header(
            "Content-Security-Policy",
            f"default-src 'none'; style-src {' '.join(map(_hash, self.server.styles))}; "
            f"script-src {_hash(self.server.script)}; worker-src 'self'; connect-src 'self'; img-src data:; "
            "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
        )
        self.end_headers()
        self.wfile.write(body)


@cache
def page_file(name: str) -> str:
    return (_PAGE_FOLDER / name).read_text(encoding="utf-8")


@cache
def _hash(name: str) -> str:
    """A file's hash for the content security policy, which lets the file be inlined in the page."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(page_file(name).encode()).digest()).decode()}'"
