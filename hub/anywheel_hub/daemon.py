"""Puts the hub together and runs it until it is told to stop."""

import asyncio
import contextlib
import gc
import traceback
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter_ns
from typing import Any
from urllib.parse import urljoin

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Commands
from anywheel_hub.console import Console
from anywheel_hub.host_commands import HostCommands
from anywheel_hub.host_key import dashboard_link, host_key
from anywheel_hub.invitation import Invitation, follow_adapters, print_qr
from anywheel_hub.join import Join
from anywheel_hub.links.access import Access, keys_for
from anywheel_hub.links.adapters import Adapter, advertised_adapter, phone_adapters
from anywheel_hub.links.binding import bind_udp, zmq_context
from anywheel_hub.links.gamepads import Gamepads
from anywheel_hub.links.phone_udp import PhoneUdp
from anywheel_hub.links.requests import Requests
from anywheel_hub.links.serial_ports import SerialPorts
from anywheel_hub.links.stream import Stream
from anywheel_hub.pairing import Pairing, pairing_code
from anywheel_hub.phrases import say
from anywheel_hub.queue_file import QueueFile
from anywheel_hub.settings import Network, default_path, load_settings
from anywheel_hub.settings_file import SettingsFile
from anywheel_hub.stopping import stop_when_asked
from anywheel_hub.switchboard import Switchboard
from anywheel_hub.web.site import BuildHex, Site, checked_apk
from anywheel_hub.web.startup import WebPorts
from anywheel_protocol.address import DEFAULT_PORT, Address


@dataclass(frozen=True)
class Options:
    port: int = DEFAULT_PORT
    bind: str | None = None
    code: str | None = None
    serial: tuple[str, ...] = ()
    seats: int = 1
    settings: Path | None = None
    usb: bool = True
    gamepads: bool | None = None  # None follows `usb`
    apk: Path | None = None
    build_hex: BuildHex | None = None  # the micro:bit's firmware, for the dashboard
    child: bool = False  # stop when stdin closes, and print little
    record: Path | None = None
    advertise: str | None = None  # where phones reach the hub, if not at one of its own addresses
    in_container: bool = False  # others decide who reaches the ZeroMQ ports, and the host's web port

    @property
    def host_port(self) -> int | None:
        return self.port + 4 if self.in_container else None


def run(options: Options) -> None:
    board = Switchboard(load_settings(options.settings), options.seats)
    keys = keys_for(board.settings.network, options.in_container)
    # A container's own address is of no use to a phone, so it is never shown.
    shown = options.advertise or ("127.0.0.1" if options.in_container else None)
    advertised = advertised_adapter(shown) if shown else None
    pairing = Pairing(board, pairing_code(options.code))
    phrases = say
    with contextlib.ExitStack() as stack:
        console = stack.enter_context(contextlib.closing(Console.on_stdout()))
        announcer = Announcer(console.say, phrases, quiet=options.child)
        udp = stack.enter_context(bind_udp(options.bind or "0.0.0.0", options.port))
        context = stack.enter_context(zmq_context())
        # The default loop on Windows cannot watch ZeroMQ's sockets.
        loop = stack.enter_context(contextlib.closing(asyncio.SelectorEventLoop()))
        report_faults(loop, console, announcer)
        bound = udp.getsockname()[0]
        adapters = phone_adapters(bound)
        join = Join(adapters, options.port, pairing, advertised)
        web = WebPorts(bound, join.port, join.https_port, options.host_port)
        stack.callback(web.close)
        access = Access(loop, context, keys, (each.address for each in adapters), options.in_container)

        queue_file = QueueFile(default_path().with_name(f"queue-{options.port}.json"), board, pairing)
        stack.callback(queue_file.close)
        queue_file.restore(options.code, perf_counter_ns())

        stream = Stream(loop, context, board, access, options.port + 1)
        phones = PhoneUdp(loop, udp, pairing, stream.publish)
        ports = SerialPorts(loop, board, announcer, stream.publish, options.serial, options.usb)
        stack.callback(ports.close)
        commands = Commands(board, phrases, join.describe, ports.release)
        saved = stack.enter_context(contextlib.closing(SettingsFile(options.settings or default_path())))
        HostCommands(commands, board, pairing, join, saved)
        wanted = options.usb if options.gamepads is None else options.gamepads
        gamepads = Gamepads(loop, board, commands, announcer, stream.publish, default_path().parent, wanted)
        stack.callback(gamepads.close)
        stream.before_tick.append(gamepads.tick)
        key = host_key(default_path().parent)
        dashboard = dashboard_link(bound, options.host_port or options.port, key)
        commands.info_fields["dashboard"] = lambda: (
            None if board.settings.network.open_requests else dashboard
        )
        Requests(loop, context, board, commands, stream.publish, access, options.port + 2)
        stream.before_tick += [board.tick, commands.tick, phones.tick, lambda _: announcer.watch(board)]
        stream.before_tick.append(queue_file.tick)
        site = Site(board, pairing, join, stream, commands, key, host_port=options.host_port)
        site.apk = checked_apk(options.apk)
        site.port_reports = ports.reports
        site.build_hex = options.build_hex
        web.start(loop, site)
        if options.record is not None:  # last, so that a hub that cannot start leaves no file
            from anywheel_hub.recording.recorder import Recorder

            recorder = Recorder(options.record, board, stream, console.say)
            stack.callback(recorder.close)
            commands.info_fields["recording"] = recorder.describe
            announcer.tell("record.started", file=options.record)

        def draw_qr(url: str) -> None:
            if not (options.child and join.chosen.address.startswith("127.")):  # no phone could use it
                loop.run_in_executor(None, print_qr, url, console, announcer)

        invitation = Invitation(join, board, announcer, draw_qr, lambda: site.reached or pairing.greeted)
        stream.before_tick.append(invitation.tick)

        def follow(adapters: list[Adapter]) -> None:
            join.follow(adapters)
            access.follow(each.address for each in adapters)

        stack.callback(loop.create_task(follow_adapters(bound, follow)).cancel)

        if not options.child:
            address = Address(port=options.port)
            announcer.tell("hub.started", stream=address.stream, requests=address.requests)
        announcer.tell("hub.phones", address=join.chosen.address, port=options.port, code=pairing.code)
        announcer.tell("hub.dashboard", link=dashboard)
        if options.advertise:
            link = f"https://{join.chosen.address}:{join.https_port}/dashboard#key={key}"
            announcer.tell("hub.dashboard_elsewhere", link=link)
        announcer.tell("hub.lesson", link=urljoin(dashboard, "/lesson"))
        tell_access(announcer, options, board.settings.network, access)
        if options.in_container and not options.advertise:
            announcer.tell("hub.no_advertise")
        stop_when_asked(loop, watch_stdin=options.child)
        gc.freeze()  # a full collection of all that was imported would be a pause of milliseconds
        loop.run_forever()


def tell_access(announcer: Announcer, options: Options, network: Network, access: Access) -> None:
    places = ", ".join(f"{address}:{options.port}" for address in access.addresses)
    for setting, is_open in (("open_stream", network.open_stream), ("open_requests", network.open_requests)):
        if is_open:
            announcer.tell(f"hub.{setting}" if places else "hub.open_nowhere", places=places, setting=setting)
    if options.in_container:
        port = options.port
        announcer.tell("hub.in_container", ports=f"{port + 1}, {port + 2}, {options.host_port}")


def report_faults(loop: asyncio.AbstractEventLoop, console: Console, announcer: Announcer) -> None:
    """A fault in one callback is printed once, through the console that cannot block, and the hub goes on."""
    seen: set[tuple[str, ...]] = set()

    def report(_: asyncio.AbstractEventLoop, fault: dict[str, Any]) -> None:
        error = fault.get("exception") or RuntimeError(fault["message"])
        place = tuple(traceback.format_tb(error.__traceback__))
        if place not in seen:
            seen.add(place)
            announcer.tell("hub.fault")
            for line in "".join(traceback.format_exception(error)).splitlines():
                console.say(line)

    loop.set_exception_handler(report)
