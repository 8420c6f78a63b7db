"""What `anywheel monitor` prints: a live table of sources, or snapshots as JSON."""

import os
import sys
import time
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from anywheel_protocol import Address, Client, HubError, UserError, codec
from anywheel_protocol.text import printable

_REFRESH_S = 0.1
_PIPED_REFRESH_S = 1.0
_STATUS_STYLES = {"live": "green", "lost": "red"}


def print_snapshots(address: Address, seconds: float) -> None:
    """One snapshot a line. A slow pipe gets the newest ones, not a backlog."""
    end = time.perf_counter() + seconds
    heard = warned = False
    with Client(address) as client:
        while (left_s := end - time.perf_counter()) > 0:
            snapshot = client.next_snapshot(min(left_s, 1.0))
            if snapshot is not None:
                heard = True
                try:
                    sys.stdout.buffer.write(codec.encode_json(snapshot) + b"\n")
                    sys.stdout.buffer.flush()
                except OSError:  # the reader has had enough; spare it Python's complaint at exit
                    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                    return
            elif left_s > 1.0 and not warned:
                warned = True
                print(f"Waiting for a hub at {address}.", file=sys.stderr)
    if not heard:
        raise _no_hub(address)


def show_sources(address: Address, seconds: float) -> None:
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
    if not heard:
        raise _no_hub(address)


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
            f"{source['rate_hz']:.0f}",
            str(source["dropped"]),
        )
        if source["held"]:
            notes.append(plain(f"{source['name']} holds {', '.join(source['held'])}"))
        notes += [plain(hint, "yellow") for hint in source["hints"]]
    title = f"Hub at {address}: {len(info['queue'])} in the queue, {info['dropped']} stray messages dropped"
    empty = Text("No source yet. Plug in a micro:bit, pair a phone or start the simulator.")
    return Group(plain(title, "bold"), table if info["sources"] else empty, *notes)


def _bar(value: float, width: int, glyphs: str) -> str:
    return (glyphs[0] * round(max(0.0, value) * width)).ljust(width, glyphs[1])


def _no_hub(address: Address) -> UserError:
    return UserError(f"No hub answered at {address}. Start one with `anywheel hub`, or check --hub.")
