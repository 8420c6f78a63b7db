"""Asks the Simulator Sickness Questionnaire on a page that only this computer can open."""

import base64
import hashlib
import html
import os
import secrets
import socketserver
import sys
import threading
import webbrowser
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from string import Template
from typing import Any, Self
from urllib.parse import parse_qsl

from anywheel_study.phrases import say
from anywheel_study.results import SSQ_ITEMS

_PAGE_FOLDER = Path(__file__).with_name("page")
_RATINGS = ("0", "1", "2", "3")
_MOST_BYTES = 4096

Ratings = dict[str, int]


class QuestionnairePage(socketserver.ThreadingTCPServer):
    """Serves one questionnaire. Its link is its own, so a tab left open cannot answer a later one.

    `save` is given the ratings before the participant is thanked. If it raises OSError, they can send again.
    """

    daemon_threads = True

    def __init__(
        self, participant: str, when: str, language: str, save: Callable[[Ratings], None] = lambda _: None
    ) -> None:
        super().__init__(("127.0.0.1", 0), _Visit)
        self.participant, self.when, self.language = participant, when, language
        self.secret_path = f"/{secrets.token_urlsafe(16)}"
        self.link = f"http://127.0.0.1:{self.server_address[1]}{self.secret_path}"
        self.ratings: Ratings = {}
        self.answered = threading.Event()
        self._save = save
        self._saving = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), name="questionnaire", daemon=True).start()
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

    def accept(self, ratings: Ratings) -> None:
        """Only the first full set of answers counts."""
        with self._saving:
            if not self.ratings:
                self._save(ratings)
                self.ratings = ratings

    def render(self, language: str, ticked: Ratings, is_unsaved: bool) -> str:
        phrases = say.in_language(language)

        def escaped(key: str) -> str:
            return html.escape(phrases(key))

        def row(item: str) -> str:
            choices = "".join(
                _fill("choice", item=item, rating=rating, word=escaped(f"rating.{rating}"), checked=checked)
                for rating in _RATINGS
                for checked in ["checked" if ticked.get(item) == int(rating) else ""]
            )
            hint = escaped(f"hint.{item}") if f"hint.{item}" in phrases else ""
            return _fill("symptom", item=item, symptom=escaped(f"symptom.{item}"), hint=hint, choices=choices)

        if self.ratings:
            body = _fill("thanks", thanks=escaped("page.thanks"), next=escaped(f"page.next_{self.when}"))
        else:
            keys = ("title", "lead", "send", "voluntary", "unsaved", "stopped")
            words = {key: escaped(f"page.{key}") for key in keys}
            words["problem"] = words["unsaved"] if is_unsaved else ""
            other = "en" if language == "es" else "es"
            words |= {"other": other, "other_name": escaped("page.other_language")}
            words |= {"when": escaped(f"page.{self.when}"), "participant": html.escape(self.participant)}
            body = _fill("form", rows="".join(map(row, SSQ_ITEMS)), script=_read("form.js"), **words)
        return _fill(
            "page", language=language, title=escaped("page.title"), style=_read("page.css"), body=body
        )


def read_ratings(form: bytes) -> Ratings:
    """The items that have a valid rating."""
    given = dict(parse_qsl(form.decode(errors="replace")))
    return {item: int(given[item]) for item in SSQ_ITEMS if given.get(item) in _RATINGS}


class _Visit(BaseHTTPRequestHandler):
    server: QuestionnairePage
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_invited():
            return
        if self.path.endswith("?worker"):
            self._send(HTTPStatus.OK, "text/javascript", _read("worker.js"))
        else:
            self._reply(HTTPStatus.OK, {})

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        form = self.rfile.read(min(int(length), _MOST_BYTES)) if length.isdecimal() else b""
        if not self._is_invited():
            return
        ratings = read_ratings(form)
        if len(ratings) < len(SSQ_ITEMS):
            self._reply(HTTPStatus.BAD_REQUEST, ratings)
            return
        try:
            self.server.accept(ratings)
        except OSError:
            self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, ratings)
            return
        try:
            self._reply(HTTPStatus.OK, ratings)
        finally:
            self.server.answered.set()

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since the terminal is for the study's progress."""

    def _is_invited(self) -> bool:
        invited = secrets.compare_digest(
            self.path.partition("?")[0].encode(), self.server.secret_path.encode()
        )
        if not invited:
            self.send_error(HTTPStatus.NOT_FOUND, explain="Use the newest link that the study printed")
        return invited

    def _reply(self, status: HTTPStatus, ticked: Ratings) -> None:
        asked = self.path.partition("?")[2]
        language = asked if asked in ("en", "es") else self.server.language
        page = self.server.render(language, ticked, is_unsaved=status == HTTPStatus.INTERNAL_SERVER_ERROR)
        self._send(status, "text/html", page)

    def _send(self, status: HTTPStatus, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header(
            "Content-Security-Policy",
            f"default-src 'none'; style-src {_hash('page.css')}; script-src {_hash('form.js')}; "
            "worker-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
            "frame-ancestors 'none'",
        )
        self.end_headers()
        self.wfile.write(body)


def _read(name: str) -> str:
    return (_PAGE_FOLDER / name).read_text(encoding="utf-8")


def _hash(name: str) -> str:
    """A file's hash for the content security policy, which lets the file be inlined in the page."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(_read(name).encode()).digest()).decode()}'"


def _fill(name: str, /, **values: str) -> str:
    return Template(_read(f"{name}.html")).substitute(values)
