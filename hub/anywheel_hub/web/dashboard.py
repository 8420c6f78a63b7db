"""The host's page. The page polls the hub, so one that is closed or stuck costs the hub nothing."""

import asyncio
import functools
import io
import secrets
from datetime import date
from time import perf_counter_ns

import msgspec
import segno
from aiohttp import web
from aiohttp.typedefs import Handler

from anywheel_hub.phrases import say
from anywheel_hub.refusals import Refusal
from anywheel_hub.results_table import results_csv
from anywheel_hub.settings import Settings
from anywheel_hub.web.bodies import read_body
from anywheel_hub.web.files import file_response
from anywheel_hub.web.site import Site
from anywheel_plumbing.language import LANGUAGES
from anywheel_plumbing.numbers import parse_number
from anywheel_protocol import codec
from anywheel_protocol.errors import HubError, MessageError, UserError
from anywheel_protocol.messages import Reply

_PROGRAM = b"\0dashboard"  # its name among the programs that give commands
_PRIVATE = {"Cache-Control": "no-store"}


def add_routes(app: web.Application, site: Site) -> None:
    languages = {language: say.in_language(language) for language in LANGUAGES}
    default_shaping = Settings().shapings()

    async def page(_: web.Request) -> web.Response:
        return file_response("dashboard/index.html")

    async def state(request: web.Request) -> web.Response:
        now_ns = perf_counter_ns()
        info = site.commands.info(now_ns, languages.get(request.query.get("lang", ""), languages["en"]))
        seat_states = [seat.state(now_ns) for seat in site.board.seating.seats]
        more = {"seat_states": seat_states, "default_shaping": default_shaping, "time_ms": now_ns // 10**6}
        return _json(info | more)

    async def command(request: web.Request) -> web.Response:
        try:
            given = codec.decode_json_command(await read_body(request))
        except MessageError as error:
            raise web.HTTPBadRequest(text=f"That is not a command: {error}") from None
        now_ns = perf_counter_ns()
        try:
            _refuse_if_lapsed(request, site, now_ns)
            reply: object = Reply(given.id, True, site.commands.carry_out(given, _PROGRAM, now_ns))
        except (HubError, UserError) as error:
            refusal = {"key": error.key, "values": error.values} if isinstance(error, Refusal) else None
            reply = msgspec.to_builtins(Reply(given.id, False, error=str(error))) | {"refusal": refusal}
        site.stream.publish()
        return _json(reply)

    async def qr_code(_: web.Request) -> web.Response:
        picture = await asyncio.to_thread(_qr_picture, site.join.url)
        return web.Response(body=picture, content_type="image/svg+xml", headers=_PRIVATE)

    async def export(request: web.Request) -> web.Response:
        results = site.board.results
        rows = results.earlier if request.query.get("day") == "earlier" else results.today
        day = date.fromtimestamp(rows[0].at_s) if rows else date.today()
        headers = _PRIVATE | {"Content-Disposition": f'attachment; filename="anywheel-{day}.csv"'}
        body = await asyncio.to_thread(results_csv, rows)
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)

    app.router.add_get("/dashboard", page)
    app.router.add_get("/dashboard/", page)
    app.router.add_get("/dashboard/state", for_host(site, state))
    app.router.add_get("/dashboard/qr.svg", for_host(site, qr_code))
    app.router.add_get("/dashboard/results.csv", for_host(site, export))
    app.router.add_post("/dashboard/command", for_host(site, command))


def for_host(site: Site, handler: Handler) -> Handler:
    """Makes a handler need the host's key. It is in a header, which no other site can have sent."""
    wanted = f"Bearer {site.host_key}".encode()

    async def checked(request: web.Request) -> web.StreamResponse:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(given, wanted):
            raise web.HTTPForbidden(text="This needs the host's key. Open the link that the hub printed.")
        return await handler(request)

    return checked


def _refuse_if_lapsed(request: web.Request, site: Site, now_ns: int) -> None:
    """Refuses a command that a stall or a restart delayed, since other people may have the seats by now."""
    lapses_ms = parse_number(request.query.get("lapses_ms", ""))
    is_late = lapses_ms is not None and now_ns > lapses_ms * 1e6
    if is_late or request.query.get("hub", site.board.id) != site.board.id:
        raise Refusal("lapsed", "The command came too late, and was not carried out. Give it again.")


def _json(message: object) -> web.Response:
    return web.Response(body=codec.encode_json(message), content_type="application/json", headers=_PRIVATE)


@functools.lru_cache(maxsize=1)
def _qr_picture(url: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(url, error="m").save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()
