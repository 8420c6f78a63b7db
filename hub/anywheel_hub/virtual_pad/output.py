"""The output `gamepad`."""

import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Protocol

from anywheel_hub.phrases import say
from anywheel_hub.virtual_pad.report import LAYOUTS, Report, SeatReports
from anywheel_protocol import Snapshot, UserError, Vehicle
from anywheel_protocol.plugins import Output


class Pad(Protocol):
    def show(self, report: Report) -> None: ...

    def close(self) -> None: ...


def plug_in(seat: int) -> Pad:
    if sys.platform == "linux":
        if not find_spec("evdev"):  # it has wheels only for x64
            raise UserError(say("pad.no_evdev", python=sys.executable))
        from anywheel_hub.virtual_pad.uinput_pad import UinputPad

        return UinputPad(seat)
    if sys.platform == "win32":
        from anywheel_hub.virtual_pad.vigem_pad import VigemPad
        from anywheel_hub.virtual_pad.windows_device import WindowsDevice

        return VigemPad(WindowsDevice)
    raise UserError(say("pad.no_system"))


class VirtualPads(Output):
    """The first seat's is there from the start, since many games look for gamepads only once.

    The others are plugged in as their seats are taken, in the seats' order, and stay.
    """

    rate_hz = 125.0  # as a wired Xbox 360 gamepad
    most = 4 if sys.platform == "win32" else 16  # XInput has four players

    def __init__(self, argument: str = "") -> None:
        self._layout = argument.strip().lower().replace("-", "") or LAYOUTS[0]
        if self._layout not in LAYOUTS:
            raise UserError(say("pad.bad_layout", text=argument, layouts=", ".join(LAYOUTS)))
        self._pads: list[tuple[Pad, SeatReports]] = []
        self._add()

    def send(self, snapshot: Snapshot, vehicles: Mapping[int, Vehicle]) -> None:
        for (pad, reports), seat in zip(self._pads, snapshot.seats, strict=False):
            pad.show(reports.report(seat, snapshot.time_ns))
        if any(seat.source for seat in snapshot.seats[len(self._pads) : self.most]):
            self._add()  # one a call, since each can take a while

    def close(self) -> None:
        for pad, _ in self._pads:
            pad.close()

    def _add(self) -> None:
        self._pads.append((plug_in(len(self._pads)), SeatReports(self._layout)))
        self.note = say("pad.plugged_in", count=len(self._pads))
