"""The checks of `anywheel doctor`. Each yields findings, and a failure's text gives its cure."""

import ipaddress
import os
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

import serial
from serial.tools import list_ports

from anywheel.local_hub import hub_seats
from anywheel.phrases import say
from anywheel.plugin_checkup import check_plugins
from anywheel_hub.gamepads.device import Device
from anywheel_hub.gamepads.device_sources import role_of
from anywheel_hub.gamepads.sdl_loader import load_sdl
from anywheel_hub.gamepads.wheel_file import WheelFile
from anywheel_hub.links import usb
from anywheel_hub.links.adapters import phone_adapters
from anywheel_hub.links.binding import bind_tcp, bind_udp
from anywheel_hub.phrases import say as hub_says
from anywheel_hub.settings import default_path
from anywheel_protocol import Address, UserError
from anywheel_renderer.graphics.quality import is_software, quality_for
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.xr.library import NoHeadset, load_library

_POLLS_FOR_GAMEPADS = 20 if sys.platform == "darwin" else 2  # they are announced a moment after SDL starts


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "fail"]
    """A note is about something that Anywheel runs without."""
    text: str
    public: str = ""
    """For a bug report, where the text will not do."""


class Checkup:
    def __init__(
        self, port: int, bind: str, serial_ports: list[str], *, scan_usb: bool, gamepads: bool | None = None
    ) -> None:
        self._read_gamepads = scan_usb if gamepads is None else gamepads
        self._port, self._bind, self._serial_ports, self._scan_usb = port, bind, serial_ports, scan_usb
        self._hub_runs = hub_seats(Address("127.0.0.1", port)) > 0

    def opengl(self) -> Iterator[Finding]:
        try:
            with closing(Offscreen(None)) as display:
                renderer, version = display.context.info["GL_RENDERER"], display.context.version_code
        except UserError as error:
            yield Finding("fail", str(error))
            return
        found = {"renderer": renderer, "version": f"{version // 100}.{version // 10 % 10}"}
        yield Finding("ok", say("doctor.opengl", quality=quality_for(renderer).name, **found))
        if is_software(renderer):
            yield Finding("note", say("doctor.software"))
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            yield Finding("note", say("doctor.no_display"))

    def serial(self) -> Iterator[Finding]:
        listed = list_ports.comports() if self._scan_usb else []
        boards = usb.find_boards(self._serial_ports, listed)
        for board in boards:
            try:
                if not self._hub_runs:  # the hub has the port, and opening it would steal its bytes
                    serial.Serial(board.port, 115200, exclusive=True).close()
            except Exception as error:  # drivers raise more than SerialException
                cure = hub_says(usb.explain(error), port=board.port, reason=error)
                yield Finding("fail", cure.rpartition(". ")[0] + ".")  # less the hub's "Still trying."
            else:
                found = hub_says("serial.found", port=board.port) if board.make == "microbit" else None
                yield Finding("ok", found or hub_says("board.opens", port=board.port), "a board opens")
        if not boards and self._scan_usb and usb.has_drive(usb.drive_places()):
            yield Finding("fail", hub_says("serial.drive_only"))
        elif not boards:
            yield Finding("note", say("doctor.no_microbit"))
        for other in usb.list_devices(self._serial_ports, listed):
            if other not in boards:
                words = hub_says("board.untried", port=other.port, name=other.name or other.identity)
                yield Finding("note", words, "another USB serial device")

    def gamepads(self) -> Iterator[Finding]:
        if not self._read_gamepads:
            yield Finding("note", say("doctor.gamepads_off"))
            return
        try:
            with closing(load_sdl()()) as joysticks:
                for _ in range(_POLLS_FOR_GAMEPADS):
                    time.sleep(0.05)
                    devices = joysticks.read()
        except Exception as error:  # a bad SDL can raise anything
            yield Finding("note", hub_says("gamepad.no_sdl", reason=error))
            return
        wheels = WheelFile(default_path().parent)
        if wheels.error:
            yield Finding("fail", hub_says("gamepad.bad_file", reason=wheels.error))
        for device in devices.values():
            role = role_of(device, wheels.layouts)
            public = f"{role}, {_usb_id(device)}, {len(device.axes)} axes"  # its owner may have named it
            if role == "unknown":
                yield Finding("note", hub_says("hint.calibrate", name=device.name), public)
            else:
                yield Finding("ok", hub_says("gamepad.found", name=device.name), public)
        if not devices:
            yield Finding("note", say("doctor.no_gamepad"))

    def vr(self) -> Iterator[Finding]:
        try:
            load_library()
            from anywheel_renderer.shell.xr.runtime import describe_runtime

            yield Finding("ok", describe_runtime())
        except NoHeadset as reason:
            yield Finding("note", str(reason))

    def ports(self) -> Iterator[Finding]:
        port = self._port
        if self._hub_runs:
            yield Finding("ok", say("doctor.hub_runs", port=port))
            return
        wanted = [
            (bind_udp, self._bind, port),
            (bind_tcp, self._bind, port),
            (bind_tcp, self._bind, port + 3),
        ]
        wanted += [(bind_tcp, "127.0.0.1", port + 1), (bind_tcp, "127.0.0.1", port + 2)]
        troubles = []
        for bind, host, number in wanted:
            try:
                bind(host, number).close()
            except UserError as error:
                troubles.append(Finding("fail", str(error)))
        yield from dict.fromkeys(troubles) or [
            Finding("ok", say("doctor.ports_free", first=port, last=port + 3))
        ]

    def network(self) -> Iterator[Finding]:
        try:
            best, *others = phone_adapters(self._bind)
        except ValueError:
            return  # a bad --bind, which the ports' check has reported
        address = ipaddress.ip_address(best.address)
        if address.is_loopback or address.is_link_local:
            yield Finding("note", say("doctor.no_network"))
            return
        public = f"phones get a {'private' if address.is_private else 'public'} address"
        yield Finding("ok", say("doctor.adapter", name=best.name, address=best.address), public)
        if others:
            listed = ", ".join(f"{other.name} {other.address}" for other in others)
            yield Finding("note", say("doctor.other_adapters", adapters=listed), "phones may be on another")

    def plugins(self) -> Iterator[Finding]:
        checked = list(check_plugins())
        for kind, plugin, reason in checked:
            named = {"kind": say(f"doctor.plugin_{kind}"), "name": plugin.name, "package": plugin.package}
            if reason:  # the public texts leave out names, which may be its maker's own
                yield Finding(
                    "fail", say("doctor.plugin_failed", reason=reason, **named), f"one {kind} fails"
                )
            else:
                yield Finding("ok", say("doctor.plugin", **named), f"one {kind} loads")
        if not checked:
            yield Finding("note", say("doctor.no_plugins"))


def _usb_id(device: Device) -> str:
    """From SDL's GUID, which has a part of the name in that place if the device has no id."""
    _, _, vendor, gap, product = struct.unpack("<5H", bytes.fromhex(device.key[:20]))
    return "no id" if gap or not vendor else f"id {vendor:04x}:{product:04x}"
