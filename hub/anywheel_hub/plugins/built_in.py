"""Our entry points that run inside the hub, as links: they need its seats, its pairing and its speed."""

from anywheel_hub.core import Core
from anywheel_hub.links.binding import bind_udp
from anywheel_hub.links.gamepads import Gamepads
from anywheel_hub.links.phone_udp import PhoneUdp
from anywheel_hub.links.serial_ports import SerialPorts
from anywheel_hub.settings import default_path


def serial(hub: Core) -> SerialPorts:
    options = hub.options
    ports = SerialPorts(
        hub.loop, hub.board, hub.announcer, hub.stream.publish, options.serial, options.usb, options.baud
    )
    ports.choices.add_commands(hub.commands, hub.save_settings, ports.state_of)
    hub.commands.release_port, hub.site.port_reports = ports.release, ports.reports
    return ports


def gamepads(hub: Core) -> Gamepads:
    wanted = hub.options.usb if hub.options.gamepads is None else hub.options.gamepads
    folder = default_path().parent
    return Gamepads(hub.loop, hub.board, hub.commands, hub.announcer, hub.stream.publish, folder, wanted)


def phones(hub: Core) -> PhoneUdp:
    return PhoneUdp(hub.loop, bind_udp(hub.web.host, hub.options.port), hub.pairing, hub.stream.publish)
