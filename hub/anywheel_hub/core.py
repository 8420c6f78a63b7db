"""The parts that every running hub has, live or playing a recording, and to which links are added."""

import asyncio
import gc
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from typing import Any

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Commands
from anywheel_hub.console import Console
from anywheel_hub.join import Join
from anywheel_hub.links.access import Access, keys_for
from anywheel_hub.links.adapters import advertised_adapter, phone_adapters, phone_addresses
from anywheel_hub.links.binding import zmq_context
from anywheel_hub.links.stream import Stream
from anywheel_hub.options import Options
from anywheel_hub.pairing import Pairing
from anywheel_hub.phrases import say
from anywheel_hub.stopping import stop_when_asked
from anywheel_hub.switchboard import Switchboard
from anywheel_hub.web.site import Site
from anywheel_hub.web.startup import WebPorts

# Starts one part of the hub. What it returns may have `tick(now_ns)` and `close()`, which the hub then calls.
Link = Callable[["Core"], object]


class Core:
    """The event loop, the seats, the stream, the commands and the web ports. `stack` closes them."""

    def __init__(
        self, stack: ExitStack, options: Options, board: Switchboard, pairing: Pairing, web_host: str
    ) -> None:
        self.stack, self.options, self.board, self.pairing = stack, options, board, pairing
        keys = keys_for(board.settings.network, options.in_container)
        # A container's own address is of no use to a phone, so it is never shown.
        shown = options.advertise or ("127.0.0.1" if options.in_container else None)
        advertised = advertised_adapter(shown) if shown else None
        self.console = stack.enter_context(closing(Console.on_stdout()))
        self.announcer = Announcer(self.console.say, say, quiet=options.child)
        self.zmq = stack.enter_context(zmq_context())
        # The default loop on Windows cannot watch ZeroMQ's sockets.
        self.loop = stack.enter_context(closing(asyncio.SelectorEventLoop()))
        self.loop.set_exception_handler(self._report_fault)
        self._faults: set[tuple[str, ...]] = set()
        self.web = stack.enter_context(
            closing(WebPorts(web_host, options.port, options.port + 3, options.host_port))
        )
        self.join = Join(phone_adapters(self.web.host), options.port, pairing, advertised)
        addresses = phone_addresses(self.web.host if options.bind else "0.0.0.0") if keys else []
        self.access = Access(self.loop, self.zmq, keys, addresses, options.in_container)
        self.stream = Stream(self.loop, self.zmq, board, self.access, options.port + 1)
        self.commands = Commands(board, say, self.join.describe)
        self.save_settings: Callable[[str, dict[str, Any]], None] = lambda section, values: None
        self.site = Site(board, pairing, self.join, self.stream, self.commands, host_port=options.host_port)

    def start(self, links: Iterable[Link]) -> None:
        """They start and tick in this order, and close in the opposite one."""
        for start in links:
            link = start(self)
            if close := getattr(link, "close", None):
                self.stack.callback(close)
            if tick := getattr(link, "tick", None):
                self.on_tick(tick)

    def on_tick(self, tick: Callable[[int], None]) -> None:
        self.stream.before_tick.append(tick)
        self.stack.callback(self.stream.before_tick.remove, tick)  # the loop runs on while the web closes

    def run(self) -> None:
        """Returns when the hub is told to stop."""
        self.web.start(self.loop, self.site)
        stop_when_asked(self.loop, watch_stdin=self.options.child)
        gc.freeze()  # a full collection of all that was imported would be a pause of milliseconds
        self.loop.run_forever()

    def tell_access(self) -> None:
        """Says which other machines can reach the hub."""
        options, network, tell = self.options, self.board.settings.network, self.announcer.tell
        places = ", ".join(f"{address}:{options.port}" for address in self.access.addresses)
        for setting in ("open_stream", "open_requests"):
            if getattr(network, setting):
                tell(f"hub.{setting}" if places else "hub.open_nowhere", places=places, setting=setting)
        if options.in_container:
            tell("hub.in_container", ports=f"{options.port + 1}, {options.port + 2}, {options.host_port}")

    def _report_fault(self, _: asyncio.AbstractEventLoop, fault: dict[str, Any]) -> None:
        """A fault in a callback is printed once, through the console that cannot block. The hub goes on."""
        error = fault.get("exception") or RuntimeError(fault["message"])
        place = tuple(traceback.format_tb(error.__traceback__))
        if place not in self._faults:
            self._faults.add(place)
            self.announcer.tell("hub.fault")
            for line in "".join(traceback.format_exception(error)).splitlines():
                self.console.say(line)
