"""A gamepad made with the ViGEmBus driver on Windows.

The hub talks to the driver itself, since installing the vgamepad package starts the driver's installer.
"""

import struct
from collections.abc import Callable
from typing import Protocol

from anywheel_hub.phrases import say
from anywheel_hub.virtual_pad.identity import WINDOWS_IDS
from anywheel_hub.virtual_pad.report import Report
from anywheel_protocol import UserError

# The driver's requests. Each begins with its own size.
BUS_INTERFACE = "96E42B22-F5E9-42F8-B043-ED0F932F014F"
PLUG_IN, UNPLUG, CHECK_VERSION, SUBMIT_REPORT = 0x2AA004, 0x2AA008, 0x2AA00C, 0x2AA808
_VERSION = 1
_XBOX_360 = 0
_SERIAL_NUMBERS = range(1, 17)  # the bus refuses one that any program's gamepad has
_NOT_READY = (55, 259)  # ERROR_DEV_NOT_EXIST and ERROR_NO_MORE_ITEMS: Windows is not asking for reports
_BITS = {  # XInput's
    "up": 0x1,
    "down": 0x2,
    "left": 0x4,
    "right": 0x8,
    "start": 0x10,
    "back": 0x20,
    "lb": 0x100,
    "rb": 0x200,
    "a": 0x1000,
    "b": 0x2000,
    "x": 0x4000,
    "y": 0x8000,
}


class Bus(Protocol):
    def request(self, code: int, data: bytes) -> int:
        """Windows' error number, or 0."""

    def close(self) -> None: ...


class VigemPad:
    def __init__(self, open_bus: Callable[[str], Bus]) -> None:
        try:
            self._bus = open_bus(BUS_INTERFACE)
        except OSError:
            raise UserError(say("pad.no_vigem")) from None
        try:
            self._serial = self._plug_in()
        except UserError:
            self._bus.close()
            raise
        self._shown = Report()

    def show(self, report: Report) -> None:
        if report == self._shown:
            return
        buttons = sum(_BITS[name] for name in report.buttons)
        triggers = (report.left_trigger, report.right_trigger)
        sticks = (report.x, report.y, report.right_x, report.right_y)
        error = self._request(SUBMIT_REPORT, "IH2B4h", self._serial, buttons, *triggers, *sticks)
        if not error:
            self._shown = report
        elif error not in _NOT_READY:
            raise UserError(say("pad.vigem_refused", number=error))

    def close(self) -> None:
        self._request(UNPLUG, "I", self._serial)
        self._bus.close()

    def _plug_in(self) -> int:
        if not (error := self._request(CHECK_VERSION, "I", _VERSION)):
            for serial in _SERIAL_NUMBERS:
                if not (error := self._request(PLUG_IN, "2I2H", serial, _XBOX_360, *WINDOWS_IDS)):
                    return serial
        raise UserError(say("pad.vigem_refused", number=error))

    def _request(self, code: int, layout: str, *values: int) -> int:
        request = struct.Struct(f"<I{layout}")
        return self._bus.request(code, request.pack(request.size, *values))
