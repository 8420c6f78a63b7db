"""The source `osc`."""

import errno
import select
import socket
from time import perf_counter_ns

from anywheel_hub.console import Console
from anywheel_hub.osc.packets import MAX_BYTES
from anywheel_hub.osc.senders import Senders
from anywheel_hub.phrases import say
from anywheel_hub.udp_argument import OSC_IN, parse_argument
from anywheel_protocol import UserError
from anywheel_protocol.plugins import Controls, Source

_WAIT_S = 0.05
_BATCH = 64
_FAULT_SHOWN_NS = 15_000_000_000


class OscSource(Source):
    """Listens on loopback, unless the argument names another address."""

    rate_hz = 250.0

    def __init__(self, argument: str = "") -> None:
        place = parse_argument(argument, OSC_IN)
        self._senders = Senders(place.options["hold"])
        self._console = Console.on_stdout()
        self._printed: set[str] = set()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            self._socket.bind((place.host, place.port))
        except (OSError, TypeError, UnicodeError) as error:
            self.close()
            in_use = getattr(error, "errno", None) == errno.EADDRINUSE
            key = "osc.port_in_use" if in_use else "osc.cannot_listen"
            raise UserError(say(key, place=place, port=place.port)) from None
        is_open = not self._socket.getsockname()[0].startswith("127.")
        key = "osc.listening_open" if is_open else "osc.listening"
        self.note = self._listening = say(key, place=place, port=place.port)
        self._fault_ns = 0

    def read(self) -> list[Controls]:
        select.select([self._socket], [], [], _WAIT_S)
        for _ in range(_BATCH):
            try:
                datagram, (host, _) = self._socket.recvfrom(MAX_BYTES + 1)
            except BlockingIOError:
                break
            except OSError:  # Windows reports here a datagram that is too long
                continue
            self._senders.take(datagram, host, perf_counter_ns())
        now_ns = perf_counter_ns()
        news = self._senders.news(now_ns)
        if fault := self._senders.fault:
            advice = say(fault[0], **fault[1])
            self.note = f"{self._listening} {advice}"
            if advice not in self._printed:
                self._printed.add(advice)
                self._console.say(f"OSC: {advice}")
            self._senders.fault, self._fault_ns = None, now_ns
        elif now_ns - self._fault_ns > _FAULT_SHOWN_NS:
            self.note = self._listening
        return news

    def close(self) -> None:
        self._console.close()
        self._socket.close()
