"""The micro:bit lesson, and the boards' live values that it shows beside its steps."""

from time import perf_counter_ns

from aiohttp import web

from anywheel_hub.phrases import say
from anywheel_hub.sources.microbit import Microbit
from anywheel_hub.switchboard import Switchboard
from anywheel_hub.web.files import file_response
from anywheel_hub.web.guard import is_from_this_machine
from anywheel_hub.web.site import Site
from anywheel_plumbing.language import LANGUAGES, Phrases


def add_routes(app: web.Application, site: Site) -> None:
    languages = {language: say.in_language(language) for language in LANGUAGES}

    async def page(_: web.Request) -> web.Response:
        return file_response("lesson/index.html")

    async def live(request: web.Request) -> web.Response:
        """The boards' live values. This needs no key, so it reports on micro:bits only."""
        if not is_from_this_machine(request, site):
            raise web.HTTPForbidden(
                text="The live values are for the computer that the board is plugged into."
            )
        phrases = languages.get(request.query.get("lang", ""), languages["en"])
        boards = [
            _describe(source, site.board, phrases)
            for source in site.board.sources.values()
            if isinstance(source, Microbit) and source.kind == Microbit.kind
        ]
        ports = sorted({key.removeprefix("serial.") for key in site.port_reports.values()})
        return web.json_response({"v": 1, "boards": boards, "ports": ports})

    app.router.add_get("/lesson", page)
    app.router.add_get("/lesson/", page)
    app.router.add_get("/lesson/live", live)


def _describe(source: Microbit, board: Switchboard, phrases: Phrases) -> dict[str, object]:
    now_ns = perf_counter_ns()
    return {
        "name": source.name,
        "live": source.live,
        "tilt": source.raw.get("x", 0),
        "buttons": source.raw.get("ab", 0),
        "bytes": source.received_bytes,
        "samples": source.samples,
        "rate_hz": source.rate_hz,
        "speed_mps": board.feedback_for(source, now_ns).speed_mps,
        "slow": phrases("hint.slow", name=source.name) if source.live and source.is_slow else None,
        # Counts, not the source's hints: a new program does not close the port, so those outlast their cause.
        "faults": {
            fault.name.lower(): {"count": count, "hint": phrases(fault.value, name=source.name)}
            for fault, count in source.faults.items()
        },
    }
