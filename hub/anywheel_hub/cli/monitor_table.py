"""The live table of sources that `anywheel monitor` shows."""

import time
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from anywheel_plumbing.text import printable
from anywheel_protocol import Address, Client, HubError

_REFRESH_S = 0.1
_PIPED_REFRESH_S = 1.0
_STATUS_STYLES = {"live": "green", "lost": "red"}


def show_sources(address: Address, seconds: float) -> bool:
    """Keeps the table up to date on the terminal. Returns False if no hub was heard."""
    end = time.perf_counter() + seconds
    console = Console()
    heard = False
    with Client(address) as client, Live(console=console, auto_refresh=False) as live:
        while True:
            try:
                view = sources_view(address, client.command("info", timeout_s=0.5), console.encoding)
                heard = True
            except HubError as error:
                view = Text(str(error))
            if console.is_terminal:
                live.update(view, refresh=True)
            else:
                console.print(view)
            if (left_s := end - time.perf_counter()) <= 0:
                break
            time.sleep(min(left_s, _REFRESH_S if console.is_terminal else _PIPED_REFRESH_S))
    return heard


def sources_view(address: Address, info: dict[str, Any], encoding: str) -> RenderableType:
    """The table for one reply to `info`, in characters that the terminal can show."""

    def plain(text: str, style: str = "") -> Text:
        return Text(printable(text).encode(encoding, "replace").decode(encoding), style)

    glyphs = "█·" if encoding.startswith("utf") else "#."
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in ("Seat", "Source", "Status", "Steer", "Throttle", "Brake", "Rate/s", "Dropped"):
        table.add_column(heading, no_wrap=heading != "Source", overflow="fold")
    notes = []
    for source in info["sources"]:
        steer = source["steer"]
        table.add_row(
            "-" if source["seat"] is None else str(source["seat"]),
            plain(source["name"]),
            plain(source["status"], _STATUS_STYLES.get(source["status"], "")),
            Text(f"{_bar(-steer, 5, glyphs)[::-1]}|{_bar(steer, 5, glyphs)} {steer:+.2f}", "cyan"),
            Text(_bar(source["throttle"], 8, glyphs), "green"),
            Text(_bar(source["brake"], 8, glyphs), "red"),
            _rate(source["rate_hz"]),
            str(source["dropped"]),
        )
        if source["held"]:
            notes.append(plain(f"{source['name']} holds {', '.join(source['held'])}"))
        if channels := source.get("channels"):
            values = "  ".join(f"{name}={value:.10g}" for name, value in channels.items())
            notes.append(plain(f"{source['name']} sends {values}"))
        notes += [plain(hint, "yellow") for hint in source["hints"]]
    for offered in (board for board in info.get("boards", ()) if board["state"] == "offered"):
        what = f"{offered['name'] or 'A serial device'} on {offered['port']}"
        notes.append(
            plain(f"{what} is not read. Choose it on the dashboard, or give the hub --serial.", "yellow")
        )
    title = f"Hub at {address}: {len(info['queue'])} in the queue, {info['dropped']} stray messages dropped"
    empty = Text("No source yet. Plug in a micro:bit, pair a phone or start the simulator.")
    return Group(plain(title, "bold"), table if info["sources"] else empty, *notes)


def _rate(rate_hz: float) -> str:
    return f"{rate_hz:.{0 if rate_hz >= 10 else 1}f}" if rate_hz else "-"


def _bar(value: float, width: int, glyphs: str) -> str:
    return (glyphs[0] * round(max(0.0, value) * width)).ljust(width, glyphs[1])
