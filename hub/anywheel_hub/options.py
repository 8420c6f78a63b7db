"""The options of `anywheel hub`."""

from dataclasses import dataclass
from pathlib import Path

from anywheel_hub.web.site import BuildHex
from anywheel_protocol.address import DEFAULT_PORT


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
    sources: tuple[str, ...] = ()  # plug-ins to turn on, each as NAME or NAME=ARGUMENT
    outputs: tuple[str, ...] = ()
    baud: int | None = None  # of boards that are not micro:bits; None follows the settings

    @property
    def host_port(self) -> int | None:
        return self.port + 4 if self.in_container else None
