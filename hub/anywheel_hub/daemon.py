"""Runs a live hub: the core, and each link in the table `LINKS`."""

import contextlib
from time import perf_counter_ns, time
from urllib.parse import urljoin

from anywheel_hub.core import Core, Link
from anywheel_hub.host_commands import HostCommands
from anywheel_hub.host_key import dashboard_link, host_key
from anywheel_hub.invitation import Invitation, follow_adapters, print_qr
from anywheel_hub.links.adapters import Adapter
from anywheel_hub.links.requests import Requests
from anywheel_hub.mapping.mapping_commands import MappingCommands
from anywheel_hub.offers import Offers
from anywheel_hub.options import Options
from anywheel_hub.pairing import Pairing, pairing_code
from anywheel_hub.partner_commands import PartnerCommands
from anywheel_hub.plugins.catalogue import ROLES, ours
from anywheel_hub.plugins.switches import PluginSwitches
from anywheel_hub.queue_file import QueueFile
from anywheel_hub.results_file import ResultsFile
from anywheel_hub.round_commands import RoundCommands
from anywheel_hub.settings import default_path, load_settings
from anywheel_hub.settings_file import SettingsFile
from anywheel_hub.switchboard import Switchboard
from anywheel_hub.web.site import checked_apk
from anywheel_protocol.address import Address


def run(options: Options) -> None:
    board = Switchboard(load_settings(options.settings), options.seats)
    pairing = Pairing(board, pairing_code(options.code))
    with contextlib.ExitStack() as stack:
        hub = Core(stack, options, board, pairing, options.bind or "0.0.0.0")
        hub.start(LINKS)
        _greet(hub)
        hub.run()


def _host_commands(hub: Core) -> SettingsFile:
    saved = SettingsFile(hub.options.settings or default_path())
    HostCommands(hub.commands, hub.board, hub.pairing, hub.join, saved)
    PartnerCommands(hub.commands, hub.board, saved)
    hub.on_tick(MappingCommands(hub.commands, hub.board, saved).tick)
    hub.save_settings = saved.save
    return saved


def _offers(hub: Core) -> Offers:
    return Offers(hub.commands)


def _source(name: str) -> Link:
    link: Link = ours("source").plugins[name].load()
    return link


def programs(hub: Core) -> None:
    """Programs' samples and commands, and the timers of the seats and of the programs' locks."""
    Requests(hub.loop, hub.zmq, hub.board, hub.commands, hub.stream.publish, hub.access, hub.options.port + 2)
    hub.on_tick(hub.board.tick)
    hub.on_tick(hub.commands.tick)


def _announcements(hub: Core) -> None:
    hub.on_tick(lambda _: hub.announcer.watch(hub.board))


def _queue_file(hub: Core) -> QueueFile:
    file = QueueFile(default_path().with_name(f"queue-{hub.options.port}.json"), hub.board, hub.pairing)
    file.restore(hub.options.code, perf_counter_ns())
    return file


def _rounds(hub: Core) -> RoundCommands:
    return RoundCommands(hub.commands, hub.board, time)


def _results_file(hub: Core) -> ResultsFile:
    file = ResultsFile(default_path().with_name(f"results-{hub.options.port}.json"), hub.board)
    hub.commands.info_fields["results_error"] = lambda: file.error
    if file.kept_as:
        hub.announcer.tell("hub.results_unread", path=file.kept_as)
    return file


def _pages(hub: Core) -> None:
    site = hub.site
    site.host_key = host_key(default_path().parent)
    site.apk, site.build_hex = checked_apk(hub.options.apk), hub.options.build_hex
    hub.commands.info_fields["dashboard"] = lambda: (
        None if hub.board.settings.network.open_requests else _dashboard(hub)
    )


def _invitation(hub: Core) -> Invitation:
    def draw_qr(url: str) -> None:
        if not (hub.options.child and hub.join.chosen.address.startswith("127.")):  # no phone could use it
            hub.loop.run_in_executor(None, print_qr, url, hub.console, hub.announcer)

    return Invitation(
        hub.join, hub.board, hub.announcer, draw_qr, lambda: hub.site.reached or hub.pairing.greeted
    )


def _adapters(hub: Core) -> None:
    def follow(adapters: list[Adapter]) -> None:
        hub.join.follow(adapters)
        hub.access.follow(each.address for each in adapters)

    hub.stack.callback(hub.loop.create_task(follow_adapters(hub.web.host, follow)).cancel)


def _plugins(hub: Core) -> PluginSwitches:
    return PluginSwitches(hub, hub.board.settings, ROLES)


def _recorder(hub: Core) -> object:
    if hub.options.record is None:
        return None
    from anywheel_hub.recording.recorder import Recorder

    recorder = Recorder(hub.options.record, hub.board, hub.stream, hub.console.say)
    hub.commands.info_fields["recording"] = recorder.describe
    hub.announcer.tell("record.started", file=hub.options.record)
    return recorder


# A new link or output is one row: a class or a function that takes the `Core`.
LINKS: tuple[Link, ...] = (
    _host_commands,
    _offers,
    _source("serial"),
    _source("gamepads"),  # before `programs`, whose tick finds the sources that have fallen silent
    programs,
    _source("phones"),  # after it, so that phones are told of the seats as they now are
    _announcements,
    _queue_file,
    _rounds,
    _results_file,
    _pages,
    _invitation,
    _plugins,
    _recorder,  # after all that can fail, so that a hub that cannot start leaves no file
    _adapters,
)


def _dashboard(hub: Core) -> str:
    return dashboard_link(hub.web.host, hub.options.host_port or hub.options.port, hub.site.host_key)


def _greet(hub: Core) -> None:
    """Prints the addresses at which the hub is found."""
    options, join, tell = hub.options, hub.join, hub.announcer.tell
    if not options.child:
        address = Address(port=options.port)
        tell("hub.started", stream=address.stream, requests=address.requests)
    tell("hub.phones", address=join.chosen.address, port=options.port, code=hub.pairing.code)
    tell("hub.dashboard", link=_dashboard(hub))
    if options.advertise:
        link = f"https://{join.chosen.address}:{join.https_port}/dashboard#key={hub.site.host_key}"
        tell("hub.dashboard_elsewhere", link=link)
    tell("hub.lesson", link=urljoin(_dashboard(hub), "/lesson"))
    hub.tell_access()
    if options.in_container and not options.advertise:
        tell("hub.no_advertise")
