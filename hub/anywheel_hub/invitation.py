"""Invites phones from the hub's terminal: the link, its QR code, and advice when none arrives."""

import asyncio
import ipaddress
from collections.abc import Callable

from anywheel_hub.announcer import Announcer
from anywheel_hub.console import Console
from anywheel_hub.join import Join
from anywheel_hub.links.adapters import Adapter, phone_adapters
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import Address

_ADVISE_AFTER_NS = 30_000_000_000
_ADAPTERS_EVERY_S = 5.0
_BLOCKS = "█▀▄ "  # light on both halves, the upper, the lower, neither: most terminals are dark


def qr_lines(text: str) -> list[str]:
    import segno  # slow to import, so left to the thread that draws

    rows = [list(row) for row in segno.make(text, error="l", micro=False).matrix_iter(border=2)]
    rows.append([0] * len(rows[0]))
    pairs = zip(rows[::2], rows[1::2], strict=False)
    return ["  " + "".join(_BLOCKS[2 * a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]


class Invitation:
    def __init__(
        self,
        join: Join,
        board: Switchboard,
        announcer: Announcer,
        draw_qr: Callable[[str], object],
        is_reached: Callable[[], bool],
    ) -> None:
        self._join = join
        self._board = board
        self._announcer = announcer
        self._draw_qr = draw_qr
        self._is_reached = is_reached
        self._shown = ""
        self._shown_ns = 0
        self._may_advise = True

    def tick(self, now_ns: int) -> None:
        join, tell = self._join, self._announcer.tell
        if join.url != self._shown:
            self._shown, self._shown_ns = join.url, now_ns
            tell("join.link", url=join.url)
            others = [f"{each.address} ({each.name})" for each in join.adapters if each != join.chosen]
            if others:
                tell("join.adapters", name=join.chosen.name, others=", ".join(others))
            self._draw_qr(join.url)
        join.unreached = now_ns - self._shown_ns >= _ADVISE_AFTER_NS and not self._is_reached()
        if join.unreached and self._may_advise:
            self._may_advise = False
            # Whoever has driven with something else was not waiting for a phone.
            if not any(source.has_acted for source in self._board.sources.values()):
                self._advise()

    def _advise(self) -> None:
        self._announcer.tell("join.nobody")
        if Address(self._join.chosen.address).is_local:
            self._announcer.tell("join.loopback")
        for cause in ("mobile_data", "firewall", "isolation"):
            self._announcer.tell(f"join.{cause}", port=self._join.port, https_port=self._join.https_port)


def print_qr(url: str, console: Console, announcer: Announcer) -> None:
    if not console.can_print(_BLOCKS):
        announcer.tell("join.no_qr")
        return
    for line in qr_lines(url):
        console.say(line)


async def follow_adapters(bind: str, take: Callable[[list[Adapter]], None]) -> None:
    """Keeps listing the network adapters, since a laptop often joins the Wi-Fi after the hub starts."""
    while ipaddress.ip_address(bind).is_unspecified:
        await asyncio.sleep(_ADAPTERS_EVERY_S)
        take(await asyncio.to_thread(phone_adapters, bind))
